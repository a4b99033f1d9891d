package jlaunch.proxy.pmix;

import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import jlaunch.api.ByteText;
import jlaunch.platform.linux.NativeArena;

/** Builds an array of {@code pmix_info_t} in an arena. */
final class InfoArray {
    private final NativeArena arena;
    private final ByteArrayOutputStream entries = new ByteArrayOutputStream();

    InfoArray(NativeArena arena) {
        this.arena = arena;
    }

    @CanIgnoreReturnValue
    InfoArray add(String key, String text) {
        return add(key, new PmixValue(PmixValue.STRING, ByteText.encode(text)));
    }

    @CanIgnoreReturnValue
    InfoArray add(String key, int type, long number) {
        return add(key, new PmixValue(type, Longs.toByteArray(number)));
    }

    @CanIgnoreReturnValue
    InfoArray add(String key, PmixProc proc) {
        return add(key, new PmixValue(PmixValue.PROC, proc.encode()));
    }

    @CanIgnoreReturnValue
    InfoArray add(String key, InfoArray inner) {
        return addArray(key, PmixValue.INFO, inner.count(), inner.address());
    }

    @CanIgnoreReturnValue
    InfoArray addArray(String key, int elementType, int count, long elements) {
        ByteBuffer array = NativeArena.struct(24).putShort(0, (short) elementType);
        return add(
                key,
                new PmixValue(
                        PmixValue.DATA_ARRAY,
                        array.putLong(8, count).putLong(16, elements).array()));
    }

    private InfoArray add(String key, PmixValue value) {
        ByteBuffer info = NativeArena.struct(PmixValue.INFO_SIZE).put(0, ByteText.encode(key));
        value.store(info, PmixValue.INFO_VALUE_OFFSET, arena);
        entries.writeBytes(info.array());
        return this;
    }

    int count() {
        return entries.size() / PmixValue.INFO_SIZE;
    }

    long address() {
        return arena.copy(entries.toByteArray());
    }
}
