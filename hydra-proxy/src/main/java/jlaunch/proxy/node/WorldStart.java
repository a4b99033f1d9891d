package jlaunch.proxy.node;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.control.binding.LocalRanks;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.control.protocol.RankEnvironment;
import jlaunch.control.protocol.RankLimits;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.Lane;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Limit;
import jlaunch.platform.linux.Spawn;
import jlaunch.proxy.pmix.PmixWorld;
import jlaunch.proxy.pmix.RankVariables;
import jlaunch.proxy.rank.Placement;
import jlaunch.proxy.rank.RankStarter;
import jlaunch.proxy.rank.Wiring;
import org.jspecify.annotations.Nullable;

/**
 * Starts a world's ranks on this node, off the loop and in one go: it prepares what they share, checks all that can be
 * checked, has the loop announce the world, and spawns them.
 */
final class WorldStart {
    private static final int SPARE_DESCRIPTORS = 32;
    /** For more, one copy of all the variables costs less than encoding the settings for each. */
    private static final int FEW_RANKS = 3;

    /** How long a cancelled start is waited for. One that takes longer hangs on a file server. */
    private static final int CANCEL_MILLIS = 1000;

    private final NodeJob job;
    private final NodeWorld world;
    private final WorldSpec spec;
    private final List<Integer> ranks;
    private final NodeSetup setup;
    private final int ranksBefore;
    private final int lentStdin;
    private final Deadline patience;
    /** The descriptors that the ranks get as stdin, to be closed once they have. */
    private final List<Integer> stdins = new ArrayList<>();
    /** The ranks that have a pipe for it, which nobody else closes if they never start. */
    private final List<Integer> fed = new ArrayList<>();

    private @Nullable RankVariables pmixVariables;

    /** That of the last rank's start goes to the loop with the result, which saves the loop a turn. */
    private Runnable lastNews = () -> {};

    private volatile boolean cancelled;
    private boolean ended;

    /** What the ranks share. There is a starter and an environment for each app. */
    private record Prepared(
            Map<Integer, RankStarter> starters,
            Map<Integer, Environment> environments,
            Map<String, String> settings,
            Placement placement,
            List<Event.Notice> notices) {}

    /** What one rank gets for itself. */
    private record Order(int local, Map<String, String> variables, int stdin) {}

    /** A rank that cannot be started. */
    private static final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final int rank;
        final int status;

