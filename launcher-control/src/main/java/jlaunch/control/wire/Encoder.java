package jlaunch.control.wire;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import jlaunch.api.ByteText;
import jlaunch.platform.io.HeapTrimmer;

/** Writes the control protocol's values: numbers seven bits a byte, and everything else behind its length. */
public final class Encoder {
    private byte[] buffer = new byte[64];
    private int size;

    @CanIgnoreReturnValue
    public Encoder number(long value) {
        reserve(10);
        long rest = (value << 1) ^ (value >> 63); // Small negative numbers stay short.
        while ((rest & ~0x7FL) != 0) {
            buffer[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        buffer[size++] = (byte) rest;
        return this;
    }

    @CanIgnoreReturnValue
    public Encoder flag(boolean value) {
        return number(value ? 1 : 0);
    }

    @CanIgnoreReturnValue
    public Encoder bytes(byte[] value) {
        number(value.length);
        reserve(value.length);
        System.arraycopy(value, 0, buffer, size, value.length);
        size += value.length;
        return this;
    }

    @CanIgnoreReturnValue
    public Encoder string(String value) {
        return bytes(ByteText.encode(value));
    }

    @CanIgnoreReturnValue
    public <T> Encoder list(Collection<T> items, BiConsumer<T, Encoder> writer) {
        number(items.size());
        for (T item : items) {
            writer.accept(item, this);
        }
        return this;
    }

    @CanIgnoreReturnValue
    public Encoder optional(Optional<String> text) {
        flag(text.isPresent());
        return text.isPresent() ? string(text.get()) : this;
    }

    @CanIgnoreReturnValue
    public Encoder strings(Collection<String> items) {
        return list(items, (item, out) -> out.string(item));
    }

    @CanIgnoreReturnValue
    public Encoder map(Map<String, String> entries) {
        return list(
                entries.entrySet(), (entry, out) -> out.string(entry.getKey()).string(entry.getValue()));
    }

    /** Rising numbers, as runs: all the nodes of a job take a few bytes. */
    @CanIgnoreReturnValue
    public Encoder rising(int[] values) {
        number(values.length);
        for (int start = 0, end = 1; end <= values.length; end++) {
            if (end == values.length || values[end] != values[end - 1] + 1) {
                number(values[start]).number(end - start);
                start = end;
            }
        }
        return this;
    }

    public byte[] toBytes() {
        return size == buffer.length ? buffer : Arrays.copyOf(buffer, size);
    }

    private void reserve(int more) {
        if (buffer.length - size < more) {
            HeapTrimmer.makeRoom(more);
            buffer = Arrays.copyOf(buffer, Math.max(2 * buffer.length, size + more));
        }
    }
}
