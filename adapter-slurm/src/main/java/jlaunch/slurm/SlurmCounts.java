package jlaunch.slurm;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import jlaunch.api.HostSlots;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;

/** Slurm's notation for a count on each node: {@code 8(x2),4} is 8, 8 and 4. */
final class SlurmCounts {
    private SlurmCounts() {}

    /** The counts, of which there must be one for each of {@code nodes} nodes. */
    static List<Integer> parse(String text, int nodes) {
        List<Integer> counts = new ArrayList<>();
        long described = 0;
        for (String item : Splitter.on(',').trimResults().split(text)) {
            int open = item.endsWith(")") ? item.indexOf("(x") : -1;
            int count = Words.number("a count", open < 0 ? item : item.substring(0, open), 0, HostSlots.MAX_RANKS);
            int times = open < 0
                    ? 1
                    : Words.number("a repeat", item.substring(open + 2, item.length() - 1), 1, HostSlots.MAX_HOSTS);
            described += times;
            if (described <= nodes) {
                counts.addAll(Collections.nCopies(times, count));
            }
        }
        if (described != nodes) {
            throw LaunchException.input(
                    Words.excerpt(text) + " has counts for " + described + " nodes, but the node list has " + nodes);
        }
        return counts;
    }
}
