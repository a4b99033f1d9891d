package jlaunch.platform.io;

import org.jspecify.annotations.Nullable;

/** A timer that can be set, set again and cleared. */
public final class Deadline {
    private final EventLoop loop;
    private EventLoop.@Nullable Timer timer;

    public Deadline(EventLoop loop) {
        this.loop = loop;
    }

    /** Replaces whatever was pending. */
    public void set(long millis, Runnable task) {
        clear();
        timer = loop.after(millis, () -> {
            timer = null;
            task.run();
        });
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
