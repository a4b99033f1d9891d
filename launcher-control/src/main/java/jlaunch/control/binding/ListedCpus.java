package jlaunch.control.binding;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;

/**
 * CPUs that the user names by the kernel's numbers.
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
    static ListedCpus cpuForEachRank(String text, BitSet excepted) {
        List<BitSet> sets = new ArrayList<>();
        for (String entry : Splitter.on(',').split(text)) {
            append(sets, CpuList.singles(CpuList.parse("a CPU", entry)));
        }
        sets.removeIf(excepted::intersects);
        if (sets.isEmpty()) {
            throw LaunchException.input("every CPU of the list is excluded");
        }
        return new ListedCpus(sets, true);
    }

    /** Intel MPI's {@code 55,aa}: a hexadecimal mask for each rank. */
    static ListedCpus masks(String text) {
        List<BitSet> masks = new ArrayList<>();
        for (String mask : Splitter.on(',').trimResults().split(text)) {
            append(masks, List.of(mask(mask)));
        }
        return new ListedCpus(masks, true);
    }

    private static BitSet mask(String text) {
        String digits = text.startsWith("0x") ? text.substring(2) : text;
        BitSet cpus = new BitSet();
        boolean valid = digits.length() <= CpuList.MAX_CPUS / 4;
        for (int i = 0; valid && i < digits.length(); i++) {
            int digit = Character.digit(digits.charAt(digits.length() - 1 - i), 16);
            valid = digit >= 0;
            for (int bit = 0; bit < 4; bit++) {
                cpus.set(4 * i + bit, (digit >> bit & 1) == 1);
            }
        }
        if (!valid || cpus.isEmpty()) {
            throw LaunchException.input(Words.excerpt(text) + " is not a hexadecimal mask of CPUs");
        }
        return cpus;
    }

    private static void append(List<BitSet> sets, List<BitSet> more) {
        if (sets.size() + more.size() > CpuList.MAX_CPUS) {
            throw LaunchException.input("the list is for more ranks than the limit of " + CpuList.MAX_CPUS + " a node");
        }
        sets.addAll(more);
    }

    @Override
    public List<BitSet> places(Topology machine, int ranks, LocalRanks local) {
        List<BitSet> places = new ArrayList<>(sets.subList(0, Math.min(ranks, sets.size())));
        while (!repeats && places.size() < ranks) {
            places.add(new BitSet());
        }
        return places;
    }
}
