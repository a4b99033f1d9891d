package jlaunch.proxy.inspect;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import jlaunch.proxy.inspect.MemoryMap.Region;

/**
 * Moves a thread into another process that has the same files loaded, at other addresses. An unwinder goes only by pointers
 * into code and into the stack. Data that looks like one is changed too, and is never read.
 */
final class Relocation {
    // For each stretch of code, in order.
    private final long[] starts;
    private final long[] ends;
    private final long[] distances;

    private Relocation(int size) {
        starts = new long[size];
        ends = new long[size];
        distances = new long[size];
    }

    /** Empty if the first has code from a file that the second has not. Code that was generated at run time stays put. */
    static Optional<Relocation> between(MemoryMap from, MemoryMap to) {
        List<Region> code = from.code();
        Relocation relocation = new Relocation(code.size());
        for (int i = 0; i < code.size(); i++) {
            Region own = code.get(i);
            Optional<Region> same = own.name().isEmpty() ? Optional.of(own) : to.codeLike(own);
            if (same.isEmpty()) {
                return Optional.empty();
            }
            relocation.starts[i] = own.start();
            relocation.ends[i] = own.end();
            relocation.distances[i] = same.get().start() - same.get().offset() - (own.start() - own.offset());
        }
        return Optional.of(relocation);
    }

    /** The thread as it would be there, with its stack at another address. */
    Snapshot.ThreadCopy move(Snapshot.ThreadCopy thread, long stackAddress) {
        return new Snapshot.ThreadCopy(
                thread.id(),
                move(thread.registers(), thread, stackAddress),
                stackAddress,
                move(thread.stack(), thread, stackAddress));
    }

    private byte[] move(byte[] bytes, Snapshot.ThreadCopy thread, long stackAddress) {
        byte[] moved = new byte[bytes.length];
        long[] words = new long[bytes.length / Long.BYTES];
        words(bytes).get(words);
        long stack = thread.address();
        long stackEnd = stack + thread.stack().length;
        long lowest = starts.length == 0 ? Long.MAX_VALUE : starts[0];
        long highest = starts.length == 0 ? 0 : ends[ends.length - 1];
        for (int i = 0; i < words.length; i++) {
            long word = words[i];
            if (word >= stack && word < stackEnd) {
                words[i] += stackAddress - stack;
            } else if (word >= lowest && word < highest) {
                int found = Arrays.binarySearch(starts, word);
                int below = found < 0 ? -found - 2 : found;
                words[i] += word < ends[below] ? distances[below] : 0;
            }
        }
        words(moved).put(words);
        return moved;
    }

    private static LongBuffer words(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).asLongBuffer();
    }
}
