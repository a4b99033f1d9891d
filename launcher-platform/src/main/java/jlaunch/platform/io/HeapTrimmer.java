package jlaunch.platform.io;

/**
 * Keeps the heap near what is in use. Buffers on their way to a slow reader and tasks that wait for slots live long enough
 * to be promoted, and the serial collector lets its old generation grow to the heap's limit before it looks for garbage
 * there. A full collection of this small heap takes a few milliseconds. Garbage that comes slowly is collected before
 * the heap outgrows its first size; a flood of it gets more room, so that collections stay rare.
 */
public final class HeapTrimmer implements Runnable {
    private static final long LEAST_LIMIT = 16 << 20;
    private static final long LEAST_LIMIT_IN_FLOOD = 64 << 20;
    private static final long FLOOD_NANOS = 5_000_000_000L;

    private static final long LARGE_ARRAY = 16 << 20;

    /** What is trimmed. */
    interface Heap {
        long used();

        void collect();

        long nanoTime();
    }

    private final Heap heap;
    private long live;
    private long collectedNanos;

    public HeapTrimmer() {
        this(new Jvms());
    }

    HeapTrimmer(Heap heap) {
        this.heap = heap;
        collectedNanos = heap.nanoTime();
    }

    /** Call it before making an array that may be large, so that it takes the place of garbage and not of new memory. */
    public static void makeRoom(long bytes) {
        if (bytes >= LARGE_ARRAY) {
            System.gc();
        }
    }

    @Override
    public void run() {
        long used = heap.used();
        if (used > Math.max(LEAST_LIMIT, 2 * live)
                && (used > LEAST_LIMIT_IN_FLOOD || heap.nanoTime() - collectedNanos > FLOOD_NANOS)) {
            heap.collect();
            live = heap.used();
            collectedNanos = heap.nanoTime();
        }
    }

    private static final class Jvms implements Heap {
        private final Runtime runtime = Runtime.getRuntime();

        @Override
        public long used() {
            return runtime.totalMemory() - runtime.freeMemory();
        }

        @Override
        public void collect() {
            System.gc();
        }

        @Override
        public long nanoTime() {
            return System.nanoTime();
        }
    }
}
