package jlaunch.control.binding;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import jlaunch.api.Words;

/** The kernel's notation for a set of CPUs or NUMA nodes: {@code 0-3,8}. Hydra's {@code +} also separates. */
final class CpuList {
    /** The most CPUs that a kernel is built for. */
    static final int MAX_CPUS = 8192;

    private CpuList() {}

    static BitSet parse(String what, String text) {
        BitSet set = new BitSet();
        for (String range : Splitter.on(CharMatcher.anyOf(",+")).trimResults().split(text)) {
            int dash = range.indexOf('-');
            int first = Words.number(what, dash < 0 ? range : range.substring(0, dash), 0, MAX_CPUS - 1);
            int last = dash < 0 ? first : Words.number(what, range.substring(dash + 1), first, MAX_CPUS - 1);
            set.set(first, last + 1);
        }
        return set;
    }

    static String format(BitSet set) {
        StringJoiner text = new StringJoiner(",");
        for (int first = set.nextSetBit(0); first >= 0; ) {
            int end = set.nextClearBit(first);
            text.add(end == first + 1 ? Integer.toString(first) : first + "-" + (end - 1));
            first = set.nextSetBit(end);
        }
        return text.toString();
    }

    /** One set for each member, in rising order. */
    static List<BitSet> singles(BitSet set) {
        List<BitSet> singles = new ArrayList<>();
        for (int member = set.nextSetBit(0); member >= 0; member = set.nextSetBit(member + 1)) {
            BitSet single = new BitSet();
            single.set(member);
            singles.add(single);
        }
        return singles;
    }

    static BitSet common(BitSet first, BitSet second) {
        BitSet both = (BitSet) first.clone();
        both.and(second);
        return both;
    }

    static boolean contains(BitSet whole, BitSet part) {
        return common(whole, part).equals(part);
    }
}