        Refused(int rank, RankStarter.Refusal why) {
            super(why.getMessage(), why);
            this.rank = rank;
            status = why.status();
        }
    }

    WorldStart(NodeJob job, NodeWorld world, NodeSetup setup, int ranksBefore, int lentStdin) {
        this.job = job;
        this.world = world;
        this.setup = setup;
        this.ranksBefore = ranksBefore;
        this.lentStdin = lentStdin;
        spec = world.spec();
        ranks = world.localRanks();
        patience = new Deadline(job.node.loop());
        if (lentStdin >= 0) {
            stdins.add(lentStdin);
        }
    }

    void run() {
        step(() -> {
            if (spec.pmix().offered()) {
                pmixVariables = job.housekeeping.pmix.prepareFor(spec);
            }
            List<Integer> inputs = ranks.stream().map(this::stdinOf).toList();
            new Lane(job.node.loop()).submit(() -> {
                Runnable result = attempt(inputs);
                return () -> {
                    lastNews.run();
                    step(result);
                };
            });
        });
    }

    /** Starts no more ranks. */
    void cancel() {
        if (!cancelled) {
            cancelled = true;
            patience.set(CANCEL_MILLIS, this::end);
        }
    }

    /** Takes a step on the loop. A failure ends the job, in the name of the rank that it concerns. */
    private void step(Runnable action) {
        try {
            if (!cancelled) {
                action.run();
                return;
            }
        } catch (Refused e) {
            job.uplink.abort(spec.number(), e.rank, e.status, String.valueOf(e.getMessage()));
        } catch (LaunchException e) {
            job.uplink.failNode(e);
        }
        finish();
    }

    /** Starts the ranks, off the loop, and returns the step that follows from that or from its failure. */
    private Runnable attempt(List<Integer> inputs) {
        try {
            startAll(inputs);
            return () -> {
                job.send(new Event.Started(job.id, spec.number()));
                finish();
            };
        } catch (Refused | LaunchException e) {
            return () -> {
                throw e;
            };
        }
    }

    private void finish() {
        stdins.forEach(Fd::close);
        for (int rank : fed) {
            if (world.pid(rank) == 0) {
                job.stdin.close(rank);
            }
        }
        end();
    }

    private void end() {
        if (!ended) {
            ended = true;
            patience.clear();
            world.startEnded();
        }
    }

    private Prepared prepare() {
        JobPaths paths = new JobPaths(job.housekeeping, job.id, spec);
        paths.begin(setup);
        job.housekeeping.begin();
        long needed = (long) ranks.size() * Wiring.DESCRIPTORS + SPARE_DESCRIPTORS;
        if (needed > Limit.NOFILE.soft()) {
            throw LaunchException.input(ranks.size() + " ranks need " + needed + " open files, but the hard limit is "
                    + Limit.NOFILE.soft() + " (ulimit -Hn)");
        }
        RankLimits limits =
                job.housekeeping.inheritance.of(spec, spec.apps().getFirst()).limits();
        Map<Integer, RankStarter> starters = new LinkedHashMap<>();
        for (int rank : ranks) {
            try {
                starters.computeIfAbsent(
                        spec.appOf(rank),
                        app -> new RankStarter(spec.apps().get(app), spec.caller(), limits.changes()));
            } catch (RankStarter.Refusal e) {
                throw new Refused(rank, e);
            }
        }
        Map<Integer, Environment> environments = environments(starters.keySet(), setup.settings());
        LocalRanks local = new LocalRanks(ranksBefore, ranks, spec.map().size(), List.copyOf(environments.values()));
        Placement placement = new Placement(job.node.machine(), spec, setup, local);
        Map<String, String> settings = paths.settings(setup); // Last, as it waits for them.
        if (!setup.paths().isEmpty()) {
            environments = environments(starters.keySet(), settings);
        }
        if (ranks.size() > FEW_RANKS) {
            environments.replaceAll((_, variables) -> Environment.of(variables.asMap()));
        }
        return new Prepared(starters, environments, settings, placement, notices(limits, placement));
    }

    private Map<Integer, Environment> environments(Set<Integer> apps, Map<String, String> settings) {
        Map<Integer, Environment> environments = new LinkedHashMap<>();
        for (int index : apps) {
            App app = spec.apps().get(index);
            Environment inherited = job.housekeeping.inheritance.of(spec, app).variables();
            environments.put(index, RankEnvironment.complete(inherited, app, settings));
        }
        return environments;
    }

    private List<Event.Notice> notices(RankLimits limits, Placement placement) {
        List<Event.Notice> notices = new ArrayList<>();
        if (!limits.shortfalls().isEmpty()) {
            String text = "the hard limits are below your soft limits: " + String.join("; ", limits.shortfalls());
            notices.add(new Event.Notice(job.id, text, Event.Notice.Kind.WARNING));
        }
        for (int local = 0; local < ranks.size() && spec.binding().report(); local++) {
            String rank = "rank " + spec.label(ranks.get(local)) + " on " + job.node.host();
            notices.add(new Event.Notice(job.id, rank + ": " + placement.describe(local), Event.Notice.Kind.REPORT));
        }
        return notices;
    }

    /** From off the loop. The loop knows a world before it serves one of its ranks, so it need not wake for this. */
    private void announce(Prepared prepared) {
        if (!prepared.notices.isEmpty()) {
            job.node.loop().post(unlessEnded(() -> prepared.notices.forEach(job::send)));
        }
        if (spec.pmix().offered()) {
            job.node
                    .loop()
                    .queue(unlessEnded(() -> job.offerPmix(new PmixWorld(
                            spec,
                            ranks,
                            ranksBefore,
                            local -> bound(prepared.placement, local),
                            prepared.settings,
                            world.attendance(),
                            world))));
        }
    }

    private Runnable unlessEnded(Runnable action) {
        return () -> {
            if (!ended) {
                action.run();
            }
        };
    }

    private static Optional<PmixWorld.Bound> bound(Placement placement, int local) {
        String locality = placement.locality(local);
        return locality.isEmpty()
                ? Optional.empty()
                : Optional.of(new PmixWorld.Bound(placement.cpuList(local), locality));
    }

    /** -1 for none. */
    private int stdinOf(int rank) {
        int target = spec.streams().stdinRank();
        boolean reads = target == rank || target == WorldSpec.Streams.ALL_RANKS;
        if (reads && !spec.streams().stdinLent()) {
            fed.add(rank);
            stdins.add(job.stdin.open(rank));
            return stdins.getLast();
        }
        return reads ? lentStdin : -1;
    }

    private void startAll(List<Integer> inputs) {
        Prepared prepared = prepare();
        announce(prepared);
        Fd.hideAllFromChildren();
        for (int local = 0; local < ranks.size() && !cancelled; local++) {
            Map<String, String> own = identity(ranks.get(local), local);
            prepared.placement.addVariables(local, own);
            int stdin = inputs.get(local);
            spawn(prepared, new Order(local, own, stdin < 0 ? job.housekeeping.devNull() : stdin));
        }
    }

    private void spawn(Prepared prepared, Order order) {
        int rank = ranks.get(order.local);
        RankStarter starter = Objects.requireNonNull(prepared.starters.get(spec.appOf(rank)));
        Wiring wiring = new Wiring(spec.streams(), job.heritage);
        Environment shared = Objects.requireNonNull(prepared.environments.get(spec.appOf(rank)));
        Spawn spawn = new Spawn(shared.with(order.variables).entries());
        spawn.give(0, order.stdin);
        prepared.placement.apply(order.local, spawn);
        IntConsumer started = pid -> {
            if (ended) {
                wiring.discard();
            } else {
                world.started(rank, pid, wiring);
            }
        };
        Consumer<Runnable> toLoop = order.local < ranks.size() - 1 ? job.node.loop()::post : news -> lastNews = news;
        try {
            job.node.children().start(() -> starter.start(spawn, wiring), started, toLoop);
        } catch (RuntimeException e) {
            wiring.discard();
            throw e instanceof RankStarter.Refusal refusal ? new Refused(rank, refusal) : e;
        }
    }

    private Map<String, String> identity(int rank, int local) {
        Map<String, String> own = new HashMap<>();
        own.put("PMI_RANK", Integer.toString(rank));
        own.put("PMI_SIZE", Integer.toString(spec.map().size()));
        own.put("PMI_FD", Integer.toString(Wiring.PMI_FD));
        own.put("PMI_HOSTNAME", setup.settings().getOrDefault("PMI_HOSTNAME", job.node.host()));
        own.put("MPI_LOCALRANKID", Integer.toString(local));
        own.put("MPI_LOCALNRANKS", Integer.toString(ranks.size()));
        own.put(Housekeeping.MARK, job.housekeeping.mark(job.id, spec.number()));
        if (pmixVariables != null) {
            pmixVariables.addTo(own, rank, local, ranks.size());
        }
        if (spec.parent().isPresent()) {
            own.put("PMI_SPAWNED", "1");
        }
        return own;
    }
}
