package jlaunch.platform.linux;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;

/** Copies of Java's bytes on the C heap, for structures that point to each other. Closing it frees them all. */
public final class NativeArena implements AutoCloseable {
    private final List<Long> blocks = new ArrayList<>();

    /** Zeroed bytes in which to lay out a structure. */
    public static ByteBuffer struct(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
    }

    /** A structure that C owns. */
    public static ByteBuffer structAt(long address, int size) {
        return ByteBuffer.wrap(Native.bytesAt(address, size)).order(ByteOrder.nativeOrder());
    }

    /** A copy, followed by a NUL, that the caller or C must free. */
    public static long malloc(byte[] bytes) {
        long address = Libc.malloc.pointer(bytes.length + 1L);
        if (address == 0) {
            throw LaunchException.system("out of memory");
        }
        Libc.memcpy.pointer(address, NativeBuffer.scratch(bytes).address(), bytes.length + 1L);
        return address;
    }

    public static void free(long address) {
        Libc.free.pointer(address);
    }

    public long copy(byte[] bytes) {
        blocks.add(malloc(bytes));
        return blocks.getLast();
    }

    public long copy(String text) {
        return copy(ByteText.encode(text));
    }

    @Override
    public void close() {
        blocks.forEach(NativeArena::free);
        blocks.clear();
    }
}
