package jlaunch.platform.io;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** Threads for the few calls that must block, beside the event loop. */
public final class Threads {
    /** Unbounded, so that work stuck on a dead file server holds up no other. */
    private static final Executor POOL = Executors.newCachedThreadPool(task -> create("worker", task));

    private Threads() {}

    /** Starts a thread that does not keep the JVM alive. */
    public static Thread start(String name, Runnable task) {
        Thread thread = create(name, task);
        thread.start();
        return thread;
    }

    /** Runs a task on a thread that is kept for the next. */
    static void lend(Runnable task) {
        POOL.execute(task);
    }

    private static Thread create(String name, Runnable task) {
        Thread thread = new Thread(task, "jlaunch " + name);
        thread.setDaemon(true);
        return thread;
    }
}
