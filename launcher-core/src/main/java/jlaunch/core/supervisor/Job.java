package jlaunch.core.supervisor;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.core.job.Outcome;
import jlaunch.core.output.JobOutput;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Signals;

/**
 * One launch, from its request to its {@link Outcome}. This class holds its {@link Phase} and its parts, which reach one
 * another through it: {@link WorldStarter} starts its worlds, {@link JobEvents} follows their nodes, {@link Verdict} keeps
 * the first failure, and {@link Ending} stops the ranks.
 */
public final class Job {
    /** A job goes through these in order. One that never starts skips {@link #RUNNING}. */
    public enum Phase {
        /** For slots and for its nodes' proxies. */
        WAITING,
        /** Some node has ranks of it, or is about to. */
        RUNNING,
        /** The ranks are gone and the slots are free; output is still on its way. */
        DRAINING,
        ENDED
    }

    static final int SYSTEM = LaunchException.Category.SYSTEM.exitStatus();

    /** When one proxy cannot start, Slurm terminates the others. That cause has this long to be reported first. */
    private static final int CAUSE_MILLIS = 1000;

    /** Output counts as moving if some was written this long ago. */
    private static final int MOVING_MILLIS = 4000;

    final Session session;
    final LaunchRequest request;
    final int id;
    final Worlds worlds;
    final Verdict verdict = new Verdict();
    final JobOutput output;
    final Commentary commentary;
    final Broker broker;
    final TimeLimit timeLimit;
    final Surveys surveys = new Surveys(this);
    final Meter meter;
    final WorldStarter starter;

    private final Consumer<Outcome> onOutcome;
    private final Ending ending;
    private String name = "";
    private Phase phase = Phase.WAITING;
    private Optional<StdinPump> stdin = Optional.empty();
    private long startMillis;
    private long endMillis;
    private boolean lostOutput;
    private boolean left;

    Job(Session session, LaunchRequest request, Gate gate, Consumer<Outcome> onOutcome) {
        this.session = session;
        this.request = request;
        this.onOutcome = onOutcome;
        startMillis = session.loop().wallMillis();
        worlds = new Worlds(session.cluster());
        output = new JobOutput(session.loop(), session.console(), request.output(), this::cannotWrite);
        commentary = new Commentary(session.loop(), request.supervision(), session.console()::say);
        ending = new Ending(session.loop(), request.supervision().graceMillis(), new Controls());
        timeLimit = new TimeLimit(this);
        meter = new Meter(this);
        starter = new WorldStarter(this);
        id = session.cluster().enter(new JobEvents(this));
        broker = new Broker(session.loop(), session.cluster(), id, worlds, starter);
        if (!session.shared()) {
            timeLimit.start();
        }
        session.overview().add(this);
        starter.startFirst(gate);
    }

    public Phase phase() {
        return phase;
    }

    /** What tells it from the session's other jobs, such as "task 3"; empty for one alone. */
    public String name() {
        return name;
    }

    public void setName(String given) {
        name = given;
    }

    /** What its ranks have used. */
    public Meter meter() {
        return meter;
    }

    /** Whether it ever got its slots and nodes. */
    public boolean hasStarted() {
        return worlds.count() > 0;
    }

    /** Whether every rank of its first world was started. */
    public boolean hasAllRanks() {
        return hasStarted() && worlds.get(0).hasStarted();
    }

    /** Whether some of its output could not be written, be that its first failure or not. */
    public boolean lostOutput() {
        return lostOutput;
    }

    /** The kind of its first failure. */
    public Cause cause() {
        return verdict.cause();
    }

    /** Whether a signal, a cancellation or a time limit has asked for an end that waits for no stuck reader. */
    public boolean isInHaste() {
        return ending.patience() != Ending.Patience.FULL;
    }

    /** When it started, by the wall clock; or when it was submitted, if it has not. */
    public long startMillis() {
        return startMillis;
    }

    /** When its slots became free, by the wall clock. */
    public long endMillis() {
        return endMillis;
    }

    /** A signal that the launcher got: SIGSTOP and SIGCONT go straight to the ranks, others as {@link Ending} says. */
    public void signal(int signal) {
        if (signal == Signals.STOP || signal == Signals.CONT) {
            worlds.send(new Command.Signal(id, signal));
        } else if (phase == Phase.WAITING && Signals.endsJobs(signal)) {
            cancel(128 + signal, "");
        } else {
            ending.signal(signal, true);
        }
    }

    /** Ends the launch as a failure would, but without waiting for a reader that has stopped reading. */
    public void cancel(int status, String message) {
        failNow(Cause.STOPPED, status, message, Ending.Patience.NONE);
    }

    /** Stops the ranks. What they have written is still waited for. */
    public void callOff(int status) {
        failNow(Cause.STOPPED, status, "", Ending.Patience.FULL);
    }

    /** Ends a launch that cannot go on. */
    public void refuse(LaunchException error) {
        failNow(Cause.of(error), error.category().exitStatus(), error.reason(), Ending.Patience.FULL);
    }

    /** Records a failure. The other ranks get a moment to report theirs, and are then stopped. */
    void fail(Cause cause, int status, String message) {
        verdict.fail(cause, status, message);
        if (isAlive()) {
            ending.afterFailure();
        }
    }

    /** One launch of many waits for the reader, as the whole run does. One alone must end even if its reader is stuck. */
    void timeUp() {
        Ending.Patience patience = session.shared() ? Ending.Patience.FULL : Ending.Patience.WHILE_MOVING;
        ending.now(patience);
        checkEnd();
    }

