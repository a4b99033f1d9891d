package jlaunch.platform.io;

/** Runs an action when several things on the event loop have finished, each of which runs this once. */
public final class Join implements Runnable {
    private final Runnable action;
    private int pending;

    public Join(int parts, Runnable action) {
        pending = parts;
        this.action = action;
    }

    @Override
    public void run() {
        if (--pending == 0) {
            action.run();
        }
    }
}
