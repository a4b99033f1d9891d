package jlaunch.platform.io;

import java.util.ArrayDeque;
import java.util.Queue;

/** Holds tasks of the event loop back, in their order, while work that they depend on is under way off the loop. */
public final class Gate {
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private int holders;

    /** Shuts the gate until {@link #release} has been called as often. */
    public void hold() {
        holders++;
    }

    public void release() {
        holders--;
        while (holders == 0 && !waiting.isEmpty()) {
            waiting.remove().run();
        }
    }

    /** Runs the task now, or when the gate opens. */
    public void pass(Runnable task) {
        if (holders == 0 && waiting.isEmpty()) {
            task.run();
        } else {
            waiting.add(task);
        }
    }
}
