package jlaunch.proxy.node;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.ByteText;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.control.protocol.RankEnvironment;
import jlaunch.control.protocol.RankLimits;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Limit;
import jlaunch.platform.linux.Self;
import jlaunch.platform.linux.Spawn;
import jlaunch.proxy.rank.Placement;
import jlaunch.proxy.rank.RankStarter;
import jlaunch.proxy.rank.Wiring;

/** Starts a world's ranks on this node: works out what each gets, checks all that can be checked, and then spawns. */
final class WorldStart {
    private static final int SPARE_DESCRIPTORS = 32;

    private final NodeJob job;
    private final NodeWorld world;
    private final WorldSpec spec;
    private final List<Integer> ranks;
    private final NodeSetup setup;
    private final int ranksBefore;
    private final int lentStdin;
    private int next;
    private int blamed;

    WorldStart(NodeJob job, NodeWorld world, NodeSetup setup, int ranksBefore, int lentStdin) {
        this.job = job;
        this.world = world;
        this.setup = setup;
        this.ranksBefore = ranksBefore;
        this.lentStdin = lentStdin;
        spec = world.spec();
        ranks = world.localRanks();
    }

    /** A failure ends the job, in the name of the rank that it concerns. */
    void run() {
        try {
            startAll();
            job.send(new Event.Started(job.id, spec.number()));
        } catch (RankStarter.Refusal e) {
            job.uplink.abort(spec.number(), blamed, e.status(), String.valueOf(e.getMessage()));
        } catch (LaunchException e) {
            job.uplink.failNode(e);
        }
    }

    private void startAll() {
        long needed = (long) ranks.size() * Wiring.DESCRIPTORS + SPARE_DESCRIPTORS;
        if (needed > Limit.NOFILE.soft()) {
            throw LaunchException.input(ranks.size() + " ranks need " + needed + " open files, but the hard limit is "
                    + Limit.NOFILE.soft() + " (ulimit -Hn)");
        }
        RankLimits limits = RankLimits.of(spec.caller());
        if (!limits.shortfalls().isEmpty()) {
            job.uplink.notice(
                    Event.Notice.Kind.WARNING,
                    "the hard limits are below your soft limits: " + String.join("; ", limits.shortfalls()));
        }
        Map<String, String> settings = settings();
        if (spec.pmix().offered()) {
            job.housekeeping.pmix.prepareFor(spec);
        }
        RankEnvironment layers = new RankEnvironment(
                spec, job.node.environment(), Self.hostName(), job.node.inLauncher(), Spawn::exists);
        Map<Integer, RankStarter> starters = new LinkedHashMap<>();
        List<Map<String, String>> shared = new ArrayList<>();
        for (int rank : ranks) {
            blamed = rank;
            starters.computeIfAbsent(spec.appOf(rank), app -> {
                shared.add(layers.of(spec.apps().get(app), settings));
                return new RankStarter(spec.apps().get(app), spec.caller(), limits.changes(), shared.getLast());
            });
        }
        Placement placement = new Placement(
                job.node.machine(),
                spec.binding(),
                setup,
                Environment.of(shared.getFirst()),
                ranksBefore,
                ranks.size());
        if (spec.pmix().offered()) {
            job.offerPmix(spec, ranks, ranksBefore, placement::locality, world.attendance());
        }
        Fd.hideAllFromChildren();
        starters.forEach((app, starter) -> starter.inPlace(() -> {
            for (; next < ranks.size() && spec.appOf(ranks.get(next)) == app; next++) {
                startRank(starter, placement, next);
            }
        }));
    }

    private Map<String, String> settings() {
        String directory = job.housekeeping.scratch.files(job.id);
        setup.files().forEach((name, content) -> {
            job.housekeeping.scratch.make(directory);
            int fd = Fd.open(directory + "/" + name, Fd.O_WRONLY | Fd.O_CREAT | Fd.O_TRUNC);
            byte[] bytes = ByteText.encode(content);
            int result = fd < 0 ? fd : Fd.writeFully(fd, bytes, 0, bytes.length);
            Fd.close(fd);
            if (result < 0) {
                throw LaunchException.system("cannot write " + directory + "/" + name + ": " + Errno.text(-result));
            }
        });
        Map<String, String> settings = new LinkedHashMap<>(setup.settings());
        settings.replaceAll((_, value) -> value.replace(NodeSetup.PRIVATE_DIRECTORY, directory)
                .replace(NodeSetup.SHARED_MEMORY, job.housekeeping.scratch.memory(job.id)));
        String topology = settings.getOrDefault("HWLOC_XMLFILE", "");
        if (topology.startsWith(NodeSetup.TOPOLOGY_BY)) {
            job.node
                    .machine()
                    .topologyFile()
                    .path(topology.substring(NodeSetup.TOPOLOGY_BY.length()))
                    .ifPresentOrElse(
                            path -> settings.put("HWLOC_XMLFILE", path), () -> settings.remove("HWLOC_XMLFILE"));
        }
        return settings;
    }

    private void startRank(RankStarter starter, Placement placement, int local) {
        int rank = ranks.get(local);
        blamed = rank;
        Map<String, String> own = identity(rank, local);
        placement.addVariables(local, own);
        if (spec.binding().report()) {
            job.uplink.notice(
                    Event.Notice.Kind.REPORT,
                    "rank " + spec.label(rank) + " on " + job.node.host() + ": " + placement.describe(local));
        }
        int target = spec.streams().stdinRank();
        boolean reads = target == rank || target == WorldSpec.Streams.ALL_RANKS;
        int piped = reads && !spec.streams().stdinLent() ? job.stdin.open(rank) : -1;
        int stdin = piped >= 0 ? piped : reads && lentStdin >= 0 ? lentStdin : job.housekeeping.devNull;
        try (Wiring wiring = new Wiring(spec.streams())) {
            world.started(rank, placement.applying(local, () -> starter.start(own, stdin, wiring)), wiring);
        } catch (RuntimeException e) {
            job.stdin.close(rank);
            throw e;
        } finally {
            if (piped >= 0) {
                Fd.close(piped);
            }
        }
    }

    private Map<String, String> identity(int rank, int local) {
        Map<String, String> own = new HashMap<>();
        own.put("PMI_RANK", Integer.toString(rank));
        own.put("PMI_SIZE", Integer.toString(spec.map().size()));
        own.put("PMI_FD", Integer.toString(Wiring.PMI_FD));
        own.put("MPI_LOCALRANKID", Integer.toString(local));
        own.put("MPI_LOCALNRANKS", Integer.toString(ranks.size()));
        own.put(Housekeeping.MARK, job.housekeeping.mark(job.id, spec.number()));
        if (spec.pmix().offered()) {
            job.housekeeping.pmix.addVariables(spec, rank, local, ranks.size(), own);
        }
        if (spec.parent().isPresent()) {
            own.put("PMI_SPAWNED", "1");
        }
        return own;
    }
}
