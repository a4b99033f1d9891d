package jlaunch.platform.linux;

import java.util.List;

/** Linux's signals: their numbers and names, sending them, and what the JDK cannot do. */
public final class Signals {
    public static final int HUP = 1;
    public static final int INT = 2;
    public static final int QUIT = 3;
    public static final int KILL = 9;
    public static final int USR1 = 10;
    public static final int USR2 = 12;
    public static final int PIPE = 13;
    public static final int TERM = 15;
    public static final int CONT = 18;
    public static final int STOP = 19;
    public static final int TSTP = 20;
    public static final int TTIN = 21;

    private static final List<String> NAMES = List.of(
            "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM",
            "TERM", "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "XCPU", "XFSZ", "VTALRM", "PROF",
            "WINCH", "IO", "PWR", "SYS");
    private static final int SIGACTION_SIZE = 152;

    private Signals() {}

    /** "SIGTERM", or "signal 40". */
    public static String name(int signal) {
        return signal >= 1 && signal <= NAMES.size() ? "SIG" + NAMES.get(signal - 1) : "signal " + signal;
    }

    /** Whether a signal asks for an end, and is not just a notice. */
    public static boolean endsJobs(int signal) {
        return signal == INT || signal == TERM || signal == HUP || signal == QUIT;
    }

    public static void send(int pid, int signal) {
        Libc.kill.call(pid, signal);
    }

    /** Whether some process has this pid; or for a negative one, this process group. */
    public static boolean isTaken(int pid) {
        return Libc.kill.call(pid, 0) != -Errno.ESRCH;
    }

    public static void sendToGroup(int group, int signal) {
        Libc.kill.call(-group, signal);
    }

    /** Lets a signal do to this process what it does by default: end it, or stop it until it is continued. */
    public static void sufferDefault(int signal) {
        NativeBuffer action = NativeBuffer.scratch(new byte[2 * SIGACTION_SIZE]);
        Libc.sigaction.call(signal, action.address(), action.address() + SIGACTION_SIZE);
        Libc.raise.call(signal);
        Libc.sigaction.call(signal, action.address() + SIGACTION_SIZE, 0);
    }
}
