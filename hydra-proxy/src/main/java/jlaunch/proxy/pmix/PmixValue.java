package jlaunch.proxy.pmix;

import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import jlaunch.api.ByteText;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import jlaunch.platform.linux.Native;
import jlaunch.platform.linux.NativeArena;

/**
 * {@code pmix_value_t}, for strings, byte objects and numbers; of other types only the type is kept. The layouts here
 * are those of PMIx's standard ABI, the same from version 4 on.
 *
 * @param data the text or bytes; for a number, its eight bytes, the highest first
 */
record PmixValue(int type, byte[] data) {
    static final int BOOL = 1;
    static final int STRING = 3;
    static final int SIZE_T = 4;
    static final int UINT16 = 13;
    static final int UINT32 = 14;
    static final int PROC = 22;
    static final int INFO = 24;
    static final int BYTE_OBJECT = 27;
    static final int DATA_ARRAY = 39;
    static final int RANK = 40;

    static final int SIZE = 32;
    static final int DATA_OFFSET = 8;

    /** {@code pmix_info_t} is a key of 512 bytes, flags, and a value. */
    static final int INFO_VALUE_OFFSET = 520;

    static final int INFO_SIZE = INFO_VALUE_OFFSET + SIZE;

    private static final int PERSISTENCE = 30;
    private static final int LAST_NUMBER = 17;

    /** The keys and values of an array of {@code pmix_info_t}. */
    static Map<String, PmixValue> infoAt(long address, long count) {
        Map<String, PmixValue> entries = new LinkedHashMap<>();
        for (long i = 0; i < count; i++) {
            entries.put(Native.stringAt(address + i * INFO_SIZE), at(address + i * INFO_SIZE + INFO_VALUE_OFFSET));
        }
        return entries;
    }

    private static PmixValue at(long address) {
        ByteBuffer struct = NativeArena.structAt(address, SIZE);
        int type = struct.getShort(0);
        long word = struct.getLong(DATA_OFFSET);
        return new PmixValue(
                type,
                switch (type) {
                    case STRING -> ByteText.encode(Native.stringAt(word));
                    case BYTE_OBJECT -> Native.bytesAt(word, word == 0 ? 0 : struct.getInt(DATA_OFFSET + 8));
                    case BOOL, PERSISTENCE -> Longs.toByteArray(word & 0xFF);
                    default -> isNumber(type) ? Longs.toByteArray(word) : new byte[0];
                });
    }

    private static boolean isNumber(int type) {
        return (type >= BOOL && type <= LAST_NUMBER && type != STRING) || type == RANK || type == PERSISTENCE;
    }

    /** Whether it can be passed on whole. */
    boolean isPortable() {
        return type == STRING || type == BYTE_OBJECT || isNumber(type);
    }

    String text() {
        return ByteText.decode(data);
    }

    int number() {
        return isNumber(type) ? (int) Longs.fromByteArray(data) : 0;
    }

    /** Lays the value out at an offset of a structure. */
    void store(ByteBuffer struct, int offset, NativeArena arena) {
        struct.putShort(offset, (short) type);
        struct.putLong(offset + DATA_OFFSET, isNumber(type) ? Longs.fromByteArray(data) : arena.copy(data));
        struct.putLong(offset + DATA_OFFSET + 8, type == BYTE_OBJECT ? data.length : 0);
    }

    byte[] encode() {
        return new Encoder().number(type).bytes(data).toBytes();
    }

    static PmixValue decode(byte[] encoded) {
        Decoder in = new Decoder(encoded);
        return new PmixValue(in.number(), in.bytes());
    }
}
