package jlaunch.core.supervisor;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import jlaunch.control.fleet.Nodes;
import jlaunch.control.protocol.Command;

/** A job's worlds by number, and the nodes that they still run on. */
final class Worlds {
    private final Nodes cluster;
    private final List<World> all = new ArrayList<>();
    private int runningParts;

    Worlds(Nodes cluster) {
        this.cluster = cluster;
    }

    void add(World world) {
        all.add(world);
        runningParts += world.nodes.length;
    }

    World get(int number) {
        return all.get(number);
    }

    int count() {
        return all.size();
    }

    List<World> all() {
        return List.copyOf(all);
    }

    Optional<World> named(String name) {
        return all.stream().filter(world -> world.spec.name().equals(name)).findFirst();
    }

    void endedOn(int node, World world, List<Integer> statuses) {
        world.endedOn(node, statuses);
        runningParts--;
    }

    /** Whether any rank may still be alive. */
    boolean haveRanks() {
        for (int number = all.size() - 1; number >= 0 && anyRunning(); number--) {
            if (all.get(number).hasRanks()) {
                return true;
            }
        }
        return false;
    }

    /** Whether any node has yet to report a world's end. */
    boolean anyRunning() {
        return runningParts > 0;
    }

    boolean runOn(int node) {
        for (World world : all) {
            if (world.runsOn(node)) {
                return true;
            }
        }
        return false;
    }

    /** The name of a node that the job has been given. */
    String host(int node) {
        for (World world : all) {
            Optional<String> host = world.host(node);
            if (host.isPresent()) {
                return host.get();
            }
        }
        throw new IllegalArgumentException("node " + node + " is not the job's");
    }

    List<String> runningHosts() {
        return all.stream()
                .flatMap(world -> world.runningHosts().stream())
                .distinct()
                .toList();
    }

    /** The sizes of the worlds that have not ended, added up. */
    int liveRanks() {
        return all.stream()
                .mapToInt(world -> world.runningNodes() > 0 ? world.spec.map().size() : 0)
                .sum();
    }

    /** Sends a command once to each node of any world. */
    void send(Command.ForJob command) {
        if (all.size() == 1) {
            cluster.send(all.getFirst().nodes, command);
        } else if (!all.isEmpty()) {
            cluster.send(
                    all.stream()
                            .flatMapToInt(world -> Arrays.stream(world.nodes))
                            .sorted()
                            .distinct()
                            .toArray(),
                    command);
        }
    }
}
