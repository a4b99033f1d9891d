package jlaunch.platform.linux;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** File descriptors. New ones close on exec. A negative result is minus errno. */
public final class Fd {
    public static final int O_RDONLY = 0;
    public static final int O_WRONLY = 1;
    public static final int O_RDWR = 2;
    public static final int O_CREAT = 0x40;
    public static final int O_TRUNC = 0x200;
    public static final int O_APPEND = 0x400;
    public static final int O_NONBLOCK = 0x800;
    static final int O_CLOEXEC = 0x80000;
    static final int O_PATH = 0x200000;
    private static final int O_NOCTTY = 0x100;
    private static final int O_ASYNC = 0x2000;

    private static final int F_GETFD = 1;
    private static final int F_SETFD = 2;
    private static final int F_SETFL = 4;
    private static final int F_SETOWN = 8;
    private static final int F_SETSIG = 10;
    private static final int F_DUPFD_CLOEXEC = 1030;
    private static final int F_SETPIPE_SZ = 1031;
    private static final int LOCK_EXCLUSIVE_AT_ONCE = 6;
    private static final int F_GETPIPE_SZ = 1032;
    private static final int POLLIN = 1;
    private static final int POLLOUT = 4;
    private static final int SYS_CLOSE_RANGE = 436;
    private static final int CLOSE_RANGE_CLOEXEC = 4;
    private static final int SYS_MEMFD_CREATE = Native.X86_64 ? 319 : 279;
    private static final int SYS_FSTAT = Native.X86_64 ? 5 : 80;
    private static final int READ_WRITE_FOR_ALL = 0666;
    private static final int LARGEST_PIECE = 256 << 10;

    private static final boolean MARKS_RANGES =
            Libc.syscall.call(SYS_CLOSE_RANGE, Integer.MAX_VALUE, Integer.MAX_VALUE, CLOSE_RANGE_CLOEXEC) == 0;

    private Fd() {}

    /** The two ends of a pipe or a socket pair: one for this process, one to give away. */
    public record Pair(int ours, int theirs) {}

    public static int open(String path, int flags) {
        int fd = Libc.open.call(NativeBuffer.scratch(path).address(), flags | O_CLOEXEC | O_NOCTTY, READ_WRITE_FOR_ALL);
        if (fd >= 0 && (flags & (O_WRONLY | O_RDWR)) != 0 && Stdout.isTheJvms(fd)) {
            close(fd);
            return open("/proc/self/fd/" + Stdout.FD, flags);
        }
        return fd;
    }

    @CanIgnoreReturnValue
    public static int close(int fd) {
        return Libc.close.call(fd);
    }

    /** A pipe whose read end is ours and does not block. */
    public static Pair pipeFromChild() {
        return pipe(0);
    }

    /** A pipe whose write end is ours and does not block. */
    public static Pair pipeToChild() {
        return pipe(1);
    }

    private static Pair pipe(int ourEnd) {
        NativeBuffer ends = NativeBuffer.scratch(8);
        Libc.pipe2.require(ends.address(), O_CLOEXEC);
        return pair(ends, ourEnd);
    }

    static Pair pair(NativeBuffer ends, int ourEnd) {
        Pair pair = new Pair(ends.bytes().getInt(4 * ourEnd), ends.bytes().getInt(4 - 4 * ourEnd));
        Libc.fcntl.call(pair.ours, F_SETFL, O_NONBLOCK);
        return pair;
    }

    /** A file in memory, which no directory lists and which ends with this process. */
    public static int memoryFile(String name) {
        return Libc.syscall.call(SYS_MEMFD_CREATE, NativeBuffer.scratch(name).address(), 1);
    }

    /** A copy of a descriptor, numbered {@code lowest} or more. */
    public static int duplicate(int fd, int lowest) {
        return Libc.fcntl.require(fd, F_DUPFD_CLOEXEC, lowest);
    }

    /** Makes a descriptor lead to {@code /dev/null}, and so lets go of its file but not of its number. */
    public static void disconnect(int fd) {
        int nowhere = Libc.open.call(NativeBuffer.scratch("/dev/null").address(), O_RDWR | O_CLOEXEC);
        Libc.dup3.call(nowhere, fd, O_CLOEXEC);
        close(nowhere);
    }

