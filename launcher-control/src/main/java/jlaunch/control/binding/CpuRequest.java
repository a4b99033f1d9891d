package jlaunch.control.binding;

import java.util.BitSet;
import java.util.List;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * What the user has said about the ranks' CPUs. Texts are in lower case, and empty when not given; docs/binding.md lists
 * their forms. {@link CpuLayouts} gives them their meaning.
 *
 * @param rankBy the objects by which a node's ranks are numbered once they have their places
 * @param only the {@link SlotList} of {@code --cpu-list}
 * @param except the kernel's numbers of CPUs to keep off
 * @param perRank the N of {@code --cpus-per-rank}, or 0
 * @param hwthreads whether Open MPI's options count hardware threads, and not cores
 * @param rankSlots a {@link SlotList} for each rank, from a rank file
 */
public record CpuRequest(
        String bindTo,
        String mapBy,
        String rankBy,
        String only,
        String except,
        int perRank,
        boolean hwthreads,
        List<String> rankSlots) {

    public static CpuRequest of(String bindTo, String mapBy) {
        return new CpuRequest(bindTo, mapBy, "", "", "", 0, false, List.of());
    }

    CpuRequest withoutRankFile() {
        return new CpuRequest(bindTo, mapBy, rankBy, only, except, perRank, hwthreads, List.of());
    }

    /** What a count of CPUs counts in Open MPI's options. */
    Level cpu() {
        return hwthreads ? Level.HWTHREAD : Level.CORE;
    }

    BitSet excepted() {
        return except.isEmpty() ? new BitSet() : CpuList.parse("a CPU to exclude", except);
    }

    void write(Encoder out) {
        out.string(bindTo).string(mapBy).string(rankBy).string(only).string(except);
        out.number(perRank).flag(hwthreads).strings(rankSlots);
    }

    static CpuRequest read(Decoder in) {
        return new CpuRequest(
                in.string(),
                in.string(),
                in.string(),
                in.string(),
                in.string(),
                in.number(0, CpuList.MAX_CPUS),
                in.flag(),
                in.strings());
    }
}
