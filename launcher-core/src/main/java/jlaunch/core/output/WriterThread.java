package jlaunch.core.output;

import java.util.ArrayDeque;
import java.util.Queue;
import jlaunch.platform.io.Threads;

/**
 * Makes writes that may block, in order, so that a stuck reader or disk never stops the event loop. The caller's stdout
 * is shared with other processes and so cannot be made non-blocking. The thread starts with the first write.
 */
final class WriterThread {
    private final Queue<Runnable> queue = new ArrayDeque<>();
    private boolean started;
    private boolean busy;
    private boolean closed;

    synchronized void submit(Runnable task) {
        queue.add(task);
        if (!started) {
            started = true;
            Threads.start("output", this::work);
        }
        notifyAll();
    }

    synchronized boolean isIdle() {
        return !busy && queue.isEmpty();
    }

    /** Lets the thread end when it has nothing more to do. */
    synchronized void close() {
        closed = true;
        notifyAll();
    }

    private void work() {
        while (true) {
            Runnable task;
            synchronized (this) {
                busy = false;
                while ((task = queue.poll()) == null) {
                    if (closed) {
                        started = false;
                        return;
                    }
                    try {
                        wait();
                    } catch (InterruptedException e) {
                        closed = true;
                    }
                }
                busy = true;
            }
            task.run();
        }
    }
}
