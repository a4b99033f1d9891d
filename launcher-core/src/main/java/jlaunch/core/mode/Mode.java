package jlaunch.core.mode;

/**
 * One of the things that the {@code jlaunch} command can do. Making a mode reads and checks its input and starts nothing.
 * {@link Frontend#run} then takes it from there.
 */
public interface Mode {
    /** Begins the work, which goes on on the event loop until it calls {@link Frontend#end}. */
    void start();

    /** Takes a signal to jlaunch, and returns false if it has no use for it. One that ends jobs then ends the mode. */
    default boolean signal(int signal) {
        return false;
    }
}
