package jlaunch.platform.linux;

/**
 * The caller's stdout. The JVM writes its crash reports and thread dumps to descriptor 1 and cannot be told otherwise, so
 * the start script moves the caller's stdout to another number. Descriptor 1 then is a file in memory, which
 * {@code lib/crashed} saves after a crash.
 */
public final class Stdout {
    public static final int FD = Integer.getInteger("jlaunch.stdout", 1);

    private static volatile boolean diverted;

    private Stdout() {}

    /** Until this is called, the JVM's own words go to stderr, so that it can say why it cannot start. */
    public static void divertTheJvms() {
        int file = FD == 1 ? -1 : Fd.memoryFile("jlaunch-crash");
        if (file >= 0) {
            diverted = Libc.dup2.call(file, 1) == 1;
            Fd.close(file);
        }
    }

    /** Whether a file that was just opened is the JVM's, as when the user has named {@code /dev/stdout}. */
    static boolean isTheJvms(int fd) {
        return diverted && Fd.sameFile(fd, 1);
    }
}
