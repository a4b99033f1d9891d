package jlaunch.core.simulation;

import static jlaunch.core.simulation.Scenario.Fault.Kind.DISK_FILLS;
import static jlaunch.core.simulation.Scenario.Fault.Kind.FIFO_WAITS;
import static jlaunch.core.simulation.Scenario.Fault.Kind.INTERRUPT;
import static jlaunch.core.simulation.Scenario.Fault.Kind.LOG_FAILS;
import static jlaunch.core.simulation.Scenario.Fault.Kind.NODE_DIES;
import static jlaunch.core.simulation.Scenario.Fault.Kind.NODE_FREEZES;
import static jlaunch.core.simulation.Scenario.Fault.Kind.NODE_REFUSES_RANKS;
import static jlaunch.core.simulation.Scenario.Fault.Kind.READER_IS_SLOW;
import static jlaunch.core.simulation.Scenario.Fault.Kind.READER_LEAVES;
import static jlaunch.core.simulation.Scenario.Fault.Kind.READER_STALLS;
import static jlaunch.core.simulation.Scenario.Fault.Kind.START_MUTE;
import static jlaunch.core.simulation.Scenario.Fault.Kind.WARN;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import jlaunch.core.simulation.Scenario.Feature;
import jlaunch.core.tasks.SimulatedSweep;

/** What must hold of every schedule once it is over. Each compares the launcher's account with what really happened. */
final class Invariants {
    /** A grace period, and all the deadlines that can follow it. */
    private static final int LONGEST_ENDING_MILLIS = 35_000;

    private static final int TIMED_OUT = 124;

    private final Schedule schedule;
    private final Scenario scenario;
    private final Collection<Run> runs;
    private final Transcript transcript;

    private Invariants(Schedule schedule) {
        this.schedule = schedule;
        scenario = schedule.scenario;
        runs = schedule.nodes.runs.values();
        Set<Reader> readers = new LinkedHashSet<>(List.of(schedule.out, schedule.err));
        readers.addAll(schedule.files.values());
        transcript = new Transcript(readers);
    }

    static void check(Schedule schedule) {
        Invariants all = new Invariants(schedule);
        all.itEnds();
        all.nothingIsLeft();
        all.noOutputIsLostOrDoubled();
        all.ranksHaveTheirGracePeriod();
        if (schedule.scenario.isSweep()) {
            all.onlyATasksOwnOutcomeIsRecorded();
            all.aSweepsStatusTellsWhatIsLeft();
            all.waitingForOutputCostsATaskNothing();
        } else {
            all.theFirstFailureDecides();
        }
    }

    private void itEnds() {
        schedule.signalledAt.ifPresent(
                at -> holds(schedule.endedAt < at + LONGEST_ENDING_MILLIS, "a signal ends it, whatever is stuck"));
        boolean limited = scenario.has(Feature.TIME_LIMIT);
        boolean hangs = scenario.launches().stream().anyMatch(Program::hangs);
        boolean readerStuck = scenario.hasForEver(READER_STALLS);
        boolean nodeStuck = scenario.hasForEver(NODE_FREEZES);
        boolean mayWait = readerStuck || nodeStuck || (!limited && (hangs || scenario.hasForEver(FIFO_WAITS)));
        if (!scenario.isSweep()) {
            boolean failed = !scenario.has(Feature.NO_CLEAN_UP)
                    && runs.stream()
                            .anyMatch(run -> run.firstFailure
                                    .filter(it -> it.readAt() < Schedule.WALL_TIME_MILLIS)
                                    .isPresent());
            boolean outstays = runs.stream().anyMatch(run -> run.aliveAtSurvey);
            mayWait &= !(failed && !readerStuck) && !outstays && !(limited && !readerStuck);
        }
        holds(mayWait || schedule.endedAt < Schedule.WALL_TIME_MILLIS, "it ends by itself");
    }

    private void nothingIsLeft() {
        holds(schedule.leftAlive.isEmpty(), "no rank is left");
        holds(schedule.nodes.logins.stream().allMatch(login -> login.over), "no start command is left");
        holds(!schedule.nodes.isListening() && !schedule.kernel.hasConnections(), "no port or connection is left");
        holds(
                schedule.signalledAt.isPresent()
                        || scenario.hasAny(FIFO_WAITS, NODE_FREEZES)
                        || timedOutAlone()
                        || schedule.files.values().stream().noneMatch(schedule.kernel::isOpen),
                "no file is left open");
    }

    private void noOutputIsLostOrDoubled() {
        boolean readersTakeAll = !scenario.hasAny(READER_LEAVES, DISK_FILLS);
        boolean mayGiveUp =
                scenario.hasAny(READER_STALLS, READER_IS_SLOW) && (schedule.signalledAt.isPresent() || timedOutAlone());
        for (Run run : runs) {
            run.streams().forEach(stream -> {
                List<Integer> got = transcript.of(stream);
                holds(got.equals(IntStream.range(0, got.size()).boxed().toList()), "output comes once and in order");
                if (readersTakeAll && !mayGiveUp && !scenario.hasAny(NODE_FREEZES)) {
                    boolean cutOff = scenario.hasAny(NODE_DIES);
                    holds(got.size() >= (cutOff ? stream.readByLauncher : stream.written), "no output is lost");
                }
            });
            holds(
                    schedule.status != 0 || !run.succeeded() || scenario.isSweep() || transcript.hasAllOf(run),
                    "status 0 means that all output was written");
        }
        if (runs.stream().allMatch(Run::succeeded)
                && scenario.hasOnly(READER_STALLS, READER_IS_SLOW, WARN)
                && schedule.signalledAt.isEmpty()
                && runs.stream().noneMatch(run -> run.aliveAtSurvey)) {
            holds(transcript.mixedLines().isEmpty(), "lines of different ranks do not mix");
        }
    }

