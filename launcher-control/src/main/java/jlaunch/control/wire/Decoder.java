package jlaunch.control.wire;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import jlaunch.api.ByteText;
import jlaunch.api.HostSlots;
import jlaunch.api.LaunchException;

/** Reads what {@link Encoder} wrote. No length is believed beyond the bytes at hand. */
public final class Decoder {
    private final byte[] buffer;
    private int position;

    public Decoder(byte[] buffer) {
        this.buffer = buffer;
    }

    public static LaunchException malformed() {
        return LaunchException.system("a control message is malformed");
    }

    public boolean hasMore() {
        return position < buffer.length;
    }

    public long longNumber() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE && hasMore(); shift += 7) {
            byte next = buffer[position++];
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return (value >>> 1) ^ -(value & 1);
            }
        }
        throw malformed();
    }

    public int number() {
        return number(Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    public int number(int min, int max) {
        long value = longNumber();
        if (value < min || value > max) {
            throw malformed();
        }
        return (int) value;
    }

    public boolean flag() {
        return number(0, 1) == 1;
    }

    /** An enum's constant, written as its ordinal. */
    public <E extends Enum<E>> E constant(E[] values) {
        return values[number(0, values.length - 1)];
    }

    public byte[] bytes() {
        int length = length();
        position += length;
        return Arrays.copyOfRange(buffer, position - length, position);
    }

    public String string() {
        int length = length();
        position += length;
        return ByteText.decode(buffer, position - length, length);
    }

    public <T> List<T> list(Function<Decoder, T> reader) {
        List<T> items = new ArrayList<>();
        for (int left = length(); left > 0; left--) {
            items.add(reader.apply(this));
        }
        return items;
    }

    public Optional<String> optional() {
        return flag() ? Optional.of(string()) : Optional.empty();
    }

    public List<String> strings() {
        return list(Decoder::string);
    }

    public Map<String, String> map() {
        Map<String, String> entries = new LinkedHashMap<>();
        for (int left = length(); left > 0; left--) {
            entries.put(string(), string());
        }
        return entries;
    }

    public int[] rising() {
        int[] values = new int[number(0, HostSlots.MAX_HOSTS)];
        for (int filled = 0; filled < values.length; ) {
            int next = number(filled == 0 ? 0 : values[filled - 1] + 1, HostSlots.MAX_RANKS);
            for (int left = number(1, values.length - filled); left > 0; left--) {
                values[filled++] = next++;
            }
        }
        return values;
    }

    private int length() {
        int length = number(0, Integer.MAX_VALUE);
        if (length > buffer.length - position) {
            throw malformed();
        }
        return length;
    }
}
