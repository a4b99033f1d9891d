package jlaunch.core.supervisor;

import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Signals;
import org.jspecify.annotations.Nullable;

/**
 * When a job's ranks are signalled and stopped.
 *
 * <p>After a failure the other ranks get a moment to fail in their own words, then SIGTERM, and SIGKILL after the grace
 * period. After SIGINT, SIGTERM, SIGHUP or SIGQUIT they have the grace period whatever their neighbours do, so that all
 * can save their state; a second SIGINT cuts it short.
 */
final class Ending {
    /** What can be done to the job. */
    interface Controls {
        void signalRanks(int signal);

        void stopRanks(long graceMillis);

        /** The job has not ended in time after a signal. */
        void overdue(int signal, String why);

        /** Asked when nodes or readers have not answered long after the ranks were killed. */
        boolean isWorthWaitingFor(Patience patience);

        /** The last resort before giving up. Returns whether it has set any output moving. */
        boolean unblockOutput();

        void giveUp();
    }

    /** How long the rest of the output is waited for, from least to most. */
    enum Patience {
        NONE,
        WHILE_MOVING,
        FULL
    }

    private static final int LAST_WORDS_MILLIS = 30;
    private static final long SIGNAL_GRACE_MILLIS = 10_000;
    private static final long FAILURE_GRACE_MILLIS = 2000;
    private static final long CONFIRM_MILLIS = 5000;
    private static final long FORCED_MILLIS = 1000;

    /** One signal, as it arrives through the launcher and through each proxy, is taken as one within this time. */
    private static final long ECHO_NANOS = 1_000_000_000L;

    /** Likewise for the launcher's own: {@code timeout} signals its child and then the child's whole group. */
    private static final long REPEAT_NANOS = 20_000_000L;

    private final EventLoop loop;
    private final Controls job;
    private final OptionalLong grace;
    private final Deadline next;
    private final Map<Integer, Long> lastOwn = new HashMap<>();
    private final Map<Integer, Long> lastEchoed = new HashMap<>();
    private OptionalInt interruption = OptionalInt.empty();
    private boolean stopping;
    private Patience patience = Patience.FULL;
    private boolean outputOnly;

    Ending(EventLoop loop, OptionalLong graceMillis, Controls job) {
        this.loop = loop;
        this.job = job;
        grace = graceMillis;
        next = new Deadline(loop);
    }

    boolean wasInterrupted() {
        return interruption.isPresent();
    }

    Patience patience() {
        return patience;
    }

    /** Whether the job is on its way out, so that nothing new may start. */
    boolean isUnderWay() {
        return wasInterrupted() || stopping || next.isSet();
    }

    void afterFailure() {
        if (!isUnderWay()) {
            next.set(LAST_WORDS_MILLIS, () -> stop(grace.orElse(FAILURE_GRACE_MILLIS)));
        }
    }

    /** For a time limit or a cancellation. */
    void now(Patience most) {
        patience = most.compareTo(patience) < 0 ? most : patience;
        if (outputOnly) {
            next.set(FORCED_MILLIS, this::checkStuck);
        } else if (!stopping) {
            stop(grace.orElse(FAILURE_GRACE_MILLIS));
        }
    }

    /** A signal to the launcher itself, or one that a proxy reports. */
    void signal(int signal, boolean own) {
        long now = loop.nanoTime();
        boolean repeat = within(lastEchoed.get(signal), now, ECHO_NANOS)
                || within(lastOwn.get(signal), now, own ? REPEAT_NANOS : ECHO_NANOS);
        (own ? lastOwn : lastEchoed).put(signal, now);
        if (repeat) {
            return;
        }
        patience = Signals.endsJobs(signal) ? Patience.NONE : patience;
        if (outputOnly && Signals.endsJobs(signal)) {
            job.overdue(signal, "");
            now(patience);
            return;
        }
        if (signal == Signals.INT && (wasInterrupted() || stopping)) {
            job.overdue(signal, "interrupted again; killing the ranks");
            stop(0);
            next.set(FORCED_MILLIS, this::checkStuck);
            return;
        }
        job.signalRanks(signal);
        if (Signals.endsJobs(signal) && !wasInterrupted() && !stopping) {
            interruption = OptionalInt.of(signal);
            long millis = grace.orElse(SIGNAL_GRACE_MILLIS);
            next.set(millis, () -> {
                job.overdue(
                        signal,
                        "the job was still running " + millis / 1000 + " s after " + Signals.name(signal)
                                + " and was killed; --grace allows more time");
                stop(0);
            });
        }
    }

    /** Only output is left, for which a reader may take as long as it likes, unless the user has asked for an end. */
    void ranksEnded() {
        boolean awaitsAnswers = isUnderWay() || patience != Patience.FULL;
        stopping = true;
        next.clear();
        if (awaitsAnswers) {
            next.set(CONFIRM_MILLIS, this::checkStuck);
        }
        outputOnly = true;
    }

    void cancel() {
        next.clear();
    }

    private static boolean within(@Nullable Long then, long now, long nanos) {
        return then != null && now - then < nanos;
    }

    private void stop(long graceMillis) {
        stopping = true;
        next.set(graceMillis + CONFIRM_MILLIS, this::checkStuck);
        job.stopRanks(graceMillis);
    }

    private void checkStuck() {
        if (job.isWorthWaitingFor(patience)) {
            next.set(CONFIRM_MILLIS, this::checkStuck);
        } else if (job.unblockOutput()) {
            next.set(FORCED_MILLIS, this::checkStuck);
        } else {
            interruption.ifPresent(signal -> job.overdue(signal, ""));
            job.giveUp();
        }
    }
}
