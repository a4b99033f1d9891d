package jlaunch.core.supervisor;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import jlaunch.api.Hostlist;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.Phase;

/** Where the ranks of a job stood when its time ran out. */
final class Survey {
    private static final int MOST_RUNS = 12;

    private final List<World> worlds;
    private final List<Map<Phase, TreeSet<Integer>>> phases = new ArrayList<>();
    private final List<Set<String>> silent = new ArrayList<>();

    Survey(List<World> worlds) {
        this.worlds = worlds;
        for (World world : worlds) {
            phases.add(new EnumMap<>(Phase.class));
            silent.add(new TreeSet<>(world.runningHosts()));
        }
    }

    void add(int node, Event.Standing standing) {
        int index =
                standing.world() < worlds.size() ? worlds.get(standing.world()).indexOf(node) : -1;
        if (index >= 0) {
            World world = worlds.get(standing.world());
            List<Integer> ranks = world.spec.map().ranksOn(index);
            for (int i = 0; i < ranks.size(); i++) {
                phases.get(standing.world())
                        .computeIfAbsent(standing.phases().get(i), _ -> new TreeSet<>())
                        .add(ranks.get(i));
            }
            silent.get(standing.world()).remove(world.spec.hosts().get(index));
        }
    }

    boolean isComplete() {
        return silent.stream().allMatch(Set::isEmpty);
    }

    int worldCount() {
        return worlds.size();
    }

    /** Whether any rank was alive, or may be. */
    boolean foundRanks() {
        return !isComplete()
                || phases.stream().flatMap(found -> found.keySet().stream()).anyMatch(phase -> phase != Phase.ENDED);
    }

    /** The world has ended on a host, which will not answer for it. */
    void endedOn(World world, String host) {
        if (world.spec.number() < worlds.size()) {
            silent.get(world.spec.number()).remove(host);
        }
    }

    /** "ranks 0-2 in a barrier; rank 3 not yet initialised". */
    String describe() {
        List<String> parts = new ArrayList<>();
        for (int world = 0; world < worlds.size(); world++) {
            String of = world == 0 ? " " : " of spawned world " + world + " ";
            phases.get(world)
                    .forEach((phase, ranks) ->
                            parts.add((ranks.size() == 1 ? "rank " : "ranks ") + runs(ranks) + of + phase.label()));
            if (!silent.get(world).isEmpty()) {
                parts.add("no answer from " + Hostlist.fold(silent.get(world)));
            }
        }
        return parts.isEmpty() ? "no rank was running" : String.join("; ", parts);
    }

    private static String runs(SortedSet<Integer> ranks) {
        List<String> runs = new ArrayList<>();
        int first = -1;
        for (int rank : ranks) {
            first = ranks.contains(rank - 1) ? first : rank;
            if (!ranks.contains(rank + 1)) {
                runs.add(first == rank ? Integer.toString(rank) : first + "-" + rank);
            }
        }
        return runs.size() <= MOST_RUNS
                ? String.join(",", runs)
                : String.join(",", runs.subList(0, MOST_RUNS)) + ",... (" + ranks.size() + " in all)";
    }
}
