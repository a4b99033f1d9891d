package jlaunch.proxy.node;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.Consumer;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.Phase;
import jlaunch.control.protocol.RankEnd;
import jlaunch.control.protocol.Standings;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.linux.Signals;
import jlaunch.platform.linux.Spool;
import jlaunch.proxy.inspect.Inspector;
import jlaunch.proxy.pmi.Attendance;
import jlaunch.proxy.pmi.PmiWorld;
import jlaunch.proxy.pmix.PmixWorld;
import jlaunch.proxy.rank.OutputPipe;
import jlaunch.proxy.rank.Rank;
import jlaunch.proxy.rank.Wiring;
import org.jspecify.annotations.Nullable;

/**
 * A world's ranks on this node, from their start until nothing of them is left. When the last rank has exited, its
 * descendants get a moment to finish writing, as {@code tee} must; then they are killed, the pipes are emptied, and
 * only then is the world's end reported.
 */
final class NodeWorld implements PmixWorld.Processes {
    private static final int LINGER_MILLIS = 1000;

    /** More than the pipes of a pipeline hold. A descendant that writes more after the end would never stop. */
    private static final int MOST_LATE_BYTES = 4 << 20;

    /** More take too long to start for any to end while it is not yet watched. */
    private static final int FEW_RANKS = 4;

    private enum Stage {
        STARTING,
        RUNNING,
        /** The ranks have died of a signal, but their descendants may still be acting on it. */
        SAVING,
        LINGERING,
        SWEEPING,
        DRAINING,
        ENDED
    }

    private final NodeJob job;
    private final WorldSpec spec;
    private final List<Integer> localRanks;
    private final Attendance attendance;
    private final PmiWorld pmi;
    private final SharedMemoryFiles sharedMemory;
    private final Map<Integer, Rank> ranks = new LinkedHashMap<>();
    private final Map<Integer, RankEnd> ends = new HashMap<>();
    private final long killsAtStart;
    private final Deadline linger;
    private final Deadline patience;
    private @Nullable WorldStart start;
    private @Nullable Descendants descendants;

    /** Calls off the wait for descendants that are saving their state. */
    private @Nullable Runnable saving;

    private Stage stage = Stage.STARTING;
    private int openPipes;
    private int fewestInitsReported = Integer.MAX_VALUE;
    private boolean stopping;
    private boolean discarding;

    /** The signal that the ranks' descendants are given time to act on. */
    private OptionalInt patientWith = OptionalInt.empty();

    /** Whether a signal that ends jobs has gone out from here, and not from the scheduler. */
    private boolean sentEnding;

    private boolean hinted;
    private boolean wasHeldUp;
    private boolean toldOfExit;

    NodeWorld(NodeJob job, WorldSpec spec) {
        this.job = job;
        this.spec = spec;
        localRanks = spec.map().ranksOn(spec.nodes().indexOf(job.node.number()));
        attendance = new Attendance(spec.number(), job.uplink);
        pmi = new PmiWorld(spec, localRanks, attendance, job.uplink);
        sharedMemory = new SharedMemoryFiles(job.node.loop(), job.housekeeping.janitor, spec.name());
        attendance.onFirstInit(sharedMemory::expect);
        killsAtStart = job.housekeeping.memory.killsBefore(job.node.loop().nanoTime());
        linger = new Deadline(job.node.loop());
        patience = new Deadline(job.node.loop());
    }

    WorldSpec spec() {
        return spec;
    }

    List<Integer> localRanks() {
        return localRanks;
    }

    Attendance attendance() {
        return attendance;
    }

    void starting(WorldStart begun) {
        start = begun;
        job.starting.hold();
    }

    /** No more ranks will start. */
    void startEnded() {
        start = null;
        stage = Stage.RUNNING;
        job.starting.release();
        advance();
    }

