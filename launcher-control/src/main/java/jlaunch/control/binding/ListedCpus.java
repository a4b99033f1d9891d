package jlaunch.control.binding;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import jlaunch.api.LaunchException;

/**
 * CPUs that the user names by the kernel's numbers. One that the job may not use is an error, if a rank would get it.
 *
 * @param repeats whether ranks past the end of the list start again at its front, or stay unbound
 */
record ListedCpus(List<BitSet> sets, boolean repeats) implements CpuLayout {
    /** Hydra's {@code 0+1,2-3,4x2}: commas between ranks, {@code +} between CPUs, {@code xN} for N ranks. */
    static ListedCpus setForEachRank(String text) {
        List<BitSet> sets = new ArrayList<>();
        for (String entry : Splitter.on(',').split(text)) {
            int times = entry.indexOf('x');
            BitSet cpus = CpuList.parse("a CPU", times < 0 ? entry : entry.substring(0, times));
            int ranks = times < 0 ? 1 : Mapping.number("the N of xN", entry.substring(times + 1));
            append(sets, Collections.nCopies(ranks, cpus));
        }
        return new ListedCpus(sets, false);
    }

    /** Intel MPI's {@code 0-3,8}: five ranks, on one CPU each. */
    static ListedCpus cpuForEachRank(String text) {
        List<BitSet> sets = new ArrayList<>();
        for (String entry : Splitter.on(',').split(text)) {
            append(sets, CpuList.singles(CpuList.parse("a CPU", entry)));
        }
        return new ListedCpus(sets, true);
    }

    static void append(List<BitSet> sets, List<BitSet> more) {
        if (sets.size() + more.size() > CpuList.MAX_CPUS) {
            throw LaunchException.input("the list is for more ranks than the limit of " + CpuList.MAX_CPUS + " a node");
        }
        sets.addAll(more);
    }

    @Override
    public List<BitSet> places(Topology machine, int ranks) {
        List<BitSet> places = new ArrayList<>(sets.subList(0, Math.min(ranks, sets.size())));
        for (BitSet cpus : places) {
            if (!CpuList.contains(machine.cpus(), cpus)) {
                throw LaunchException.input("the binding names CPUs " + CpuList.format(cpus)
                        + ", but the job may use only " + CpuList.format(machine.cpus()) + " on this node");
            }
        }
        while (!repeats && places.size() < ranks) {
            places.add(new BitSet());
        }
        return places;
    }
}
