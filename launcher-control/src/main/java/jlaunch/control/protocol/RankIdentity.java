package jlaunch.control.protocol;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import jlaunch.api.Hostlist;
import jlaunch.api.RankFact;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * The variables by which a rank that is no MPI program finds its place in the launch.
 *
 * @param schedulers those of the scheduler
 * @param firstHost a name by which the nodes can reach rank 0's
 * @param port a free one there if PyTorch's variables are wanted; else 0
 */
public record RankIdentity(Map<String, RankFact> schedulers, String firstHost, int port) {
    public static final RankIdentity NONE = new RankIdentity(Map.of(), "", 0);

    private static final Map<String, RankFact> TORCH = Map.of(
            "RANK", RankFact.RANK,
            "WORLD_SIZE", RankFact.RANKS,
            "LOCAL_RANK", RankFact.LOCAL_RANK,
            "LOCAL_WORLD_SIZE", RankFact.LOCAL_RANKS,
            "GROUP_RANK", RankFact.NODE);

    /** For each of a node's ranks, its variables. */
    public List<Map<String, String>> of(List<String> hosts, RankMap map, List<Integer> localRanks) {
        Map<String, RankFact> names = new HashMap<>(schedulers);
        names.put("JLAUNCH_NODE", RankFact.NODE);
        names.put("JLAUNCH_NODES", RankFact.NODES);
        names.putAll(port == 0 ? Map.of() : TORCH);
        Map<RankFact, String> facts = new EnumMap<>(RankFact.class);
        facts.put(RankFact.RANKS, Integer.toString(map.size()));
        facts.put(RankFact.LOCAL_RANKS, Integer.toString(localRanks.size()));
        facts.put(RankFact.NODE, Integer.toString(map.nodeOf(localRanks.getFirst())));
        facts.put(RankFact.NODES, Integer.toString(hosts.size()));
        if (!schedulers.isEmpty()) {
            StringJoiner list = new StringJoiner(",");
            localRanks.forEach(rank -> list.add(Integer.toString(rank)));
            facts.put(RankFact.LOCAL_RANK_LIST, list.toString());
            facts.put(RankFact.NODE_LIST, Hostlist.fold(hosts));
            facts.put(RankFact.RANKS_BY_NODE, runLengths(map.counts(hosts.size())));
        }
        List<Map<String, String>> all = new ArrayList<>();
        for (int rank : localRanks) {
            facts.put(RankFact.RANK, Integer.toString(rank));
            facts.put(RankFact.LOCAL_RANK, Integer.toString(all.size()));
            Map<String, String> own = new HashMap<>();
            names.forEach((name, fact) -> own.put(name, facts.getOrDefault(fact, "")));
            own.put("JLAUNCH_FIRST_HOST", firstHost);
            all.add(own);
        }
        return all;
    }

    private static String runLengths(int[] counts) {
        StringJoiner text = new StringJoiner(",");
        for (int first = 0, end = 0; first < counts.length; first = end) {
            while (end < counts.length && counts[end] == counts[first]) {
                end++;
            }
            text.add(counts[first] + (end - first > 1 ? "(x" + (end - first) + ")" : ""));
        }
        return text.toString();
    }

    public void write(Encoder out) {
        out.list(
                schedulers.entrySet(),
                (entry, to) -> to.string(entry.getKey()).number(entry.getValue().ordinal()));
        out.string(firstHost).number(port);
    }

    public static RankIdentity read(Decoder in) {
        Map<String, RankFact> names = new LinkedHashMap<>();
        in.list(from -> Map.entry(from.string(), from.constant(RankFact.values())))
                .forEach(entry -> names.put(entry.getKey(), entry.getValue()));
        return new RankIdentity(names, in.string(), in.number(0, 65535));
    }
}