    private void ranksHaveTheirGracePeriod() {
        boolean cutShort = scenario.hasAny(NODE_DIES, NODE_FREEZES, INTERRUPT);
        holds(
                cutShort || runs.stream().flatMap(run -> run.ranks.stream()).noneMatch(rank -> rank.killedWhileSaving),
                "a rank gets to save its state");
    }

    private void theFirstFailureDecides() {
        Optional<Run> run = runs.stream().findFirst();
        Optional<Run.Failure> failure = run.flatMap(it -> it.firstFailure);
        long decidedBy = failure.map(Run.Failure::readAt).orElse(Long.MAX_VALUE);
        Set<Integer> allowed = new TreeSet<>();
        failure.ifPresent(it -> allowed.add(it.status()));
        schedule.causes.stream().filter(cause -> cause.at() <= decidedBy).forEach(cause -> allowed.add(cause.status()));
        if (decidedBy >= Scenario.TIME_LIMIT_MILLIS && mayTimeOut(run)) {
            allowed.add(TIMED_OUT);
        }
        if (failure.isEmpty() && run.filter(Run::succeeded).isPresent()) {
            allowed.add(0);
        }
        holds(
                allowed.contains(schedule.status),
                "the first failure decides: " + schedule.status + " is not in " + allowed);
    }

    /** The limit is on the ranks, and on the wait for them to start or answer. */
    private boolean mayTimeOut(Optional<Run> run) {
        return scenario.has(Feature.TIME_LIMIT)
                && (run.filter(it -> it.aliveAtSurvey).isPresent()
                        || scenario.hasAny(NODE_FREEZES, START_MUTE, FIFO_WAITS));
    }

    private void onlyATasksOwnOutcomeIsRecorded() {
        Set<Integer> recorded = new HashSet<>();
        for (SimulatedSweep.Entry entry : schedule.sweep.log()) {
            holds(recorded.add(entry.task()), "a task is recorded once");
            List<Run> attempts = attemptsOf(entry.task());
            Optional<Run> last = attempts.isEmpty() ? Optional.empty() : Optional.of(attempts.getLast());
            holds(last.isPresent(), "no task is recorded that did not run");
            if (entry.status() == 0) {
                holds(last.get().succeeded(), "a task is recorded as a success only if it was one");
                holds(transcript.hasAllOf(last.get()), "a task is recorded as a success only with all of its output");
                holds(
                        last.get().ranks.stream().noneMatch(rank -> rank.saving),
                        "a task that a signal ended is not recorded");
            } else if (entry.status() != TIMED_OUT || !mayTimeOut(last)) {
                holds(
                        entry.status() < 125
                                && last.get()
                                        .firstFailure
                                        .filter(failure -> failure.status() == entry.status())
                                        .isPresent(),
                        "a task's own first failure is what is recorded, not " + entry.status());
            }
        }
    }

    private void aSweepsStatusTellsWhatIsLeft() {
        List<SimulatedSweep.Entry> log = schedule.sweep.log();
        boolean whole = log.size() == scenario.launches().size();
        boolean anyFailed = log.stream().anyMatch(entry -> entry.status() != 0);
        holds(schedule.status != 0 || (whole && !anyFailed), "status 0 means that every task succeeded");
        if (schedule.causes.isEmpty() && !scenario.hasAny(NODE_REFUSES_RANKS, LOG_FAILS, FIFO_WAITS)) {
            holds(schedule.status == (anyFailed ? 1 : 0), "the status says whether a task failed");
            holds(whole || (anyFailed && scenario.has(Feature.FAIL_FAST)), "every task is run");
        }
    }

    private void waitingForOutputCostsATaskNothing() {
        if (!scenario.hasOnly(READER_STALLS, READER_IS_SLOW, WARN) || schedule.signalledAt.isPresent()) {
            return;
        }
        for (int task = 1; task <= scenario.launches().size(); task++) {
            Program program = scenario.launches().get(task - 1);
            int number = task;
            if (!program.hangs() && !program.fails()) {
                holds(attemptsOf(task).size() <= 1, "waiting for output repeats no task");
                holds(
                        schedule.sweep.log().stream().noneMatch(entry -> entry.task() == number && entry.status() != 0),
                        "waiting for output fails no task");
            }
        }
        boolean brief = scenario.launches().stream().noneMatch(program -> program.hangs() || program.fails());
        boolean fitsPipes = runs.stream().flatMap(Run::streams).allMatch(stream -> stream.written <= Rank.UNHINDERED);
        holds(
                !brief
                        || !fitsPipes
                        || runs.stream()
                                .flatMap(run -> run.ranks.stream())
                                .allMatch(rank -> rank.endedAt < Scenario.TIME_LIMIT_MILLIS),
                "waiting for output holds up no other task");
    }

    private boolean timedOutAlone() {
        return !scenario.isSweep() && mayTimeOut(runs.stream().findFirst());
    }

    private List<Run> attemptsOf(int task) {
        int program = scenario.launches().get(task - 1).number();
        return runs.stream().filter(run -> run.program.number() == program).toList();
    }

    private static void holds(boolean condition, String invariant) {
        if (!condition) {
            throw new AssertionError(invariant);
        }
    }
}
