package jlaunch.proxy.node;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.control.protocol.RankEnd;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.Gate;
import jlaunch.platform.io.Heritage;
import jlaunch.platform.io.SignalTrap;
import jlaunch.platform.linux.Signals;
import jlaunch.proxy.inspect.Inspector;
import jlaunch.proxy.pmi.Attendance;
import jlaunch.proxy.pmix.PmixJob;
import jlaunch.proxy.pmix.PmixWorld;
import jlaunch.proxy.rank.InputFeed;
import org.jspecify.annotations.Nullable;

/** A job's part on this node: the worlds that have ranks here, and what the launcher tells them all. */
final class NodeJob implements Command.ForJob.Handler {
    /** How long a signal from the launcher waits for the scheduler's own, which would make it the rank's second. */
    private static final int SCHEDULER_SIGNAL_MILLIS = 250;

    /** Well below the time for which a PMIx client waits for its server's greeting. */
    private static final int LONGEST_HOLD_MILLIS = 500;

    final Node node;
    final Housekeeping housekeeping;
    final int id;
    final Heritage heritage;
    final Uplink uplink;
    final InputFeed stdin;
    /** Shut while ranks are being started, so that all of them get each signal and all of the input. */
    final Gate starting = new Gate();

    private final Runnable onEnded;
    private final Map<Integer, NodeWorld> worlds = new LinkedHashMap<>();
    private final Deadline graceEnd;
    private final Gate tidying = new Gate();
    private @Nullable PmixJob pmix;
    private boolean scheduled;

    NodeJob(Node node, Housekeeping housekeeping, int id, Heritage heritage, Runnable onEnded) {
        this.heritage = heritage;
        this.node = node;
        this.housekeeping = housekeeping;
        this.id = id;
        this.onEnded = onEnded;
        uplink = new Uplink(node, id);
        stdin = new InputFeed(node.loop(), closed -> send(new Event.InputTaken(id, closed)));
        graceEnd = new Deadline(node.loop());
    }

    /** Takes over {@code lentStdin}, unless that is -1. */
    void start(WorldSpec spec, NodeSetup setup, int lentStdin) {
        scheduled = spec.scheduled();
        int ranksBefore = 0;
        for (NodeWorld world : worlds.values()) {
            ranksBefore += world.localRanks().size();
        }
        NodeWorld world = new NodeWorld(this, spec);
        worlds.put(spec.number(), world);
        WorldStart start = new WorldStart(this, world, setup, ranksBefore, lentStdin);
        world.starting(start);
        tidying.pass(start::run);
    }

    @Override
    public void outputTaken(Command.OutputTaken taken) {
        inWorld(taken.world(), world -> world.outputTaken(taken.rank(), taken.stderr()));
    }

    @Override
    public void fenceOut(Command.FenceOut fence) {
        uplink.completed(fence);
    }

    @Override
    public void input(Command.Input input) {
        starting.pass(() -> stdin.feed(input.data()));
    }

    @Override
    public void departed(Command.Departed departed) {
        inWorld(departed.world(), world -> world.departed(departed));
        if (departed.failed()) {
            starting.pass(() -> {
                if (pmix != null) {
                    pmix.failed(departed.world(), departed.rank());
                }
            });
        }
    }

    @Override
    public void answer(Command.Answer answer) {
        starting.pass(() -> uplink.answered(answer)); // A spawn's parent must find the new world known here.
    }

    @Override
    public void signal(Command.Signal command) {
        starting.pass(() -> passOn(command.signal()));
    }

    @Override
    public void stop(Command.Stop command) {
        stopWithin(command.graceMillis());
    }

    @Override
    public void introduce(Command.Introduce other) {
        if (!worlds.isEmpty()) {
            offerPmix(PmixWorld.elsewhere(
                    other.world(), new Attendance(other.world().number(), uplink)));
        }
    }

    @Override
    public void abandon(Command.Abandon command) {
        kill();
    }

    List<Inspector.Target> targets() {
        return worlds.values().stream()
                .flatMap(world -> world.targets().stream())
                .toList();
    }

    /**
     * For letting a rank into {@code MPI_Init}. It spins there for the others, and on a crowded node would hold up their
     * start.
     */
    void whenAllHaveStarted(Runnable action) {
        Deadline patience = new Deadline(node.loop());
        patience.set(LONGEST_HOLD_MILLIS, action);
        starting.pass(patience::expire);
    }

    /** Makes a world known to the PMIx server for as long as the job is on this node. */
    void offerPmix(PmixWorld world) {
        if (pmix == null) {
            Scratch scratch = housekeeping.scratch;
            pmix = new PmixJob(
                    housekeeping.pmix,
                    uplink,
                    new PmixJob.Folders(scratch.files(id), scratch.memory(id), () -> scratch.leaveToHelper(id)),
                    this::whenAllHaveStarted);
        }
        pmix.add(world);
    }

    /** A call from the PMIx server of another node. */
    void forwarded(byte[] message, Consumer<Call.Result> answer) {
        if (pmix == null) {
            answer.accept(Call.Result.REFUSED);
        } else {
            pmix.answer(message, answer);
        }
    }

    /** The launcher is gone or going: kill everything, and expect no more receipts for output. */
    void kill() {
        stopWithin(0);
        inAllWorlds(NodeWorld::discardOutput);
    }

    void send(Event event) {
        node.launcher().accept(event);
    }

    void worldEnded(int number, List<RankEnd> ends) {
        worlds.remove(number);
        Event ended = new Event.Ended(id, number, ends);
        if (!worlds.isEmpty()) {
            send(ended);
            return;
        }
        graceEnd.clear();
        if (pmix != null) {
            pmix.close();
            pmix = null;
        }
        tidying.hold(); // A world that is spawned meanwhile needs the same folders.
        housekeeping.scratch.remove(id, () -> {
            send(ended);
            if (worlds.isEmpty()) {
                onEnded.run();
            }
            tidying.release();
        });
    }

    private void passOn(int signal) {
        if (Signals.endsJobs(signal)) {
            inAllWorlds(world -> world.awaitDescendants(signal));
        }
        if (scheduled && SignalTrap.FORWARDED.contains(signal)) {
            node.loop().after(SCHEDULER_SIGNAL_MILLIS, () -> {
                if (!housekeeping.janitor.justSaw(signal)) {
                    inAllWorlds(world -> world.signal(signal));
                }
            });
        } else {
            inAllWorlds(world -> world.signal(signal));
        }
    }

    private void stopWithin(long graceMillis) {
        if (graceMillis > 0) {
            graceEnd.set(graceMillis, () -> stopWithin(0));
        }
        inAllWorlds(world -> world.stop(graceMillis > 0 ? Signals.TERM : Signals.KILL));
    }

    private void inWorld(int number, Consumer<NodeWorld> action) {
        NodeWorld world = worlds.get(number);
        if (world != null) {
            action.accept(world);
        }
    }

    private void inAllWorlds(Consumer<NodeWorld> action) {
        List.copyOf(worlds.values()).forEach(action);
    }
}
