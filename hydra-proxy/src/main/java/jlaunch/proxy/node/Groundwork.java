package jlaunch.proxy.node;

import java.util.ArrayList;
import java.util.Arrays;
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

    private final @Nullable RankVariables pmix;
    private final WorldSpec spec;
    private final NodeSetup setup;
    private final List<Integer> ranks;
    private final Map<Integer, Program> programs = new LinkedHashMap<>();
    private final Map<Integer, Environment> byLocalRank = new ConcurrentHashMap<>();

    private record Program(RankStarter starter, Environment variables) {}

    /** @throws RankStarter.Refusal for the first rank that cannot be started */
    Groundwork(
            Node node,
            Inheritance inheritance,
            NodeWorld world,
            NodeSetup setup,
            int ranksBefore,
            @Nullable RankVariables pmix) {
        this.setup = setup;
        this.pmix = pmix;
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
                programs.put(
                        spec.appOf(rank),
                        new Program(starter, environments.getLast().with(shared(node.host()))));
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
    Environment variables(int local) {
        Environment known = byLocalRank.get(local);
        if (known == null) {
            known = program(ranks.get(local)).variables.with(identity(local));
            if (!setup.series().isEmpty()) {
                byLocalRank.put(local, known);
            }
        }
        return known;
    }

    /**
     * The variables of an app that only this world of the series has: the {@code settings}, and those of its own whose values
     * have changed, as a task's number does.
     */
    Map<String, String> changes(WorldSpec world, int app, Map<String, String> settings) {
        Map<String, String> first = spec.apps().get(app).variables();
        Map<String, String> changed = new LinkedHashMap<>();
        for (Map.Entry<String, String> variable :
                world.apps().get(app).variables().entrySet()) {
            if (!variable.getValue().equals(first.get(variable.getKey()))) {
                changed.put(variable.getKey(), variable.getValue());
            }
        }
        RankEnvironment.fill(Objects.requireNonNull(programs.get(app)).variables, settings, changed);
        return changed;
    }

    private Program program(int rank) {
        return Objects.requireNonNull(programs.get(spec.appOf(rank)));
    }

    private Map<String, String> shared(String host) {
        Map<String, String> all = new LinkedHashMap<>();
        all.put("PMI_SIZE", Integer.toString(spec.map().size()));
        all.put("PMI_FD", Integer.toString(Wiring.PMI_FD));
        all.put("PMI_HOSTNAME", setup.settings().getOrDefault("PMI_HOSTNAME", host));
        all.put("MPI_LOCALNRANKS", Integer.toString(ranks.size()));
        if (pmix != null) {
            pmix.addShared(all, ranks.size());
        }
        if (spec.parent().isPresent()) {
            all.put("PMI_SPAWNED", "1");
        }
        return all;
    }

    private Map<String, String> identity(int local) {
        Map<String, String> own = new LinkedHashMap<>();
        own.put("PMI_RANK", Integer.toString(ranks.get(local)));
        own.put("MPI_LOCALRANKID", Integer.toString(local));
        if (pmix != null) {
            pmix.addPlace(own, ranks.get(local), local);
        }
        placement.addVariables(local, own);
        return own;
    }
}
