package jlaunch.proxy.pmix.link;

import java.util.List;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/** The answer to any call on a {@link Line}: a status of PMIx's, and the values that the call's comment names. */
public record Reply(int status, List<PmixValue> values) {
    public static final Reply DONE = new Reply(Pmix.SUCCESS, List.of());
    public static final Reply NOT_FOUND = new Reply(Pmix.ERR_NOT_FOUND, List.of());
    public static final Reply NOT_SUPPORTED = new Reply(Pmix.ERR_NOT_SUPPORTED, List.of());

    public static Reply of(PmixValue value) {
        return new Reply(Pmix.SUCCESS, List.of(value));
    }

    public static Reply failure(int status, String why) {
        return new Reply(status, List.of(PmixValue.of(why)));
    }

    public boolean ok() {
        return status == Pmix.SUCCESS;
    }

    public PmixValue value() {
        return values.isEmpty() ? PmixValue.UNKNOWN : values.getFirst();
    }

    public Encoder write(Encoder out) {
        return PmixValue.writeAll(values, out.number(status));
    }

    public static Reply read(Decoder in) {
        return new Reply(in.number(), PmixValue.readAll(in));
    }
}
