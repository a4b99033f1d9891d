package jlaunch.proxy.inspect;

import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Optional;

/**
 * All that an unwinder goes by in a process's threads, apart from the addresses at which things were loaded: which
 * registers and words of each stack point into code or into the frames, and where to. Ranks with equal shapes have equal
 * call stacks, so the tool is run for only one of them. Their data may differ.
 */
final class StackShape {
    /** A shape with more pointers is too large to keep. */
    static final int MOST_POINTERS = 1024;

    private static final long IN_STACK = -1;
    private static final long NEXT_THREAD = -2;

    private final MemoryMap map;
    /** For each pointer: its place, what it points into, and the offset there. */
    private long[] pointers = new long[96];

    private int size;

    StackShape(MemoryMap map) {
        this.map = map;
    }

    /** @param words the thread's registers, and then its stack from {@code top} on */
    void addThread(long[] words, int registers, long top) {
        add(NEXT_THREAD, 0, 0);
        long framesEnd = top;
        for (int i = 0; i < words.length; i++) {
            MemoryMap.Region code = map.codeAt(words[i]);
            if (code != null) {
                add(i, code.identity(), words[i] - code.start() + code.offset());
                framesEnd = top + (long) Long.BYTES * (i - registers);
            }
        }
        // Past the last frame lie the arguments and variables, at a distance that the kernel draws for each process.
        for (int i = 0; i < words.length; i++) {
            if (words[i] >= top && words[i] <= framesEnd) {
                add(i, IN_STACK, words[i] - top);
            }
        }
    }

    /** Equal for equal shapes. */
    Optional<LongBuffer> key() {
        return size > 3 * MOST_POINTERS ? Optional.empty() : Optional.of(LongBuffer.wrap(pointers, 0, size));
    }

    private void add(long place, long target, long offset) {
        if (size <= 3 * MOST_POINTERS) {
            pointers = size == pointers.length ? Arrays.copyOf(pointers, 2 * size) : pointers;
            pointers[size++] = place;
            pointers[size++] = target;
            pointers[size++] = offset;
        }
    }
}
