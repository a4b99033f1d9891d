package jlaunch.proxy.node;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.control.binding.LocalRanks;
import jlaunch.control.binding.Reservation;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.control.protocol.RankEnvironment;
import jlaunch.control.protocol.RankLimits;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.linux.Limit;
import jlaunch.proxy.pmix.RankVariables;
import jlaunch.proxy.rank.Inheritance;
import jlaunch.proxy.rank.Placement;
import jlaunch.proxy.rank.RankStarter;
import jlaunch.proxy.rank.Wiring;
import org.jspecify.annotations.Nullable;

/**
 * What a world's ranks on this node are started from: their programs, limits, CPUs, and all but a few of their variables.
 * The next worlds of its {@linkplain NodeSetup#series series} on the same slots are started from it too. Making it blocks,
 * and checks all that can be checked.
 */
final class Groundwork {
    private static final int SPARE_DESCRIPTORS = 32;

    final RankLimits limits;
    final Placement placement;

    private final String host;
    private final WorldSpec spec;
    private final NodeSetup setup;
    private final List<Integer> ranks;
    private final Map<Integer, Program> programs = new LinkedHashMap<>();
    private final Map<Integer, Environment> byLocalRank = new ConcurrentHashMap<>();

    private record Program(RankStarter starter, Environment variables) {}

    /** @throws RankStarter.Refusal for the first rank that cannot be started */
    Groundwork(Node node, Inheritance inheritance, NodeWorld world, NodeSetup setup, int ranksBefore) {
        this.setup = setup;
        host = node.host();
        spec = world.spec();
        ranks = world.localRanks();
        long needed = (long) ranks.size() * Wiring.DESCRIPTORS + SPARE_DESCRIPTORS;
        if (needed > Limit.NOFILE.soft()) {
            throw LaunchException.input(ranks.size() + " ranks need " + needed + " open files, but the hard limit is "
                    + Limit.NOFILE.soft() + " (ulimit -Hn)");
        }
        limits = inheritance.of(spec, spec.apps().getFirst()).limits();
        List<Environment> environments = new ArrayList<>();
        for (int rank : ranks) {
            if (!programs.containsKey(spec.appOf(rank))) {
                App app = spec.apps().get(spec.appOf(rank));
                RankStarter starter = new RankStarter(rank, app, spec.caller(), limits.changes());
                environments.add(
                        RankEnvironment.complete(inheritance.of(spec, app).variables(), app, setup.settings()));
                programs.put(spec.appOf(rank), new Program(starter, environments.getLast()));
            }
        }
        LocalRanks local = new LocalRanks(ranksBefore, ranks, spec.map().size(), environments);
        placement = new Placement(node.machine(), spec, setup, local);
    }

    boolean serves(NodeSetup other) {
        Reservation ours = setup.share().reservation();
        Reservation theirs = other.share().reservation();
        return setup.series().equals(other.series())
                && Arrays.equals(ours.slots(), theirs.slots())
                && Arrays.equals(ours.gpus(), theirs.gpus());
    }

    RankStarter starter(int rank) {
        return program(rank).starter;
    }

    /** The variables that a rank has in every world of the series. */
    Environment variables(int local, @Nullable RankVariables pmix) {
        Environment known = byLocalRank.get(local);
        if (known == null) {
            known = program(ranks.get(local)).variables.with(identity(local, pmix));
            if (!setup.series().isEmpty()) {
                byLocalRank.put(local, known);
            }
        }
        return known;
    }

    /** Those of a rank's own variables whose values are others in this world of the series, as a task's number is. */
    Map<String, String> changes(WorldSpec world, int rank) {
        Map<String, String> first = spec.apps().get(spec.appOf(rank)).variables();
        Map<String, String> changed = new LinkedHashMap<>();
        for (Map.Entry<String, String> variable :
                world.apps().get(world.appOf(rank)).variables().entrySet()) {
            if (!variable.getValue().equals(first.get(variable.getKey()))) {
                changed.put(variable.getKey(), variable.getValue());
            }
        }
        return changed;
    }

    private Program program(int rank) {
        return Objects.requireNonNull(programs.get(spec.appOf(rank)));
    }

    private Map<String, String> identity(int local, @Nullable RankVariables pmix) {
        int rank = ranks.get(local);
        Map<String, String> own = new HashMap<>();
        own.put("PMI_RANK", Integer.toString(rank));
        own.put("PMI_SIZE", Integer.toString(spec.map().size()));
        own.put("PMI_FD", Integer.toString(Wiring.PMI_FD));
        own.put("PMI_HOSTNAME", setup.settings().getOrDefault("PMI_HOSTNAME", host));
        own.put("MPI_LOCALRANKID", Integer.toString(local));
        own.put("MPI_LOCALNRANKS", Integer.toString(ranks.size()));
        if (pmix != null) {
            pmix.addPlace(own, rank, local, ranks.size());
        }
        if (spec.parent().isPresent()) {
            own.put("PMI_SPAWNED", "1");
        }
        placement.addVariables(local, own);
        return own;
    }
}
