package jlaunch.core.simulation;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.core.cli.Typed;
import jlaunch.core.cluster.OwnCluster;
import jlaunch.core.mode.Frontend;
import jlaunch.core.mode.Mode;
import jlaunch.core.mode.SingleLaunch;
import jlaunch.core.plan.KnownPrograms;
import jlaunch.core.simulation.Scenario.Fault;
import jlaunch.core.simulation.Scenario.Feature;
import jlaunch.core.tasks.SimulatedSweep;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Invocation;
import jlaunch.platform.io.StandardStreams;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Signals;

/**
 * One run of the real launcher through a seed's {@link Scenario}, with that seed's delays. Whatever is still going on at the
 * end of the wall time gets SIGTERM, as in a batch job.
 */
final class Schedule implements Mode {
    static final int WALL_TIME_MILLIS = 600_000;

    /** Something other than a rank's failure that gives a launch a status, and when it happened. */
    record Cause(int status, long at) {}

    final Scenario scenario;
    final SimulatedKernel kernel;
    final SimulatedCluster nodes;
    final Reader out = new Reader();
    final Reader err;
    final Map<String, Reader> files = new LinkedHashMap<>();
    final List<Cause> causes = new ArrayList<>();

    /** The ranks that were alive, on nodes that were not frozen, when the launcher took its work for done. */
    final List<Rank> leftAlive = new ArrayList<>();

    SimulatedSweep sweep;
    OptionalLong signalledAt = OptionalLong.empty();
    long endedAt;
    int status;

    private final Random random;
    private final EventLoop loop;
    private final Frontend frontend;
    private Consumer<Reader> newFile = _ -> {};
    private IntConsumer onSignal;

    Schedule(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        scenario = Scenario.draw(random);
        kernel = new SimulatedKernel(random);
        loop = new EventLoop(kernel);
        nodes = new SimulatedCluster(loop, kernel, random, scenario);
        err = scenario.has(Feature.ONE_CONSOLE) ? out : new Reader();
        int outFd = kernel.descriptor(out);
        frontend = new Frontend(
                Invocation.plain(List.of(), Environment.of(Map.of())),
                loop,
                new Children(loop, false),
                new StandardStreams(-1, outFd, err == out ? outFd : kernel.descriptor(err)));
        out.onError(this::cannotWrite);
        kernel.files(path -> files.computeIfAbsent(path, _ -> {
            Reader file = new Reader();
            file.onError(this::cannotWrite);
            newFile.accept(file);
            return file;
        }));
    }

    void run() {
        kernel.after(WALL_TIME_MILLIS, () -> signalLauncher(Signals.TERM));
        scenario.faults().forEach(this::arrange);
        frontend.begin(this, loop::stop);
        loop.run();
        status = frontend.status();
        endedAt = kernel.millis();
    }

    @Override
    public void start() {
        OwnCluster cluster = nodes.open();
        frontend.closeAtEnd(closed -> {
            nodes.runs.values().stream()
                    .flatMap(run -> run.ranks.stream())
                    .filter(rank -> rank.status == Rank.ALIVE && !rank.part.node.wasFrozen())
                    .forEach(leftAlive::add);
            cluster.close(closed);
        });
        if (scenario.isSweep()) {
            startSweep(cluster);
        } else {
            String line = scenario.options() + scenario.launches().getFirst().command();
            Mode launch = new SingleLaunch(frontend, Typed.request(line), () -> cluster, new KnownPrograms(loop));
            launch.start();
            onSignal = launch::signal;
        }
    }

    @Override
    public boolean signal(int signal) {
        onSignal.accept(signal);
        return true;
    }

    private void startSweep(OwnCluster cluster) {
        List<String> lines = scenario.launches().stream().map(Program::command).toList();
        sweep = new SimulatedSweep(frontend, nodes.options, cluster, nodes.pool, lines, () -> {
            kernel.blockUntil(kernel.millis() + random.nextInt(20));
            if (scenario.faults().stream()
                    .anyMatch(fault -> fault.kind() == Fault.Kind.LOG_FAILS && fault.at() <= kernel.millis())) {
                throw LaunchException.system("cannot write the log");
            }
        });
        onSignal = sweep::signal;
    }

    private void arrange(Fault fault) {
        SimulatedNode node = nodes.node(fault.host());
        long until = fault.lastsForEver() ? fault.millis() : fault.at() + fault.millis();
        switch (fault.kind()) {
            case NODE_DIES -> breakNode(fault.at(), node::die);
            case NODE_FREEZES -> breakNode(fault.at(), () -> node.freeze(fault.millis()));
            case NODE_REFUSES_RANKS -> node.startsBeforeRefusal = random.nextInt(3);
            case START_REFUSED -> breakNode(0, () -> nodes.starts.put(node.host, SimulatedCluster.Start.REFUSED));
            case START_MUTE -> breakNode(0, () -> nodes.starts.put(node.host, SimulatedCluster.Start.MUTE));
            case START_CLINGS -> nodes.starts.put(node.host, SimulatedCluster.Start.CLINGING);
            case LAUNCHER_STARVES -> kernel.after(fault.at(), () -> kernel.suspend(random.nextInt(200)));
            case TERMINATE -> kernel.after(fault.at(), () -> signalLauncher(Signals.TERM));
            case INTERRUPT -> kernel.after(fault.at(), () -> signalLauncher(Signals.INT));
            case WARN -> kernel.after(fault.at(), () -> signalLauncher(Signals.USR1));
            case SCHEDULER_TERMINATES -> terminateAll(fault.at());
            case READER_STALLS -> out.stalling(fault.at(), until);
            case READER_IS_SLOW -> out.slow(1 + random.nextInt(random.nextBoolean() ? 20 : 3000));
            case READER_LEAVES -> out.failing(random.nextInt(10), Errno.EPIPE);
            case DISK_FILLS -> newFile = file -> file.failing(random.nextInt(10), Errno.ENOSPC);
            case FIFO_WAITS -> newFile = file -> file.opening(random.nextBoolean() ? until : 0, 0);
            case LOG_FAILS -> {}
        }
    }

    private void breakNode(long at, Runnable action) {
        kernel.after(at, () -> {
            causes.add(new Cause(125, kernel.millis()));
            action.run();
        });
    }

    /** The scheduler signals the launcher and every node, in no particular order. */
    private void terminateAll(long at) {
        kernel.after(at + random.nextInt(50), () -> signalLauncher(Signals.TERM));
        causes.add(new Cause(128 + Signals.TERM, at));
        for (SimulatedNode node : nodes.nodes()) {
            kernel.after(at + random.nextInt(50), () -> {
                if (node.isUp()) {
                    node.signalAll(Signals.TERM);
                }
            });
        }
    }

    private void signalLauncher(int signal) {
        if (Signals.endsJobs(signal)) {
            causes.add(new Cause(128 + signal, kernel.millis()));
            signalledAt = OptionalLong.of(signalledAt.orElse(kernel.millis()));
        }
        loop.post(() -> frontend.signal(signal));
    }

    private void cannotWrite(int errno) {
        causes.add(new Cause(errno == Errno.EPIPE ? 128 + Signals.PIPE : 125, kernel.millis()));
    }
}
