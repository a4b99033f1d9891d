package jlaunch.core.keep;

/** A launch inside a {@code --keep}, as its keeper knows it. */
interface Attached {
    /** Signals the ranks at once, because the keeper is about to stop and could not pass on the launch's own word. */
    void signalRanks(int signal);

    /** The kept command has ended, perhaps by this signal. The launch ends too, after its own grace period. */
    void dismiss(int signal);

    /** The keeper, which only waits for its launches, has been asked to end. It no longer waits for a reader. */
    default void hurry(int signal) {}

    /** Where the keeper counts them. It does not end while any is in. */
    interface Register {
        void checkIn(Attached launch);

        void checkOut(Attached launch);
    }
}
