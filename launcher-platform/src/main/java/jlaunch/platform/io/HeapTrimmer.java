package jlaunch.platform.io;

/**
 * Keeps the heap near what is in use. Buffers on their way to a slow reader live long enough to be promoted, and the
 * serial collector lets its old generation grow to the heap's limit before it looks for garbage there. A full collection
 * of this small heap takes a few milliseconds.
 */
public final class HeapTrimmer implements Runnable {
    private static final long LEAST_LIMIT = 64 << 20;

    private static final long LARGE_ARRAY = 16 << 20;

    private final Runtime runtime = Runtime.getRuntime();
    private long limit = LEAST_LIMIT;

    /** Call it before making an array that may be large, so that it takes the place of garbage and not of new memory. */
    public static void makeRoom(long bytes) {
        if (bytes >= LARGE_ARRAY) {
            System.gc();
        }
    }

    @Override
    public void run() {
        if (used() > limit) {
            System.gc();
            limit = Math.max(LEAST_LIMIT, 2 * used());
        }
    }

    private long used() {
        return runtime.totalMemory() - runtime.freeMemory();
    }
}
