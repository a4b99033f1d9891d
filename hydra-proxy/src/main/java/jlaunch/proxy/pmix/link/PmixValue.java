package jlaunch.proxy.pmix.link;

import java.util.ArrayList;
import java.util.List;
import jlaunch.api.ByteText;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * Any datum of PMIx, free of native memory. The factories say which components a type uses. Of a type that jlaunch does
 * not know, such as a pointer, nothing is kept: it is {@link #UNKNOWN}.
 *
 * @param type one of {@link Pmix}'s
 */
public record PmixValue(int type, long number, byte[] data, List<PmixValue> items) {
    private static final byte[] NO_DATA = {};

    public static final PmixValue UNKNOWN = of(Pmix.UNDEF, 0);
    public static final PmixValue TRUE = of(Pmix.BOOL, 1);

    /** A number of any width; of a floating one, its bits. */
    public static PmixValue of(int type, long number) {
        return new PmixValue(type, number, NO_DATA, List.of());
    }

    public static PmixValue of(String text) {
        return new PmixValue(Pmix.STRING, 0, ByteText.encode(text), List.of());
    }

    public static PmixValue of(byte[] bytes) {
        return new PmixValue(Pmix.BYTE_OBJECT, 0, bytes, List.of());
    }

    public static PmixValue of(PmixProc proc) {
        return new PmixValue(Pmix.PROC, proc.rank(), ByteText.encode(proc.world()), List.of());
    }

    public static PmixValue array(int elementType, List<PmixValue> elements) {
        return new PmixValue(Pmix.DATA_ARRAY, elementType, NO_DATA, elements);
    }

    public static PmixValue arrayOf(List<PmixProc> procs) {
        List<PmixValue> elements = new ArrayList<>();
        for (PmixProc proc : procs) {
            elements.add(of(proc));
        }
        return array(Pmix.PROC, elements);
    }

    /** {@code pmix_info_t}. */
    public static PmixValue entry(String key, long flags, PmixValue value) {
        return new PmixValue(Pmix.INFO, flags, ByteText.encode(key), List.of(value));
    }

    /** A structure such as {@code pmix_proc_info_t}, with its members in C's order. */
    public static PmixValue struct(int type, PmixValue... members) {
        return new PmixValue(type, 0, NO_DATA, List.of(members));
    }

    /** A string, or the key of an entry. */
    public String text() {
        return ByteText.decode(data);
    }

    public PmixValue item(int index) {
        return items.get(index);
    }

    /** The one process, or those of an array. */
    public List<PmixProc> procs() {
        List<PmixProc> procs = new ArrayList<>();
        for (PmixValue value : type == Pmix.DATA_ARRAY ? items : List.of(this)) {
            if (value.type == Pmix.PROC) {
                procs.add(new PmixProc(value.text(), (int) value.number));
            }
        }
        return procs;
    }

    /** The strings of an array. */
    public List<String> texts() {
        List<String> texts = new ArrayList<>();
        for (PmixValue item : items) {
            texts.add(item.text());
        }
        return texts;
    }

    /** Whether nothing of it was lost on the way from C. */
    public boolean isWhole() {
        for (PmixValue item : items) {
            if (!item.isWhole()) {
                return false;
            }
        }
        return type != Pmix.UNDEF;
    }

    public Encoder write(Encoder out) {
        return writeAll(items, out.number(type).number(number).bytes(data));
    }

    public static PmixValue read(Decoder in) {
        return new PmixValue(in.number(), in.longNumber(), in.bytes(), readAll(in));
    }

    public static Encoder writeAll(List<PmixValue> values, Encoder out) {
        return out.list(values, PmixValue::write);
    }

    public static List<PmixValue> readAll(Decoder in) {
        return in.list(PmixValue::read);
    }
}
