package jlaunch.proxy.pmix.link;

import java.util.List;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/** {@code pmix_proc_t}: a namespace, which is a world's name, and a rank. A negative rank means all of them. */
public record PmixProc(String world, int rank) {
    public static PmixProc allOf(String world) {
        return new PmixProc(world, Pmix.RANK_WILDCARD);
    }

    public boolean isAll() {
        return rank < 0;
    }

    public Encoder write(Encoder out) {
        return out.string(world).number(rank);
    }

    public static PmixProc read(Decoder in) {
        return new PmixProc(in.string(), in.number());
    }

    public static Encoder writeAll(List<PmixProc> procs, Encoder out) {
        return out.list(procs, PmixProc::write);
    }

    public static List<PmixProc> readAll(Decoder in) {
        return in.list(PmixProc::read);
    }
}