    /** Records a failure, and stops the ranks at once. */
    private void failNow(Cause cause, int status, String message, Ending.Patience patience) {
        verdict.fail(cause, status, message);
        ending.now(patience);
        checkEnd();
    }

    Optional<StdinPump> stdin() {
        return stdin;
    }

    /** Whether it no longer hears from its nodes. */
    boolean hasLeft() {
        return left;
    }

    boolean takesWorlds() {
        return isAlive() && !ending.isUnderWay();
    }

    /** The first world has its slots and its plan. Waiting for those does not count against one launch of many. */
    void planned() {
        if (session.shared()) {
            timeLimit.start();
        }
    }

    /** The first world has been sent to its nodes. */
    void started(World world, int input) {
        phase = Phase.RUNNING;
        WorldSpec.Streams streams = world.spec.streams();
        if (!streams.stdinLent() && streams.stdinRank() != WorldSpec.Streams.NO_RANK) {
            int[] readers = streams.stdinRank() < 0 ? world.nodes : new int[] {world.nodeOf(streams.stdinRank())};
            stdin = Optional.of(new StdinPump(
                    session.loop(),
                    input,
                    session.cluster(),
                    id,
                    readers,
                    error -> fail(Cause.MACHINE, SYSTEM, error)));
        }
        if (session.shared()) {
            startMillis = session.loop().wallMillis();
        }
    }

    void endedOn(int node, World world, List<Integer> statuses) {
        if (!world.runsOn(node)) {
            return;
        }
        commentary.endedOn(worlds.host(node));
        worlds.endedOn(node, world, statuses);
        if (world.spec.number() == 0) {
            stdin.ifPresent(pump -> pump.taken(node, true));
        }
        if (!worlds.runOn(node)) {
            broker.nodeGone(node);
        }
        checkEnd();
    }

    /** Moves on to the next phases as far as nothing is left to wait for. */
    void checkEnd() {
        if (!worlds.haveRanks() && (!starter.isBusy() || verdict.hasFailed())) {
            drain();
        }
        if (phase == Phase.DRAINING && !worlds.anyRunning() && !meter.isWaiting()) {
            leave();
        }
    }

    void proxySignalled(int node, int signal) {
        if (worlds.runOn(node)) {
            ending.signal(signal, false);
        } else if (phase == Phase.WAITING && !session.shared() && Signals.endsJobs(signal)) {
            session.loop().after(CAUSE_MILLIS, () -> actOnEarlySignal(signal));
        }
    }

    private void actOnEarlySignal(int signal) {
        if (phase == Phase.WAITING) {
            refuse(LaunchException.system("a proxy got " + Signals.name(signal) + " before the ranks had started"));
        } else if (phase == Phase.RUNNING) {
            ending.signal(signal, false);
        }
    }

    private void cannotWrite(String name, int errno) {
        // A reader that has had enough is no error, and a shell would not mention it either.
        if (errno == Errno.EPIPE) {
            fail(Cause.READER_GONE, 128 + Signals.PIPE, "");
        } else {
            String message = "cannot write " + name + ": " + Errno.text(errno);
            lostOutput = true;
            fail(Cause.MACHINE, SYSTEM, message);
            verdict.add(message);
        }
    }

    private boolean isAlive() {
        return phase == Phase.WAITING || phase == Phase.RUNNING;
    }

    private void drain() {
        if (isAlive()) {
            phase = Phase.DRAINING;
            endMillis = session.loop().wallMillis();
            ending.ranksEnded();
            session.cluster().release(id);
            stdin.ifPresent(StdinPump::stop);
        }
    }

    /** Nothing more will come from the nodes. */
    private void leave() {
        if (!left) {
            left = true;
            timeLimit.clear();
            surveys.close();
            session.cluster().leave(id);
            output.finish(this::end);
        }
    }

    private void end() {
        if (phase == Phase.DRAINING) {
            phase = Phase.ENDED;
            session.overview().remove(this);
            ending.cancel();
            commentary.ended(worlds.all(), !verdict.hasFailed());
            Outcome outcome = verdict.outcome(verdict.hasFailed() ? output.stderrTail() : "", ending.wasInterrupted());
            session.loop().post(() -> onOutcome.accept(outcome));
        }
    }

    private final class Controls implements Ending.Controls {
        @Override
        public void signalRanks(int signal) {
            commentary.trace("passing on " + Signals.name(signal));
            worlds.send(new Command.Signal(id, signal));
        }

        @Override
        public void stopRanks(long graceMillis) {
            commentary.trace("stopping the ranks");
            worlds.send(new Command.Stop(id, graceMillis));
        }

        @Override
        public void overdue(int signal, String why) {
            verdict.fail(Cause.STOPPED, 128 + signal, "");
            verdict.add(why);
        }

        @Override
        public boolean isWorthWaitingFor(Ending.Patience patience) {
            // Output that has just moved has receipts on their way, for which a node may be waiting.
            return (patience == Ending.Patience.FULL && output.isBackedUp())
                    || (patience != Ending.Patience.NONE && output.hasMovedWithin(MOVING_MILLIS));
        }

        @Override
        public boolean unblockOutput() {
            return output.stopWaitingForLines();
        }

        @Override
        public void giveUp() {
            List<String> silent = worlds.runningHosts();
            verdict.fail(Cause.MACHINE, SYSTEM, "");
            verdict.add(
                    output.isBackedUp() || silent.isEmpty()
                            ? "gave up on the rest of the output, which nobody reads"
                            : Hostlist.fold(silent) + " did not confirm the end of the job; "
                                    + "ranks there are killed as soon as their proxy runs again");
            worlds.send(new Command.Abandon(id));
            drain();
            leave();
            end();
        }
    }
}
