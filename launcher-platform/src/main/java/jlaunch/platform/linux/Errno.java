package jlaunch.platform.linux;

import jlaunch.api.LaunchException;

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
    public static final int ENOMEM = 12;
    public static final int EACCES = 13;
    public static final int EISDIR = 21;
    public static final int ENFILE = 23;
    public static final int EMFILE = 24;
    public static final int ENOSPC = 28;
    public static final int EPIPE = 32;
    public static final int ECONNRESET = 104;
    public static final int ETIMEDOUT = 110;
    public static final int EINPROGRESS = 115;
    public static final int ESTALE = 116;
    public static final int EDQUOT = 122;

    private Errno() {}

    /** Whether the machine is short of something or has failed, and not the one who asked. */
    public static boolean isMachinesFault(int errno) {
        return switch (errno) {
            case EIO, EAGAIN, ENOMEM, ENFILE, EMFILE, ENOSPC, ESTALE, EDQUOT -> true;
            default -> false;
        };
    }

    /** "cannot read FILE: why", as the fault of whom it is. */
    public static LaunchException exception(String what, int errno) {
        String message = what + ": " + text(errno);
        return isMachinesFault(errno) ? LaunchException.system(message) : LaunchException.input(message);
    }

    public static String text(int errno) {
        return Native.stringAt(Libc.strerror.pointer(errno));
    }
}
