package jlaunch.platform.io;

import java.util.TreeSet;

/** A loop's timers, on a clock that stands still while the process is suspended. */
public final class Timers {
    private static final long NEVER = Long.MAX_VALUE;

    /** A sleep that overruns by this much means that the process was suspended. */
    private static final long SUSPENDED_NANOS = 2_000_000_000L;

    private final Kernel kernel;
    private final TreeSet<Timer> pending = new TreeSet<>();
    private long made;
    private long suspendedNanos;
    private long lastAwake;
    private long wakesAt = NEVER;

    Timers(Kernel kernel) {
        this.kernel = kernel;
    }

    Timer add(long millis, Runnable task) {
        Timer timer = new Timer(now() + millis * 1_000_000, made++, task);
        pending.add(timer);
        return timer;
    }

    /** Returns false if none is due. */
    boolean runNext() {
        boolean due = nextDue() <= now();
        if (due) {
            pending.removeFirst().task.run();
        }
        return due;
    }

    /** Returns for how many milliseconds the loop may sleep, or -1 for any time. */
    int beginSleep() {
        lastAwake = now();
        wakesAt = Math.max(lastAwake, nextDue());
        return wakesAt == NEVER ? -1 : (int) Math.min(1 << 30, Math.ceilDiv(wakesAt - lastAwake, 1_000_000));
    }

    /** Call it before each turn that follows the start of a sleep. */
    void awake() {
        if (now() - SUSPENDED_NANOS > wakesAt) {
            suspendedNanos += now() - lastAwake;
        }
    }

    /** After a turn during the sleep: returns whether that still ends in time for every timer. */
    boolean letSleepGoOn() {
        boolean inTime = nextDue() >= wakesAt;
        lastAwake = now();
        wakesAt = Math.min(wakesAt, nextDue());
        return inTime;
    }

    private long nextDue() {
        return pending.isEmpty() ? NEVER : pending.first().due;
    }

    private long now() {
        return kernel.nanoTime() - suspendedNanos;
    }

    /** A task that is yet to run. */
    public final class Timer implements Comparable<Timer> {
        private final long due;
        private final long number;
        private final Runnable task;

        private Timer(long due, long number, Runnable task) {
            this.due = due;
            this.number = number;
            this.task = task;
        }

        public void cancel() {
            pending.remove(this);
        }

        @Override
        public int compareTo(Timer other) {
            return due != other.due ? Long.signum(due - other.due) : Long.compare(number, other.number);
        }
    }
}