    public static int read(int fd, NativeBuffer buffer, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, buffer.bytes().capacity());
        return Libc.read.call(fd, buffer.address() + offset, length);
    }

    public static int read(int fd, byte[] into) {
        NativeBuffer buffer = NativeBuffer.scratch(into.length);
        int count = read(fd, buffer, 0, into.length);
        buffer.bytes().get(0, into, 0, Math.max(count, 0));
        return count;
    }

    /** As {@link #read}, from an offset. A large read goes in pieces, so that this thread's buffer stays small. */
    public static int readAt(int fd, long offset, byte[] into) {
        for (int done = 0; ; ) {
            int wanted = Math.min(into.length - done, LARGEST_PIECE);
            NativeBuffer buffer = NativeBuffer.scratch(wanted);
            int count = Libc.pread.call(fd, buffer.address(), wanted, offset + done);
            if (count < 0) {
                return done > 0 ? done : count;
            }
            buffer.bytes().get(0, into, done, count);
            done += count;
            if (count < wanted || done == into.length) {
                return done;
            }
        }
    }

    /** One {@code write}; returns how much it took. */
    public static int write(int fd, byte[] bytes, int offset, int length) {
        int count = Math.min(length, LARGEST_PIECE);
        NativeBuffer buffer = NativeBuffer.scratch(count);
        buffer.bytes().put(0, bytes, offset, count);
        return Libc.write.call(fd, buffer.address(), count);
    }

    /** Writes everything, waiting if need be, also where someone else made the descriptor non-blocking. Returns 0. */
    public static int writeFully(int fd, byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; ) {
            int count = write(fd, bytes, offset + done, length - done);
            if (count == -Errno.EAGAIN) {
                await(fd, POLLOUT, -1);
            } else if (count < 0) {
                return count;
            } else {
                done += count;
            }
        }
        return 0;
    }

    /** Waits up to so long, or for ever with -1. */
    public static boolean awaitReadable(int fd, int millis) {
        return await(fd, POLLIN, millis);
    }

    /** Waits until either of two descriptors is readable. */
    public static void awaitEither(int first, int second) {
        NativeBuffer pollfds = NativeBuffer.scratch(16);
        pollfds.bytes().putInt(0, first).putInt(4, POLLIN).putInt(8, second).putInt(12, POLLIN);
        Libc.poll.call(pollfds.address(), 2, -1);
    }

    private static boolean await(int fd, int events, int millis) {
        NativeBuffer pollfd = NativeBuffer.scratch(8);
        pollfd.bytes().putInt(0, fd).putInt(4, events);
        return Libc.poll.call(pollfd.address(), 1, millis) > 0;
    }

    /** The length of the longest prefix that ends in a line break. */
    public static int wholeLines(NativeBuffer buffer, int length) {
        long last = Libc.memrchr.pointer(buffer.address(), '\n', length);
        return last == 0 ? 0 : (int) (last - buffer.address()) + 1;
    }

    /** Asks for a larger pipe. The kernel may refuse, which only costs speed. */
    public static void growPipe(int fd, int size) {
        if (Libc.fcntl.call(fd, F_GETPIPE_SZ) < size) {
            Libc.fcntl.call(fd, F_SETPIPE_SZ, size);
        }
    }

    /** Has the kernel kill a process, or for a negative pid its group, when the write end of this pipe closes, even by its owner's death. */
    public static void killOnHangUp(int readEnd, int pid) {
        Libc.fcntl.call(readEnd, F_SETOWN, pid);
        Libc.fcntl.call(readEnd, F_SETSIG, Signals.KILL);
        Libc.fcntl.call(readEnd, F_SETFL, O_ASYNC);
    }

    /**
     * Before Linux 5.11, marks every descriptor past stderr close-on-exec: the JVM's own, and those that jlaunch
     * inherited. Since then each child does that for itself, which also covers a file that another thread just opened.
     */
    public static void hideAllFromChildren() {
        for (int fd : MARKS_RANGES ? List.<Integer>of() : allOpen()) {
            if (fd > 2) {
                Libc.fcntl.call(fd, F_SETFD, 1);
            }
        }
    }

    static void hideAllFrom(Prelude child) {
        if (MARKS_RANGES) {
            child.add(Libc.syscall, SYS_CLOSE_RANGE, 3, Integer.MAX_VALUE, CLOSE_RANGE_CLOEXEC);
        }
    }

    public static List<Integer> allOpen() {
        return Proc.numbersIn("/proc/self/fd");
    }

    /** The size of a file; 0 for a pipe or device. */
    public static long size(int fd) {
        NativeBuffer stat = NativeBuffer.scratch(256);
        return Libc.syscall.call(SYS_FSTAT, fd, stat.address()) == 0
                ? stat.bytes().getLong(48)
                : 0;
    }

    /** Whether the descriptor has an offset, as a regular file does and a pipe, socket or terminal does not. */
    public static boolean isFile(int fd) {
        NativeBuffer stat = NativeBuffer.scratch(256);
        boolean known = Libc.syscall.call(SYS_FSTAT, fd, stat.address()) == 0;
        int type = stat.bytes().getInt(Native.X86_64 ? 24 : 16) & 0170000;
        return !known || (type != 0010000 && type != 0020000 && type != 0140000); // Pipe, character device, socket.
    }

    /** Locks a file until this process ends, unless another has it locked. A file system without locks has no other. */
    public static boolean isLockedByAnother(int fd) {
        return Libc.flock.call(fd, LOCK_EXCLUSIVE_AT_ONCE) == -Errno.EAGAIN;
    }

    public static boolean isOpen(int fd) {
        return Libc.fcntl.call(fd, F_GETFD) >= 0;
    }

    public static boolean isTerminal(int fd) {
        return Libc.isatty.call(fd) == 1;
    }

    /** Whether this is the controlling terminal and another job has it, so that reading would stop this process. */
    public static boolean isBackgroundTerminal(int fd) {
        int foreground = Libc.tcgetpgrp.call(fd);
        return foreground > 0 && foreground != Libc.getpgrp.call();
    }

    /** Whether two descriptors lead to one file, pipe or terminal. */
    public static boolean sameFile(int first, int second) {
        return Arrays.equals(deviceAndInode(first), deviceAndInode(second));
    }

    /** The number by which {@code /proc} shows a pipe; 0 for a bad descriptor. */
    public static long inode(int fd) {
        NativeBuffer stat = NativeBuffer.scratch(256);
        return Libc.syscall.call(SYS_FSTAT, fd, stat.address()) == 0
                ? stat.bytes().getLong(8)
                : 0;
    }

    private static byte[] deviceAndInode(int fd) {
        NativeBuffer stat = NativeBuffer.scratch(256);
        return Libc.syscall.call(SYS_FSTAT, fd, stat.address()) == 0 ? stat.get(0, 16) : new byte[] {(byte) fd};
    }
}
