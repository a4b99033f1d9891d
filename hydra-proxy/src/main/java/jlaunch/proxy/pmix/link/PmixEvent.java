package jlaunch.proxy.pmix.link;

import java.util.List;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/** An event, with one of PMIx's statuses as its code. */
public record PmixEvent(int code, PmixProc source, int range, Info info) {
    /** The same for these processes alone. */
    public PmixEvent addressedTo(List<PmixProc> targets) {
        Info addressed = new Info();
        for (PmixValue entry : info.entries()) {
            if (!entry.text().equals(Key.EVENT_CUSTOM_RANGE)) {
                addressed.entries().add(entry);
            }
        }
        addressed.add(Key.EVENT_CUSTOM_RANGE, PmixValue.arrayOf(targets));
        return new PmixEvent(code, source, Pmix.RANGE_CUSTOM, addressed);
    }

    public Encoder write(Encoder out) {
        return info.write(source.write(out.number(code)).number(range));
    }

    public static PmixEvent read(Decoder in) {
        return new PmixEvent(in.number(), PmixProc.read(in), in.number(), Info.read(in));
    }
}
