package jlaunch.proxy.pmix.link;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/** An array of {@code pmix_info_t}: keys with values, in order. A key may repeat. */
public record Info(List<PmixValue> entries) {
    public Info() {
        this(new ArrayList<>());
    }

    @CanIgnoreReturnValue
    public Info add(String key, PmixValue value) {
        entries.add(PmixValue.entry(key, 0, value));
        return this;
    }

    @CanIgnoreReturnValue
    public Info add(String key, String text) {
        return add(key, PmixValue.of(text));
    }

    @CanIgnoreReturnValue
    public Info add(String key, int type, long number) {
        return add(key, PmixValue.of(type, number));
    }

    @CanIgnoreReturnValue
    public Info add(String key, Info inner) {
        return add(key, PmixValue.array(Pmix.INFO, inner.entries));
    }

    public List<PmixValue> all(String key) {
        List<PmixValue> values = new ArrayList<>();
        for (PmixValue entry : entries) {
            if (entry.text().equals(key)) {
                values.add(entry.item(0));
            }
        }
        return values;
    }

    /** The last value of a key. */
    public Optional<PmixValue> get(String key) {
        List<PmixValue> values = all(key);
        return values.isEmpty() ? Optional.empty() : Optional.of(values.getLast());
    }

    /** As PMIx reads a directive: it holds if it is there, and is not a boolean that is false. */
    public boolean isOn(String key) {
        PmixValue value = get(key).orElse(null);
        return value != null && (value.type() != Pmix.BOOL || value.number() != 0);
    }

    public long number(String key, long otherwise) {
        PmixValue value = get(key).orElse(null);
        return value == null ? otherwise : value.number();
    }

    public Encoder write(Encoder out) {
        return PmixValue.writeAll(entries, out);
    }

    public static Info read(Decoder in) {
        return new Info(PmixValue.readAll(in));
    }
}
