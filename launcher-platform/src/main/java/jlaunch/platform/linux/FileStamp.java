package jlaunch.platform.linux;

import java.nio.ByteBuffer;
import jlaunch.api.ByteText;

/** What a path led to at one moment: which file, and when that last changed; or why to none. Taking one may block. */
public final class FileStamp {
    private static final int SYS_STATX = Native.X86_64 ? 332 : 291;
    private static final int AT_FDCWD = -100;

    /** Asks a file server, as opening the file would, and not the kernel's memory of it. */
    private static final int AT_STATX_FORCE_SYNC = 0x2000;

    private static final int WANTED = 0x380; // Change time, inode and size.
    private static final int STATX_SIZE = 256;
    private static final int INODE = 32;
    private static final int SIZE = 40;
    private static final int CHANGED = 96;
    private static final int DEVICE = 136;
    private static final int ENOTDIR = 20;

    /** Some file systems keep times to the second, so a file that is younger could change again and look the same. */
    private static final int SETTLING_SECONDS = 2;

    private final String path;
    private final int errno;
    private final long device;
    private final long inode;
    private final long size;
    private final long seconds;
    private final int nanos;

    public FileStamp(String path) {
        this.path = path;
        byte[] name = ByteText.encode(path);
        NativeBuffer buffer = NativeBuffer.scratch(STATX_SIZE + name.length + 1);
        buffer.putString(STATX_SIZE, name);
        errno = -Libc.syscall.call(
                SYS_STATX, AT_FDCWD, buffer.address() + STATX_SIZE, AT_STATX_FORCE_SYNC, WANTED, buffer.address());
        ByteBuffer stat = buffer.bytes();
        device = errno == 0 ? stat.getLong(DEVICE) : 0;
        inode = errno == 0 ? stat.getLong(INODE) : 0;
        size = errno == 0 ? stat.getLong(SIZE) : 0;
        seconds = errno == 0 ? stat.getLong(CHANGED) : 0;
        nanos = errno == 0 ? stat.getInt(CHANGED + Long.BYTES) : 0;
    }

    /** Whether every change after this time of the wall clock will show. None does before Linux 4.11. */
    public boolean isReliable(long wallMillis) {
        return errno == 0
                ? seconds + SETTLING_SECONDS < wallMillis / 1000
                : errno == Errno.ENOENT || errno == ENOTDIR || errno == Errno.EACCES;
    }

    public boolean stillHolds() {
        FileStamp now = new FileStamp(path);
        return errno == now.errno
                && device == now.device
                && inode == now.inode
                && size == now.size
                && seconds == now.seconds
                && nanos == now.nanos;
    }
}
