package jlaunch.platform.linux;

import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A child that has ended, and what it used together with the descendants that it waited for.
 *
 * @param peakKib the largest resident size of any one of them, but see {@link #inheritedPeakKib}
 * @param overrun the limit that ended it, or ended the program that it was a shell for
 */
public record Reaped(int pid, int waitStatus, long cpuMillis, long peakKib, Optional<Overrun> overrun) {
    private static final int P_ALL = 0;
    private static final int P_PID = 1;
    private static final int WNOHANG = 1;
    private static final int WEXITED_WNOWAIT = 4 | 0x1000000;
    private static final int STOPPED = 0x7F;
    private static final int SIGXCPU = 24;
    private static final int SIGXFSZ = 25;

    // Offsets in siginfo_t and in struct rusage, and room for either with a status behind it.
    private static final int SI_PID = 16;
    private static final int SI_STATUS = 24;
    private static final int RU_MAXRSS = 32;
    private static final int STATUS = 144;

    /** The kernel counts resident pages on each CPU and adds them up late, so two readings may differ by this much. */
    private static final int COUNTING_SLACK_KIB = 1024;

    /** A limit, in seconds or bytes. */
    public record Overrun(Limit limit, long value) {
        public String describe() {
            return limit.label() + " limit of "
                    + (limit == Limit.CPU ? value + " s (ulimit -t)" : Sizes.text(value) + " (ulimit -f)");
        }
    }

    /** Waits for a child. Empty if there is no such child. */
    public static Optional<Reaped> await(int pid) {
        Optional<Reaped> child = Optional.empty();
        for (NativeBuffer info; child.isEmpty() && (info = look(P_PID, pid, 0)) != null; ) {
            child = reap(pid, info);
        }
        return child;
    }

    /** The pid of any child that has ended, which is left as it is; 0 if there is none, or none to wait for. */
    public static int next(boolean waits) {
        NativeBuffer info = look(P_ALL, 0, waits ? 0 : WNOHANG);
        return info == null ? 0 : info.bytes().getInt(SI_PID);
    }

    /** As {@link #await}, but empty if the child has not ended. */
    public static Optional<Reaped> take(int pid) {
        NativeBuffer info = look(P_PID, pid, WNOHANG);
        return info == null ? Optional.empty() : reap(pid, info);
    }

    /** A look before the reaping, since limits can be read for only as long as the process is a zombie. */
    private static @Nullable NativeBuffer look(int kind, int pid, int options) {
        NativeBuffer info = NativeBuffer.scratch(STATUS + 4);
        boolean found = Libc.waitid.call(kind, pid, info.address(), WEXITED_WNOWAIT | options) == 0;
        return found && info.bytes().getInt(SI_PID) != 0 ? info : null;
    }

    private static Optional<Reaped> reap(int pid, NativeBuffer info) {
        ByteBuffer bytes = info.bytes();
        int signalOrCode = bytes.getInt(SI_STATUS);
        Optional<Overrun> suspected = suspect(pid, signalOrCode);
        long charged = suspected.isPresent() ? chargedSeconds(pid) : 0;
        // The stop of a process that is being traced is reported here too, and may be over by now.
        if (Libc.wait4.call(pid, info.address() + STATUS, WNOHANG, info.address()) != pid
                || (bytes.getInt(STATUS) & 0xFF) == STOPPED) {
            return Optional.empty();
        }
        long cpuMillis = millis(bytes, 0) + millis(bytes, 16);
        int status = bytes.getInt(STATUS);
        // Anyone may send SIGKILL. A program below a shell has only left its exact time, which may lag a little.
        long seconds = signalOrCode > 128 ? cpuMillis / 950 : charged;
        boolean confirmed = suspected.isPresent()
                && ((status & 0x7F) != 0 || signalOrCode > 128)
                && ((signalOrCode & 0x7F) != Signals.KILL || seconds >= suspected.get().value);
        return Optional.of(
                new Reaped(pid, status, cpuMillis, bytes.getLong(RU_MAXRSS), confirmed ? suspected : Optional.empty()));
    }

    /**
     * A child shares this process's memory until it executes its program, and the kernel counts that towards the child's
     * peak. So a peak that is no more than this, asked after the child's start, only bounds the program's own.
     */
    public static long inheritedPeakKib() {
        NativeBuffer usage = NativeBuffer.scratch(STATUS);
        Libc.getrusage.call(0, usage.address());
        return usage.bytes().getLong(RU_MAXRSS) + COUNTING_SLACK_KIB;
    }

    /**
     * The kernel sends SIGXCPU at the soft limit of CPU time, which it then raises by a second, and SIGKILL at the hard
     * one. A shell passes on its program's signal as 128 more.
     */
    private static Optional<Overrun> suspect(int child, int signalOrCode) {
        int signal = signalOrCode & 0x7F;
        if (signal != SIGXCPU && signal != SIGXFSZ && signal != Signals.KILL) {
            return Optional.empty();
        }
        Limit limit = signal == SIGXFSZ ? Limit.FSIZE : Limit.CPU;
        NativeBuffer values = NativeBuffer.scratch(16);
        long value = Libc.prlimit.call(child, limit.ordinal(), 0, values.address()) < 0
                ? Limit.UNLIMITED
                : values.bytes().getLong(signal == Signals.KILL ? 8 : 0);
        return value == Limit.UNLIMITED
                ? Optional.empty()
                : Optional.of(new Overrun(limit, signalOrCode == SIGXCPU ? value - 1 : value));
    }

    /** The process's CPU time as it is counted against its limit: by clock ticks, on its CPUCLOCK_PROF. */
    private static long chargedSeconds(int child) {
        NativeBuffer time = NativeBuffer.scratch(16);
        return Libc.clock_gettime.call(~child << 3, time.address()) == 0
                ? time.bytes().getLong(0)
                : 0;
    }

    private static long millis(ByteBuffer usage, int timeval) {
        return usage.getLong(timeval) * 1000 + usage.getLong(timeval + 8) / 1000;
    }
}
