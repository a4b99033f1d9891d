package jlaunch.control.binding;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import jlaunch.api.Words;

/** Sets of CPUs or NUMA nodes, and the kernel's notation for one: {@code 0-3,8}. Hydra's {@code +} also separates. */
public final class CpuList {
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

    public static String format(BitSet set) {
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

    static BitSet union(List<BitSet> sets) {
        BitSet all = new BitSet();
        for (BitSet set : sets) {
            all.or(set);
        }
        return all;
    }

    /** So many neighbouring objects as one set, going on at the front past the last. */
    static BitSet run(List<BitSet> objects, int first, int count) {
        BitSet cpus = new BitSet();
        for (int i = first; i < first + count; i++) {
            cpus.or(objects.get(i % objects.size()));
        }
        return cpus;
    }

    /** The objects that have any allowed CPU, each with only those. */
    static List<BitSet> within(List<BitSet> objects, BitSet allowed) {
        List<BitSet> kept = new ArrayList<>();
        for (BitSet object : objects) {
            if (object.intersects(allowed)) {
                kept.add(common(object, allowed));
            }
        }
        return kept;
    }

    /** The members, grouped by the object that holds their first CPU. No group is empty, and no member is lost. */
    static List<List<BitSet>> byObject(List<BitSet> objects, List<BitSet> members) {
        Map<Integer, List<BitSet>> groups = new TreeMap<>();
        for (BitSet member : members) {
            int index = 0;
            while (index < objects.size() && !objects.get(index).get(member.nextSetBit(0))) {
                index++;
            }
            groups.computeIfAbsent(index, _ -> new ArrayList<>()).add(member);
        }
        return List.copyOf(groups.values());
    }

    /** The first of each list, then the second of each that has one, and so on. */
    static List<BitSet> inTurn(List<List<BitSet>> lists) {
        int rounds = lists.stream().mapToInt(List::size).max().orElse(0);
        List<BitSet> all = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            for (List<BitSet> list : lists) {
                if (round < list.size()) {
                    all.add(list.get(round));
                }
            }
        }
        return all;
    }
}
