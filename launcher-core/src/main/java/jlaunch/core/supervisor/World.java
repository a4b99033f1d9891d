package jlaunch.core.supervisor;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import jlaunch.control.fleet.Nodes;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.control.wire.Encoder;
import jlaunch.core.plan.LaunchPlan;

/** A world as the launcher follows it: by node, so that the work does not grow with the ranks. */
final class World {
    final LaunchPlan plan;
    final WorldSpec spec;
    final int[] nodes;

    /** By node number, the node's place in the map. */
    private final Map<Integer, Integer> indexes = new HashMap<>();

    /** The same, for as long as the world runs there. */
    private final Map<Integer, Integer> running;

    private final Map<Integer, List<Integer>> statuses = new TreeMap<>();
    private final Set<Integer> withOutputOnly = new HashSet<>();
    private int nodesStarted;
    private int ranksFailed;
    private int fewestInits = Integer.MAX_VALUE;

    World(LaunchPlan plan) {
        this.plan = plan;
        spec = plan.world();
        nodes = spec.risingNodes();
        for (int index = 0; index < nodes.length; index++) {
            indexes.put(spec.nodes().get(index), index);
        }
        running = new HashMap<>(indexes);
    }

    /** Sends the plan: one message for each set of like nodes, and one for all. */
    void start(int job, Nodes cluster) {
        Map<String, List<Integer>> alike = new LinkedHashMap<>();
        for (int index = 0; index < nodes.length; index++) {
            Encoder setup = new Encoder();
            if (nodes.length > 1) {
                plan.setup(index).write(setup);
            }
            String key = new String(setup.toBytes(), StandardCharsets.ISO_8859_1);
            alike.computeIfAbsent(key, _ -> new ArrayList<>()).add(index);
        }
        for (List<Integer> like : alike.values()) {
            int[] numbers = new int[like.size()];
            Arrays.setAll(numbers, i -> spec.nodes().get(like.get(i)));
            Arrays.sort(numbers);
            cluster.send(numbers, new Command.Setup(job, plan.setup(like.getFirst())));
        }
        cluster.send(nodes, new Command.Start(job, spec));
    }

    /** Tells the nodes that have only one of two running worlds about the other, if they may speak PMIx. */
    void meet(World other, int job, Nodes cluster) {
        if (other != this && spec.pmix().offered() && other.spec.pmix().offered() && other.runningNodes() > 0) {
            introduceTo(other, job, cluster);
            other.introduceTo(this, job, cluster);
        }
    }

    private void introduceTo(World other, int job, Nodes cluster) {
        int[] strangers =
                Arrays.stream(other.nodes).filter(node -> !runsOn(node)).toArray();
        if (strangers.length > 0) {
            cluster.send(strangers, new Command.Introduce(job, spec));
        }
    }

    void startedOnNode() {
        nodesStarted++;
    }

    /** Whether all of its nodes have started their ranks. */
    boolean hasStarted() {
        return nodesStarted == nodes.length;
    }

    boolean runsOn(int node) {
        return running.containsKey(node);
    }

    Optional<String> host(int node) {
        Integer index = indexes.get(node);
        return index == null ? Optional.empty() : Optional.of(spec.hosts().get(index));
    }

    int runningNodes() {
        return running.size();
    }

    /** The node's place in the map, or -1 if the world has ended there. */
    int indexOf(int node) {
        return running.getOrDefault(node, -1);
    }

    List<String> runningHosts() {
        return running.values().stream().sorted().map(spec.hosts()::get).toList();
    }

    /** Only output is left on the node. */
    void exitedOn(int node) {
        if (runsOn(node)) {
            withOutputOnly.add(node);
        }
    }

    boolean hasRanks() {
        return running.size() > withOutputOnly.size();
    }

    void endedOn(int node, List<Integer> ranksStatuses) {
        withOutputOnly.remove(node);
        Integer index = running.remove(node);
        if (index != null) {
            statuses.put(index, ranksStatuses);
        }
    }

    /**
     * Counts a rank's failure, and says whether the world can still succeed. A fault-tolerant one can after a death by a
     * signal, as under Open MPI's launcher, for as long as it has another rank.
     */
    boolean outlives(int status) {
        return ++ranksFailed < spec.map().size() && spec.pmix().tolerant() && status > 128;
    }

    /** Whether the other nodes need to hear of a rank that left after so many initialisations. */
    boolean isNews(int inits) {
        boolean news = inits < fewestInits;
        fewestInits = Math.min(fewestInits, inits);
        return news;
    }

    /**
     * Whether a program that links an MPI library ended well on several ranks without talking to jlaunch, which is what a
     * library that takes each rank for a job of its own looks like.
     */
    boolean ranAsSingletons() {
        return plan.mpi().linked() && hasSilentRank();
    }

    /** Whether one of several ranks ended well without calling {@code MPI_Init}. */
    boolean hasSilentRank() {
        return spec.map().size() > 1 && fewestInits == 0;
    }

    int nodeOf(int rank) {
        return spec.nodes().get(spec.map().nodeOf(rank));
    }

    /** "rank 3 on n1". */
    String describe(int rank) {
        return "rank " + rank + (spec.number() == 0 ? "" : " of spawned world " + spec.number()) + " on "
                + hostOf(rank);
    }

    String hostOf(int rank) {
        return spec.hosts().get(spec.map().nodeOf(rank));
    }

    /** "[n1] 0,3 [n2] 143,143"; a rank that never started or whose node was lost has "-". */
    String exitCodes() {
        StringBuilder text = new StringBuilder();
        statuses.forEach((index, codes) -> text.append(" [" + spec.hosts().get(index) + "] ")
                .append(codes.isEmpty() ? "-" : "")
                .append(String.join(
                        ",",
                        codes.stream()
                                .map(code -> code < 0 ? "-" : code.toString())
                                .toList())));
        return text.toString().strip();
    }
}