    void started(int number, int pid, Wiring wiring) {
        Rank rank = new Rank(
                job.node.loop(), number, pid, wiring, spec.streams(), stderr -> new Stream(number, stderr), pmi);
        if (descendants == null) {
            descendants =
                    new Descendants(job.housekeeping.straysAfter(pid), job.housekeeping.mark(job.id, spec.number()));
        }
        descendants.add(rank);
        if (localRanks.size() > 1) {
            job.whenAllHaveStarted(rank.holdRequests());
        }
        if (localRanks.size() > FEW_RANKS) {
            rank.watch();
        }
        ranks.put(number, rank);
        openPipes += 2;
        long start = job.node.loop().nanoTime();
        Consumer<Children.Exit> onExit = exit -> {
            long millis = (job.node.loop().nanoTime() - start) / 1_000_000;
            job.starting.pass(() -> exited(rank, exit, millis));
        };
        if (localRanks.size() == 1) {
            job.node.children().follow(pid, onExit);
        } else {
            job.node.children().watch(pid, onExit);
        }
        if (stopping) {
            rank.signal(patientWith.orElse(Signals.KILL));
        }
        if (discarding) {
            discardOutput();
        }
    }

    @Override
    public int pid(int number) {
        Rank rank = ranks.get(number);
        return rank == null ? 0 : rank.pid();
    }

    @Override
    public OptionalInt status(int number) {
        RankEnd end = ends.get(number);
        return end == null ? OptionalInt.empty() : OptionalInt.of(end.status());
    }

    @Override
    public void signalRank(int number, int signal) {
        Rank rank = ranks.get(number);
        if (rank != null) {
            rank.signal(signal);
        }
    }

    List<Inspector.Target> targets() {
        return localRanks.stream().map(this::target).toList();
    }

    private Inspector.Target target(int rank) {
        boolean ended = ends.containsKey(rank);
        Phase phase = ended ? Phase.ENDED : attendance.phase(rank);
        return new Inspector.Target(
                new Standings.Standing(spec.number(), rank, phase, Standings.Activity.NONE, Standings.Stack.NONE),
                ended ? 0 : pid(rank));
    }

    void outputTaken(int number, boolean stderr) {
        Rank rank = ranks.get(number);
        if (rank != null) {
            rank.output(stderr).taken();
        }
    }

    void departed(Command.Departed departed) {
        attendance.departed(departed.rank(), departed.inits(), departed.failed());
        pmi.checkBarriers();
    }

    void signal(int signal) {
        if (Signals.endsJobs(signal) && !sentEnding) {
            sentEnding = true;
            if (saving != null) { // That wait passes nothing on.
                saving.run();
                saving = null;
                job.node.loop().post(this::advance);
            }
        }
        sharedMemory.signal(
                signal == Signals.KILL || Signals.endsJobs(signal),
                () -> ranks.values().forEach(rank -> rank.signal(signal)));
        if (signal == Signals.TERM) { // A stopped rank could not act on it.
            signal(Signals.CONT);
        }
    }

    /** A wrapper script dies of the signal at once, but the program below it has the grace period to save its state. */
    void awaitDescendants(int signal) {
        patientWith = OptionalInt.of(signal);
        patience.clear();
    }

    void stop(int signal) {
        hintAtMissedKey();
        if (stage == Stage.LINGERING && signal == Signals.TERM) {
            return; // The last words of a rank that failed may be on their way through its filter.
        }
        stopping = true;
        patientWith = signal == Signals.TERM ? OptionalInt.of(signal) : OptionalInt.empty();
        patience.clear();
        signal(signal);
        if (start != null) {
            start.cancel();
        }
        advance();
    }

    void discardOutput() {
        discarding = true;
        forEachPipe(OutputPipe::discard);
    }

    private void exited(Rank rank, Children.Exit exit, long wallMillis) {
        int number = rank.number();
        rank.exited();
        ends.put(number, new RankEnd(exit.status(), wallMillis, exit.cpuMillis(), exit.peakKib(), exit.peakIsBound()));
        if (Signals.endsJobs(exit.signal()) && patientWith.isEmpty() && !stopping) {
            // A scheduler's signal gets here ahead of the launcher's word on it.
            patientWith = OptionalInt.of(exit.signal());
            patience.set(LINGER_MILLIS, () -> {
                patientWith = OptionalInt.empty();
                advance();
            });
        }
        if (spec.number() == 0) {
            job.stdin.close(number);
        }
        boolean alone = spec.map().size() == 1 && spec.parent().isEmpty();
        boolean last = spec.nodes().size() == 1 && ends.size() == localRanks.size();
        if (stopping) {
            // Whatever it died of, that is no news.
        } else if (exit.status() != 0) {
            hintAtMissedKey();
            failed(number, exit.status(), job.housekeeping.memory.describe(exit, killsAtStart));
        } else if (attendance.isOpen(number) && !alone) {
            failed(number, 1, "exited without calling MPI_Finalize");
        } else if (attendance.inits(number) < fewestInitsReported && !last) {
            fewestInitsReported = attendance.inits(number);
            job.send(new Event.Left(job.id, spec.number(), number, fewestInitsReported));
        }
        advance();
    }

