package jlaunch.platform.io;

/** Threads for the few calls that must block, beside the event loop. */
public final class Threads {
    private Threads() {}

    /** Starts a thread that does not keep the JVM alive. */
    public static Thread start(String name, Runnable task) {
        Thread thread = new Thread(task, "jlaunch " + name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
