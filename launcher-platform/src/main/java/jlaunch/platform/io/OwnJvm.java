package jlaunch.platform.io;

import java.io.OutputStream;
import java.io.PrintStream;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.HeapReservation;
import jlaunch.platform.linux.Limit;
import jlaunch.platform.linux.Self;
import jlaunch.platform.linux.Stdout;
import org.jspecify.annotations.Nullable;

/** What the {@code jlaunch} command does to a JVM that it has to itself: its size, its output and its last words. */
public final class OwnJvm {
    /** Let go when memory has run out, so that there is some left to say so. */
    @SuppressWarnings("UnusedVariable")
    private static byte @Nullable [] reserve = new byte[64 << 10];

    private OwnJvm() {}

    /** Call it first thing. */
    public static void takeOver() {
        HeapReservation.release();
        Stdout.divertTheJvms();
        System.setOut(new PrintStream(new CallersStdout(), true)); // For plug-ins.
        Thread.setDefaultUncaughtExceptionHandler((_, error) -> die(error));
    }

    /** The first thread here has the last word. */
    private static synchronized void die(Throwable error) {
        reserve = null;
        int status = LaunchException.Category.SYSTEM.exitStatus();
        try {
            Throwable cause = error;
            while (!(cause instanceof OutOfMemoryError) && cause.getCause() != null) {
                cause = cause.getCause();
            }
            if (cause instanceof OutOfMemoryError) {
                byte[] line = ByteText.encode("jlaunch: " + shortage(String.valueOf(cause.getMessage())) + "\n");
                Fd.writeFully(2, line, 0, line.length);
            } else {
                System.err.println("jlaunch: internal error; please report it with the following");
                error.printStackTrace();
            }
            Self.exit(status);
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }

    private static String shortage(String message) {
        boolean limited = Limit.AS.soft() != Limit.UNLIMITED;
        if (message.contains("native thread")) {
            return "cannot start a thread on " + Self.hostName() + "; raise ulimit -u" + (limited ? " or -v" : "");
        }
        return "this launch needs more than the " + (Runtime.getRuntime().maxMemory() >> 20)
                + " MB that jlaunch has on " + Self.hostName()
                + (limited ? "; raise ulimit -v, or h_vmem under Grid Engine, or vmem under PBS" : "");
    }

    private static final class CallersStdout extends OutputStream {
        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            Fd.writeFully(Stdout.FD, bytes, offset, length);
        }
    }
}
