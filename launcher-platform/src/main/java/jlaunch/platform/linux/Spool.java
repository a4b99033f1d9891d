package jlaunch.platform.linux;

import org.jspecify.annotations.Nullable;

/**
 * Bytes parked in a pipe of their own. The kernel moves pages between pipes without copying them, so bulk output can go
 * from a rank to its reader untouched. A spool is used once, and that closes it.
 */
public final class Spool {
    /** Below this, copying is cheaper than a new pipe. */
    private static final int SMALLEST = 60 << 10;

    private static final int PIECE = 128 << 10;
    private static final int SPLICE_F_NONBLOCK = 2;
    private static final int FIONREAD = 0x541B;

    private final int fd;
    private final int length;

    private Spool(int fd, int length) {
        this.fd = fd;
        this.length = length;
    }

    /**
     * Parks a prefix and then what waits in a pipe, short of its last {@code leave} bytes. Null, with nothing taken, if
     * there is too little or the kernel has no pipe to spare.
     */
    public static @Nullable Spool take(byte[] prefix, int pipe, int leave) {
        NativeBuffer result = NativeBuffer.scratch(8);
        int wanted = Libc.ioctl.call(pipe, FIONREAD, result.address()) < 0
                ? 0
                : result.bytes().getInt(0) - leave;
        if (wanted < SMALLEST || prefix.length > leave || Libc.pipe2.call(result.address(), Fd.O_CLOEXEC) < 0) {
            return null;
        }
        int readEnd = result.bytes().getInt(0);
        int writeEnd = result.bytes().getInt(4);
        Fd.growPipe(writeEnd, wanted + leave);
        int moved = Fd.writeFully(writeEnd, prefix, 0, prefix.length) < 0
                ? 0
                : Libc.splice.call(pipe, 0, writeEnd, 0, wanted, SPLICE_F_NONBLOCK);
        Fd.close(writeEnd);
        if (moved <= 0) {
            Fd.close(readEnd);
            return null;
        }
        return new Spool(readEnd, prefix.length + moved);
    }

    public int length() {
        return length;
    }

    /** Its bytes, followed by these. */
    public byte[] before(byte[] more) {
        byte[] all = new byte[length + more.length];
        NativeBuffer buffer = NativeBuffer.scratch(PIECE);
        for (int done = 0, count; (count = Fd.read(fd, buffer, 0, PIECE)) > 0; done += count) {
            buffer.bytes().get(0, all, done, count);
        }
        Fd.close(fd);
        System.arraycopy(more, 0, all, length, more.length);
        return all;
    }

    /**
     * Writes all of it, waiting if need be; returns 0 or minus errno. A regular file gets plain writes: {@code splice}
     * does not lock the file's offset, and could overwrite what another process writes to it.
     */
    public int writeTo(int target, boolean isFile) {
        int left = length;
        for (int moved; !isFile && left > 0 && (moved = Libc.splice.call(fd, 0, target, 0, left, 0)) > 0; ) {
            left -= moved;
        }
        int result = 0;
        NativeBuffer buffer = NativeBuffer.scratch(PIECE);
        for (int count; left > 0 && result == 0 && (count = Fd.read(fd, buffer, 0, PIECE)) > 0; left -= count) {
            int written = Math.max(0, Libc.write.call(target, buffer.address(), count));
            if (written < count) { // Whatever stopped it will either pass or show again.
                byte[] rest = buffer.get(written, count - written);
                result = Fd.writeFully(target, rest, 0, rest.length);
            }
        }
        Fd.close(fd);
        return result;
    }

    public void discard() {
        Fd.close(fd);
    }
}
