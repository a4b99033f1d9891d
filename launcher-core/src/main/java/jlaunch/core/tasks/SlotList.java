package jlaunch.core.tasks;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import jlaunch.api.HostSlots;
import jlaunch.api.Words;
import jlaunch.core.cluster.Grant;

/** A task's hosts with the slots that it had on each, as a log holds them: {@code n1:0-3,6 n2:0}. */
final class SlotList {
    /** Slots in a row on one host. */
    record Run(String host, int first, int count) {}

    private SlotList() {}

    static String of(Grant grant) {
        StringBuilder text = new StringBuilder();
        for (Grant.Member member : grant.members()) {
            text.append(text.isEmpty() ? "" : " ").append(member.host()).append(':');
            int[] slots = member.share().slots();
            for (int first = 0, last; first < slots.length; first = last + 1) {
                last = first;
                while (last + 1 < slots.length && slots[last + 1] == slots[last] + 1) {
                    last++;
                }
                text.append(first == 0 ? "" : ",").append(slots[first]);
                if (last > first) {
                    text.append('-').append(slots[last]);
                }
            }
        }
        return text.toString();
    }

    /** What is not a run of slots is left out. */
    static List<Run> parse(String text) {
        List<Run> runs = new ArrayList<>();
        for (String entry : Words.of(text)) {
            int colon = entry.lastIndexOf(':');
            for (String range : Splitter.on(',').split(entry.substring(colon + 1))) {
                int dash = range.indexOf('-');
                Integer first = Ints.tryParse(dash < 0 ? range : range.substring(0, dash));
                Integer last = Ints.tryParse(range.substring(dash + 1));
                if (colon > 0 && first != null && last != null && first <= last && last < HostSlots.MAX_RANKS) {
                    runs.add(new Run(entry.substring(0, colon), first, last - first + 1));
                }
            }
        }
        return runs;
    }
}
