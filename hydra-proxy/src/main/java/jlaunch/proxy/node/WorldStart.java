package jlaunch.proxy.node;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.control.protocol.RankLimits;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.Lane;
import jlaunch.platform.io.Recent;
import jlaunch.platform.linux.Fd;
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
        } catch (RankStarter.Refusal e) {
            job.uplink.abort(spec.number(), e.rank(), e.status(), String.valueOf(e.getMessage()));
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
        } catch (RankStarter.Refusal | LaunchException e) {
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

    private Groundwork groundwork() {
        Recent<Groundwork> recent = job.housekeeping.groundwork;
        Optional<Groundwork> known = recent.find(it -> it.serves(setup));
        if (known.isPresent()) {
            return known.get();
        }
        Groundwork laid =
                new Groundwork(job.node, job.housekeeping.inheritance, world, setup, ranksBefore, pmixVariables);
        if (!setup.series().isEmpty()) {
            recent.add(laid);
        }
        return laid;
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
    private void announce(Groundwork ground, Map<String, String> fresh) {
        List<Event.Notice> notices = notices(ground.limits, ground.placement);
        if (!notices.isEmpty()) {
            job.node.loop().post(unlessEnded(() -> notices.forEach(job::send)));
        }
        if (spec.pmix().offered()) {
            PmixWorld offered = new PmixWorld(
                    spec,
                    ranks,
                    ranksBefore,
                    local -> bound(ground.placement, local),
                    List.of(setup.settings(), fresh),
                    world.attendance(),
                    world);
            job.node.loop().queue(unlessEnded(() -> job.offerPmix(offered)));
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
        JobPaths provider = new JobPaths(job.housekeeping, job.id, spec);
        provider.begin(setup);
        job.housekeeping.begin();
        Groundwork ground = groundwork();
        Map<String, String> fresh = new LinkedHashMap<>(setup.keys());
        provider.addVariables(setup, fresh); // Last, as it waits for them.
        announce(ground, fresh);
        Fd.hideAllFromChildren();
        Map<String, String> own = Map.of();
        for (int local = 0, app = -1; local < ranks.size() && !cancelled; local++) {
            if (app != spec.appOf(ranks.get(local))) {
                app = spec.appOf(ranks.get(local));
                own = ownVariables(ground, app, fresh);
            }
            Spawn spawn = new Spawn(ground.variables(local).with(own).entries());
            spawn.give(0, inputs.get(local) < 0 ? job.housekeeping.devNull() : inputs.get(local));
            ground.placement.apply(local, spawn);
            start(ground.starter(ranks.get(local)), local, spawn);
        }
    }

    /** @param fresh the settings that no other world has */
    private Map<String, String> ownVariables(Groundwork ground, int app, Map<String, String> fresh) {
        Map<String, String> own = ground.changes(spec, app, fresh);
        own.put(Housekeeping.MARK, job.housekeeping.mark(job.id, spec.number()));
        if (pmixVariables != null) {
            pmixVariables.addNames(own, spec.apps().get(app));
        }
        return own;
    }

    private void start(RankStarter starter, int local, Spawn spawn) {
        int rank = ranks.get(local);
        List<String> arguments = spec.apps().get(spec.appOf(rank)).arguments();
        Wiring wiring = new Wiring(spec.streams(), job.heritage);
        IntConsumer started = pid -> {
            if (ended) {
                wiring.discard();
            } else {
                world.started(rank, pid, wiring);
            }
        };
        Consumer<Runnable> toLoop = local < ranks.size() - 1 ? job.node.loop()::post : news -> lastNews = news;
        try {
            job.node.children().start(() -> starter.start(rank, arguments, spawn, wiring), started, toLoop);
        } catch (RuntimeException e) {
            wiring.discard();
            throw e;
        }
    }
}
