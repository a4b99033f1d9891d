package jlaunch.platform.linux;

/** Linux's error numbers, the same on x86-64 and aarch64. This package's calls return them negated. */
public final class Errno {
    public static final int ENOENT = 2;
    public static final int ESRCH = 3;
    public static final int EINTR = 4;
    public static final int EIO = 5;
    public static final int E2BIG = 7;
    public static final int ENOEXEC = 8;
    public static final int EBADF = 9;
    public static final int EAGAIN = 11;
    public static final int EACCES = 13;
    public static final int EISDIR = 21;
    public static final int EMFILE = 24;
    public static final int EPIPE = 32;
    public static final int ECONNRESET = 104;
    public static final int ETIMEDOUT = 110;
    public static final int EINPROGRESS = 115;

    private Errno() {}

    public static String text(int errno) {
        return Native.stringAt(Libc.strerror.pointer(errno));
    }
}