    private void failed(int rank, int status, String cause) {
        job.send(new Event.Failed(job.id, spec.number(), rank, status, cause, false, attendance.inits(rank)));
    }

    private void hintAtMissedKey() {
        if (!hinted) {
            hinted = true;
            pmi.describeMiss().ifPresent(miss -> job.uplink.notice(Event.Notice.Kind.HINT, miss));
        }
    }

    /** Moves on through the stages for as long as nothing is being waited for. */
    private void advance() {
        if (stage == Stage.RUNNING && ends.size() == ranks.size()) {
            stage = Stage.SAVING;
        }
        if (stage == Stage.SAVING && (patientWith.isEmpty() || descendants == null)) {
            startLingering();
        } else if (stage == Stage.SAVING && saving == null && descendants != null) {
            saving = descendants.await(patientWith.getAsInt(), sentEnding, () -> {
                startLingering();
                advance();
            });
        }
        if (stage == Stage.LINGERING && (openPipes == 0 || stopping)) {
            sweep();
        } else if (stage == Stage.DRAINING && openPipes == 0) {
            stage = Stage.ENDED;
            job.worldEnded(
                    spec.number(),
                    localRanks.stream()
                            .map(rank -> ends.getOrDefault(rank, RankEnd.NEVER_STARTED))
                            .toList());
        }
    }

    private void startLingering() {
        if (saving != null) {
            saving.run();
        }
        stage = Stage.LINGERING;
        if (openPipes > 0) {
            lingerSince(bytesRead());
            checkHeldUp();
        }
    }

    private void lingerSince(long bytes) {
        linger.set(LINGER_MILLIS, () -> {
            if (wasHeldUp && bytesRead() - bytes < MOST_LATE_BYTES) {
                lingerSince(bytes);
                checkHeldUp();
            } else {
                sweep();
            }
        });
    }

    private void checkHeldUp() {
        wasHeldUp = false;
        forEachPipe(this::noteIfHeldUp);
    }

    /** Time that a descendant spends waiting for the reader is not its own, and the ranks' slots need not wait at all. */
    private void noteIfHeldUp(OutputPipe pipe) {
        if (pipe.isPaused() && stage.compareTo(Stage.LINGERING) >= 0) {
            wasHeldUp = true;
            if (!toldOfExit) {
                toldOfExit = true;
                job.send(new Event.Exited(job.id, spec.number()));
            }
        }
    }

    private long bytesRead() {
        long bytes = 0;
        for (Rank rank : ranks.values()) {
            bytes += rank.output(false).bytesRead() + rank.output(true).bytesRead();
        }
        return bytes;
    }

    private void sweep() {
        stage = Stage.SWEEPING;
        linger.clear();
        ranks.values().forEach(Rank::cutLifeline);
        if (descendants == null) {
            drain();
        } else {
            descendants.kill(this::tidy);
        }
    }

    private void tidy() {
        sharedMemory.remove(!stopping && localRanks.stream().noneMatch(attendance::isOpen), this::drain);
    }

    private void drain() {
        stage = Stage.DRAINING;
        forEachPipe(OutputPipe::finish);
        advance();
    }

    private void forEachPipe(Consumer<OutputPipe> action) {
        for (Rank rank : ranks.values()) {
            action.accept(rank.output(false));
            action.accept(rank.output(true));
        }
    }

    private final class Stream implements OutputPipe.Listener {
        private final int rank;
        private final boolean stderr;

        Stream(int rank, boolean stderr) {
            this.rank = rank;
            this.stderr = stderr;
        }

        @Override
        public void output(@Nullable Spool bulk, byte[] data, boolean wantsReceipt) {
            Event.Output output = new Event.Output(job.id, spec.number(), rank, stderr, wantsReceipt, data);
            if (bulk == null) {
                job.send(output);
            } else {
                job.node.launcher().acceptBulk(bulk, output);
            }
            if (wantsReceipt) {
                noteIfHeldUp(Objects.requireNonNull(ranks.get(rank)).output(stderr));
            }
        }

        @Override
        public boolean takesSpools() {
            return job.node.inLauncher();
        }

        @Override
        public void ended() {
            openPipes--;
            advance();
        }
    }
}
