package jlaunch.platform.linux;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jlaunch.api.ByteText;

/** Bounds-checked memory that C can address. It lives for as long as this object is reachable. */
public final class NativeBuffer {
    private static final int SMALLEST_SCRATCH = 16 << 10;
    private static final ThreadLocal<NativeBuffer> SCRATCH =
            ThreadLocal.withInitial(() -> new NativeBuffer(SMALLEST_SCRATCH));

    private final ByteBuffer bytes;
    private final long address;

    public NativeBuffer(int size) {
        bytes = ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder());
        address = Native.addressOf(bytes);
    }

    /** This thread's buffer for the arguments of one call, at least this large, with stale contents. */
    public static NativeBuffer scratch(int size) {
        NativeBuffer buffer = SCRATCH.get();
        if (buffer.bytes.capacity() < size) {
            buffer = new NativeBuffer(Math.max(size, 2 * buffer.bytes.capacity()));
            SCRATCH.set(buffer);
        }
        return buffer;
    }

    /** The scratch buffer, starting with these bytes. */
    public static NativeBuffer scratch(byte[] content) {
        NativeBuffer buffer = scratch(content.length + 1);
        buffer.bytes.put(0, content).put(content.length, (byte) 0);
        return buffer;
    }

    /** The scratch buffer, starting with this C string. */
    public static NativeBuffer scratch(String text) {
        return scratch(ByteText.encode(text));
    }

    public ByteBuffer bytes() {
        return bytes;
    }

    public long address() {
        return address;
    }

    public byte[] get(int offset, int length) {
        byte[] copy = new byte[length];
        bytes.get(offset, copy);
        return copy;
    }

    /** Stores a C string and returns the offset after it. */
    public int putString(int offset, String text) {
        return putString(offset, ByteText.encode(text));
    }

    public int putString(int offset, byte[] text) {
        bytes.put(offset, text).put(offset + text.length, (byte) 0);
        return offset + text.length + 1;
    }
}
