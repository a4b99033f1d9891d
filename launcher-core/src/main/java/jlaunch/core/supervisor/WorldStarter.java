package jlaunch.core.supervisor;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.core.cluster.Cluster;
import jlaunch.core.cluster.Grant;
import jlaunch.core.plan.LaunchPlan;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.plan.Look;
import jlaunch.core.plan.Planner;
import jlaunch.platform.linux.Fd;
import org.jspecify.annotations.Nullable;

/** Starts a job's first world and those that it spawns: has the cluster place each, plans it, and sends the plan. */
final class WorldStarter {
    private static final int NO_STDIN = -1;

    private final Job job;
    private final Cluster cluster;
    private final Planner planner = new Planner();
    private final List<Start> underWay = new ArrayList<>();

    /** Whether a world's files are being opened. The next waits for that, so that worlds start in the order of their numbers. */
    private boolean opening;

    WorldStarter(Job job) {
        this.job = job;
        cluster = job.session.cluster();
    }

    /** Whether a world has been asked for, and neither started nor refused. */
    boolean isBusy() {
        return !underWay.isEmpty();
    }

    void startFirst(Gate gate) {
        new Start(job.request, Optional.empty(), gate, _ -> {}).place();
    }

    /** A world that has been given this node, and has not been sent there yet, will never hear from it. */
    void lost(int node, String message) {
        for (Start start : List.copyOf(underWay)) {
            if (start.grant != null && start.grant.members().stream().anyMatch(member -> member.number() == node)) {
                start.refused(LaunchException.system(message));
            }
        }
    }

    void spawn(Call.Spawn call, Consumer<Call.Result> answer) {
        World world = job.worlds.get(call.world());
        App app = world.spec.apps().get(world.spec.appOf(call.rank()));
        int ranksSoFar = Math.max(1, job.worlds.liveRanks());
        Consumer<World> started = child -> answer.accept(new Call.Result(true, ByteText.encode(child.spec.name())));
        // It may name a host file. Should the parent end meanwhile, nobody is left who wants the child.
        job.session
                .loop()
                .offload(
                        () -> Spawning.request(job.request, app, call, ranksSoFar),
                        request -> {
                            if (job.takesWorlds()) {
                                new Start(request, Optional.of(call), (_, start) -> start.accept(NO_STDIN), started)
                                        .place();
                            }
                        },
                        error -> refuse(Optional.of(call), error));
    }

    private void refuse(Optional<Call.Spawn> spawn, LaunchException error) {
        String blame = spawn.map(call -> job.worlds.get(call.world()).describe(call.rank()) + " cannot spawn: ")
                .orElse("");
        job.fail(Cause.of(error), error.category().exitStatus(), blame + error.reason());
    }

    /** One world on its way from a request to the nodes. */
    private final class Start {
        private final LaunchRequest request;
        private final Optional<Call.Spawn> spawn;
        private final Gate gate;
        private final long askedNanos = job.session.loop().nanoTime();
        private final Consumer<World> started;
        private @Nullable Grant grant;
        private @Nullable Look look;
        private int stdin = NO_STDIN;
        private boolean admitted;

        Start(LaunchRequest request, Optional<Call.Spawn> spawn, Gate gate, Consumer<World> started) {
            this.request = request;
            this.spawn = spawn;
            this.gate = gate;
            this.started = started;
        }

        /** A launch of its own has its program looked at while its proxies start. */
        void place() {
            underWay.add(this);
            cluster.place(job.id, request.map(), this::granted, this::refused);
            if (!job.session.shared()) {
                detect();
            }
        }

        private void granted(Grant given) {
            grant = given;
            if (isWanted()) {
                gate.admit(given, this::admitted);
            }
        }

        /** One of many may have waited for hours, and its program may have been built meanwhile. */
        private void admitted(int input) {
            stdin = input;
            admitted = true;
            if (job.session.shared() && isWanted()) {
                detect();
            } else {
                proceed();
            }
        }

        private void detect() {
            job.session.programs().detect(request, askedNanos, this::detected, this::refused);
        }

        private void detected(Look found) {
            look = found;
            proceed();
        }

        private void proceed() {
            if (!admitted || look == null || opening || !isWanted()) {
                return;
            }
            try {
                LaunchPlan plan = plan(Objects.requireNonNull(grant));
                if (spawn.isEmpty()) {
                    job.planned();
                }
                opening = true;
                job.output.add(plan.world(), () -> opened(plan), this::refused);
            } catch (LaunchException e) {
                refused(e);
            }
        }

        private void opened(LaunchPlan plan) {
            if (isWanted()) {
                started.accept(start(plan));
                opening = false;
                settle();
                List.copyOf(underWay).forEach(Start::proceed);
            }
        }

        /** Gives the start up if the job takes no more worlds. */
        private boolean isWanted() {
            if (!job.takesWorlds()) {
                settle();
            }
            return underWay.contains(this);
        }

        private void refused(LaunchException error) {
            if (underWay.contains(this)) {
                refuse(spawn, error);
                settle();
            }
        }

        private void settle() {
            underWay.remove(this);
            job.checkEnd();
        }

        private LaunchPlan plan(Grant grant) {
            // A rank has a session of its own, where the kernel would let it read a terminal even from the background.
            boolean lendable = request.stdinRank() >= 0 && !Fd.isBackgroundTerminal(stdin);
            return planner.plan(
                    request,
                    Objects.requireNonNull(look),
                    grant,
                    job.worlds.count(),
                    spawn.map(call -> new Planner.Origin(
                            new WorldSpec.Parent(
                                    job.worlds.get(call.world()).spec.name(), call.rank()),
                            call.preset())),
                    new Planner.Wiring(lendable, job.output.isMerged(), job.session.shared()));
        }

        private World start(LaunchPlan plan) {
            job.commentary.planned(plan);
            World world = new World(plan);
            job.worlds.add(world);
            if (world.spec.streams().stdinLent()) {
                cluster.lendStdin(job.id, stdin);
            }
            job.meter.starting(world);
            world.start(job.id, cluster);
            job.worlds.all().forEach(other -> world.meet(other, job.id, cluster));
            if (spawn.isEmpty()) {
                job.started(world, stdin);
            }
            return world;
        }
    }
}
