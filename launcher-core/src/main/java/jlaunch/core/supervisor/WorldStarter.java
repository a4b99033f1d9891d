package jlaunch.core.supervisor;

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
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.plan.LaunchPlan;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.plan.Planner;
import jlaunch.platform.linux.Fd;
import org.jspecify.annotations.Nullable;

/** Starts a job's first world and those that it spawns: has the cluster place each, plans it, and sends the plan. */
final class WorldStarter {
    private final Job job;
    private final Cluster cluster;
    private final int stdin;
    private final Planner planner = new Planner();
    private int underWay;

    WorldStarter(Job job) {
        this.job = job;
        cluster = job.session.cluster();
        stdin = job.session.console().streams().in();
    }

    /** Whether a world has been asked for, and neither started nor refused. */
    boolean isBusy() {
        return underWay > 0;
    }

    void startFirst() {
        new Start(job.request, Optional.empty(), _ -> {}).place();
    }

    void spawn(Call.Spawn call, Consumer<Call.Result> answer) {
        World world = job.worlds.get(call.world());
        App app = world.spec.apps().get(world.spec.appOf(call.rank()));
        try {
            new Start(
                            Spawning.request(job.request, app, call, Math.max(1, job.worlds.liveRanks())),
                            Optional.of(call),
                            child -> answer.accept(new Call.Result(true, ByteText.encode(child.spec.name()))))
                    .place();
        } catch (LaunchException e) {
            refuse(Optional.of(call), e);
        }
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
        private final Consumer<World> started;
        private @Nullable MpiLibrary mpi;

        Start(LaunchRequest request, Optional<Call.Spawn> spawn, Consumer<World> started) {
            this.request = request;
            this.spawn = spawn;
            this.started = started;
        }

        /** Placing comes first, so that proxies start while the program is looked at. */
        void place() {
            underWay++;
            cluster.place(job.id, request.map(), this::granted, this::refused);
            mpi = Planner.detect(request);
        }

        private void granted(Grant grant) {
            try {
                if (job.takesWorlds()) {
                    started.accept(start(plan(grant)));
                }
                settle();
            } catch (LaunchException e) {
                refused(e);
            }
        }

        private void refused(LaunchException error) {
            refuse(spawn, error);
            settle();
        }

        private void settle() {
            underWay--;
            job.checkEnd();
        }

        private LaunchPlan plan(Grant grant) {
            // A rank has a session of its own, where the kernel would let it read a terminal even from the background.
            boolean lendable = request.stdinRank() >= 0 && !Fd.isBackgroundTerminal(stdin);
            return planner.plan(
                    request,
                    Objects.requireNonNull(mpi),
                    grant,
                    job.worlds.count(),
                    spawn.map(call -> new Planner.Origin(
                            new WorldSpec.Parent(
                                    job.worlds.get(call.world()).spec.name(), call.rank()),
                            call.preset())),
                    new Planner.Wiring(lendable, job.output.isMerged(), job.session.shared()));
        }

        private World start(LaunchPlan plan) {
            job.output.add(plan.world());
            job.commentary.planned(plan);
            World world = new World(plan);
            job.worlds.add(world);
            if (world.spec.streams().stdinLent()) {
                cluster.lendStdin(job.id, stdin);
            }
            world.start(job.id, cluster);
            job.worlds.all().forEach(other -> world.meet(other, job.id, cluster));
            if (spawn.isEmpty()) {
                job.started(world);
            }
            return world;
        }
    }
}
