package jlaunch.platform.linux;

/** Whether some process has a file open or mapped. The kernel grants its owner a write lease only if none has. */
public enum FileUse {
    USED,
    UNUSED,
    /** It is gone or another user's, or leases are turned off. */
    UNKNOWN;

    private static final int F_SETSIG = 10;
    private static final int F_SETLEASE = 1024;
    private static final int F_WRLCK = 1;
    private static final int SIGURG = 23;

    public static FileUse of(String path) {
        int fd = Fd.open(path, Fd.O_RDONLY | Fd.O_NONBLOCK);
        if (fd < 0) {
            return UNKNOWN;
        }
        Libc.fcntl.call(fd, F_SETSIG, SIGURG); // Harmless, should someone open the file just now. SIGIO would be fatal.
        int result = Libc.fcntl.call(fd, F_SETLEASE, F_WRLCK);
        Fd.close(fd);
        return result == 0 ? UNUSED : result == -Errno.EAGAIN ? USED : UNKNOWN;
    }
}
