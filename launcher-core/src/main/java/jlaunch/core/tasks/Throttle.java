package jlaunch.core.tasks;

import java.util.ArrayDeque;
import java.util.Queue;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.EventLoop;

/**
 * Lets tasks that have their slots start, but fewer at a time once a node has been short of processes, descriptors or
 * memory: no more than were running then. While all goes well, it tries twice as many now and then.
 */
final class Throttle {
    private static final int CALM_MILLIS = 5000;

    /** With no task left whose end would make room, what is short can only be waited for. */
    private static final int PAUSE_MILLIS = 500;

    /** One who waits for a turn. */
    interface Starter {
        /** Returns false if it no longer wants to start. */
        boolean start();
    }

    private final Queue<Starter> waiting = new ArrayDeque<>();
    private final Deadline unrest;
    private final Deadline pause;
    private int limit = Integer.MAX_VALUE;
    private int running;

    Throttle(EventLoop loop) {
        unrest = new Deadline(loop);
        pause = new Deadline(loop);
    }

    int running() {
        return running;
    }

    boolean hasSlowed() {
        return limit < Integer.MAX_VALUE;
    }

    void await(Starter starter) {
        waiting.add(starter);
        release();
    }

    /** A task that was let through has ended. */
    void ended() {
        running--;
        if (hasSlowed() && !unrest.isSet()) {
            limit = (int) Math.min(Integer.MAX_VALUE - 1, 2L * limit);
            unrest.set(CALM_MILLIS, () -> {});
        }
        release();
    }

    /** A task that was let through could not be started. Returns whether it had the machine to itself. */
    boolean refused() {
        running--;
        limit = Math.max(1, running);
        unrest.set(CALM_MILLIS, () -> {});
        if (running == 0) {
            pause.set(PAUSE_MILLIS, this::release);
        }
        return running == 0;
    }

    void close() {
        unrest.clear();
        pause.clear();
    }

    private void release() {
        while (running < limit && !pause.isSet() && !waiting.isEmpty()) {
            running++;
            if (!waiting.remove().start()) {
                running--;
            }
        }
    }
}
