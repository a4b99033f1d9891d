package jlaunch.platform.io;

import org.jspecify.annotations.Nullable;

/** A timer that can be set, set again and cleared. */
public final class Deadline {
    private final EventLoop loop;
    private Timers.@Nullable Timer timer;
    private Runnable due = () -> {};

    public Deadline(EventLoop loop) {
        this.loop = loop;
    }

    /** Replaces whatever was pending. */
    public void set(long millis, Runnable task) {
        clear();
        due = task;
        timer = loop.after(millis, this::expire);
    }

    /** Runs now what is pending, if anything is. */
    public void expire() {
        if (timer != null) {
            clear();
            due.run();
        }
    }

    public boolean isSet() {
        return timer != null;
    }

    public void clear() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }
}
