package jlaunch.core.map;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.RankMap;

/**
 * Which host runs which rank, and which program.
 *
 * @param hosts distinct, in the order of their first ranks; {@code ranks} counts in this list
 * @param programSizes how many ranks each program has
 */
public record ProcessMap(List<String> hosts, RankMap ranks, List<Integer> programSizes) {
    /** The same map with hosts renamed; two that get one name become one. */
    public ProcessMap renamed(UnaryOperator<String> name) {
        Builder builder = new Builder();
        ranks.forEachRun((node, _, count) -> builder.add(name.apply(hosts.get(node)), count));
        return builder.build(programSizes);
    }

    /** For each host, its ranks in short: "0-3,8-11". */
    public List<String> rankLists() {
        List<StringBuilder> lists = new ArrayList<>();
        hosts.forEach(_ -> lists.add(new StringBuilder()));
        ranks.forEachRun((node, first, count) -> lists.get(node)
                .append(lists.get(node).isEmpty() ? "" : ",")
                .append(count == 1 ? Integer.toString(first) : first + "-" + (first + count - 1)));
        return lists.stream().map(StringBuilder::toString).toList();
    }

    /** Takes the ranks in order. */
    static final class Builder {
        /** A proxy keeps something for each of its ranks. The largest machines have a few thousand CPUs. */
        private static final int MOST_ON_NODE = 1 << 16;

        private final Map<String, Integer> indexes = new LinkedHashMap<>();
        private final Map<String, Integer> counts = new HashMap<>();
        private final RankMap.Builder ranks = new RankMap.Builder();

        void add(String host, int count) {
            if (counts.merge(host, count, Integer::sum) > MOST_ON_NODE) {
                throw LaunchException.input(
                        host + " would get more than the limit of " + MOST_ON_NODE + " ranks on one node");
            }
            indexes.putIfAbsent(host, indexes.size());
            ranks.add(indexes.getOrDefault(host, 0), count);
        }

        ProcessMap build(List<Integer> programSizes) {
            return new ProcessMap(List.copyOf(indexes.keySet()), ranks.build(), programSizes);
        }
    }
}
