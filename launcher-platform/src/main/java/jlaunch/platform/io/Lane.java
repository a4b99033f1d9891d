package jlaunch.platform.io;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jlaunch.api.LaunchException;
import org.jspecify.annotations.Nullable;

/**
 * Work that may block, done off the event loop one piece after another. A lane has a thread only while it has work, and
 * one that is stuck holds up no other.
 */
public final class Lane {
    private final EventLoop loop;
    private final Queue<Supplier<Runnable>> queue = new ArrayDeque<>();
    private boolean working;

    public Lane(EventLoop loop) {
        this.loop = loop;
    }

    /** Adds a piece of work, and passes on its result or its failure on the loop. */
    public <T> void offload(Supplier<T> work, Consumer<T> done, Consumer<LaunchException> failed) {
        submit(() -> {
            try {
                T result = work.get();
                return () -> done.accept(result);
            } catch (LaunchException e) {
                return () -> failed.accept(e);
            }
        });
    }

    /** Adds a piece of work, which returns what is to run on the loop after it. */
    public void submit(Supplier<Runnable> work) {
        boolean idle;
        synchronized (queue) {
            queue.add(work);
            idle = !working;
            working = true;
        }
        if (idle) {
            loop.employ(this);
        }
    }

    boolean hasMore() {
        synchronized (queue) {
            return !queue.isEmpty();
        }
    }

    /** Frees the lane's worker, unless work has come. */
    boolean letGo() {
        synchronized (queue) {
            working = !queue.isEmpty();
            return !working;
        }
    }

    /** The next piece, for the worker that has the lane. After null, it no longer has it. */
    @Nullable
    Supplier<Runnable> take() {
        synchronized (queue) {
            Supplier<Runnable> next = queue.poll();
            working = next != null;
            return next;
        }
    }
}
