package jlaunch.core.tasks;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import jlaunch.api.LaunchException;
import jlaunch.core.job.Outcome;
import jlaunch.core.map.Pool;
import jlaunch.core.supervisor.Cause;
import jlaunch.core.supervisor.Job;
import jlaunch.core.supervisor.Session;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.linux.Signals;

/**
 * Keeps a session's slots full of tasks until there are no more, or something ends the run, and acts on the {@link Fate}
 * of each attempt. It has no clock, thread or file of its own.
 */
final class TaskRun {
    /** Tasks submitted beyond the slots, so that there is always one to fill a gap. */
    private static final int BACKLOG = 64;

    /** Tasks are submitted so many at a time, which costs less than half as much as one by one. */
    private static final int REFILL = 32;

    /** No more tasks are read while those that wait have this much text. */
    private static final int MOST_WAITING_TEXT = 1 << 20;

    /** A scheduler that ends the allocation may signal a rank this long before it signals the rank's proxy. */
    private static final int SIGNAL_MILLIS = 500;

    /** How often a task is tried that cannot be started even alone. */
    private static final int MOST_REFUSALS = 3;

    /** So many faults of the machine, with no task finishing between them, end the run. */
    private static final int MOST_FAULTS = 8;

    /** How long the log's disk may hold up the end of a run that has been signalled. */
    private static final int LAST_RECORDS_MILLIS = 5000;

    private static final int PROGRESS_MILLIS = 250;
    private static final int SOME_FAILED = 1;
    private static final int SYSTEM = LaunchException.Category.SYSTEM.exitStatus();

    /**
     * Where the run meets the world.
     *
     * @param tasks as {@link Intake#batch}; it is called off the event loop
     * @param log appends to the log; likewise
     * @param isLost of a host
     */
    record Ports(
            Supplier<List<Intake.Item>> tasks, Optional<Consumer<byte[]>> log, Pool pool, Predicate<String> isLost) {}

    private enum Phase {
        /** The proxies are being started. */
        OPENING,
        RUNNING,
        /** No task starts, and those that run may finish. */
        DRAINING,
        /** The tasks that run are being ended. */
        HALTING,
        CLOSING,
        ENDED
    }

    private final Session session;
    private final TaskRules rules;
    private final Ports ports;
    private final Tally tally;
    private final IntConsumer onEnd;
    private final Backlog backlog;
    private final Throttle throttle;
    private final Journal journal;
    private final Attempt.Means means;
    private final Set<Attempt> attempts = new LinkedHashSet<>();
    private final Deadline timer;
    private Phase phase = Phase.OPENING;
    private int waitingText;
    private int faultsInRow;
    private int status;
    private boolean opened;
    private boolean inputEnded;
    private boolean logFailed;
    private boolean toldOfLoss;

    TaskRun(Session session, TaskRules rules, Ports ports, Tally tally, IntConsumer onEnd) {
        this.session = session;
        this.rules = rules;
        this.ports = ports;
        this.tally = tally;
        this.onEnd = onEnd;
        backlog = new Backlog(session.loop(), ports.tasks, this::fill);
        throttle = new Throttle(session.loop());
        journal = new Journal(session.loop(), ports.log, this::cannotLog);
        means = new Attempt.Means(session, rules, throttle, journal, this::leftQueue);
        timer = new Deadline(session.loop());
        session.overview().showProgress(() -> tally.progress(throttle.running()));
        backlog.fetch();
    }

    /** The proxies are up. */
    void start() {
        if (phase == Phase.OPENING) {
            phase = Phase.RUNNING;
            opened = true;
            if (session.console().showsStatus()) {
                timer.set(PROGRESS_MILLIS, this::showProgress);
            }
            fill();
        }
    }

    /** The proxies cannot be started. */
    void abort(LaunchException error) {
        session.console().say(error.reason());
        halt(error.category().exitStatus());
    }

    /** A signal to jlaunch, which the running tasks get too. */
    void signal(int signal) {
        signalled(signal);
        List.copyOf(attempts).forEach(attempt -> attempt.job.signal(signal));
    }

    /** After a signal that ends jobs, no task starts, and those that it ends do not count as finished. */
    void signalled(int signal) {
        if (Signals.endsJobs(signal) && phase == Phase.CLOSING) {
            status = 128 + signal;
            end();
        } else if (Signals.endsJobs(signal)) {
            windDown(Phase.HALTING, 128 + signal, false);
        }
    }

    private void halt(int exitStatus) {
        windDown(Phase.HALTING, exitStatus, true);
    }

    private void drain() {
        windDown(Phase.DRAINING, SYSTEM, false);
    }

    private void windDown(Phase next, int exitStatus, boolean cancelRunning) {
        if (phase.compareTo(next) < 0) {
            phase = next;
            status = exitStatus;
            // From the back, or each would hand its slots to the next.
            for (Attempt attempt : List.copyOf(attempts).reversed()) {
                if (!attempt.job.hasStarted() || (cancelRunning && attempt.job.phase() == Job.Phase.RUNNING)) {
                    attempt.job.callOff(exitStatus);
                }
            }
            session.loop().post(this::fill);
        }
    }

    /** Submits tasks for as long as there is room, and ends the run after the last. */
    private void fill() {
        int enough = ports.pool.totalSlots() + BACKLOG;
        int most = attempts.size() < enough ? enough + REFILL : 0;
        while (phase == Phase.RUNNING
                && attempts.size() < most
                && waitingText < MOST_WAITING_TEXT
                && backlog.hasNext()) {
            admit(backlog.next());
        }
        if (phase == Phase.RUNNING && backlog.isExhausted() && !inputEnded) {
            inputEnded = true;
            backlog.error().ifPresent(error -> {
                session.console().say(error.reason());
                status = error.category().exitStatus();
            });
        }
        boolean lastIn = phase == Phase.RUNNING ? inputEnded : phase == Phase.DRAINING || phase == Phase.HALTING;
        if (lastIn && attempts.isEmpty()) {
            timer.clear();
            if (phase == Phase.HALTING) {
                timer.set(LAST_RECORDS_MILLIS, this::end);
            }
            phase = Phase.CLOSING;
            journal.flush(this::end);
        }
    }

    private void end() {
        if (phase == Phase.CLOSING) {
            phase = Phase.ENDED;
            timer.clear();
            throttle.close();
            if (opened) {
                session.console().say(tally.summary());
            }
            boolean left = logFailed || tally.unfinished() > 0;
            onEnd.accept(status != 0 ? status : left ? SYSTEM : tally.anyFailed() ? SOME_FAILED : 0);
        }
    }

    /** A file's lines have all been checked. A stream's can only be as they come, and a bad one fails alone. */
    private void admit(Intake.Item item) {
        tally.arrived(item.number());
        if (item instanceof Task task) {
            submit(task, Attempt.Before.NONE);
        } else if (item instanceof Intake.Skipped skipped) {
            tally.skipped(item.number(), skipped.past());
        } else if (item instanceof Intake.Refused refused) {
            session.console().say(refused.line().name() + ": " + refused.error().reason());
            failed(item.number());
        }
    }

    private void submit(Task task, Attempt.Before before) {
        if (phase == Phase.RUNNING) {
            waitingText += task.line().text().length();
            attempts.add(new Attempt(means, task, before, this::ended));
        }
    }

    private void leftQueue(Task task) {
        if (waitingText >= MOST_WAITING_TEXT) {
            session.loop().post(this::fill);
        }
        waitingText -= task.line().text().length();
    }

    private void ended(Attempt attempt, Outcome outcome) {
        if (attempt.job.cause() == Cause.READER_GONE) {
            halt(outcome.status());
        }
        if (attempt.job.cause() == Cause.RANK && Fate.mayBeFromOutside(outcome) && phase != Phase.HALTING) {
            session.loop().after(SIGNAL_MILLIS, () -> settle(attempt, outcome));
        } else {
            settle(attempt, outcome);
        }
    }

    private void settle(Attempt attempt, Outcome outcome) {
        attempts.remove(attempt);
        // One that never had nodes can only have been refused for a lost one.
        boolean nodeLost = attempt.hosts().isEmpty() || attempt.hosts().stream().anyMatch(ports.isLost);
        Fate fate = Fate.of(attempt.job, outcome, phase == Phase.HALTING, nodeLost);
        switch (fate) {
            case SUCCEEDED, FAILED -> finished(attempt, outcome);
            case IMPOSSIBLE -> {
                report(attempt, outcome);
                failed(attempt.task.number());
            }
            case STOPPED -> {}
            case OUTPUT_LOST -> {
                if (phase == Phase.RUNNING) {
                    report(attempt, outcome);
                    stopBecause("output cannot be written");
                }
            }
            case NODE_LOST -> lostNode(attempt, outcome);
            case NOT_STARTED -> notStarted(attempt, outcome);
            case LET_DOWN -> letDown(attempt, outcome);
        }
        if (!attempt.hadTurn()) {
            leftQueue(attempt.task);
        } else if (fate != Fate.NOT_STARTED) {
            throttle.ended();
        }
        fill();
    }

    private void finished(Attempt attempt, Outcome outcome) {
        faultsInRow = 0;
        report(attempt, outcome);
        if (outcome.succeeded() || !retry(attempt)) {
            journal.add(LogFormat.finished(attempt.record(outcome.status())));
            if (outcome.succeeded()) {
                tally.finished(attempt.task.number(), true);
            } else {
                failed(attempt.task.number());
            }
        }
    }

    /** Returns whether the task has a retry left. A run that is ending leaves that to the one that resumes it. */
    private boolean retry(Attempt attempt) {
        int failures = attempt.before.failures() + 1;
        if (failures <= rules.retries() && phase == Phase.RUNNING) {
            say(attempt, "trying again, " + failures + " of " + rules.retries());
            submit(attempt.task, attempt.next(1, 0));
        }
        return failures <= rules.retries();
    }

    private void failed(int number) {
        tally.finished(number, false);
        if (rules.failFast()) {
            halt(SOME_FAILED);
        }
    }

    /** A task that was running is not tried again unasked: it may be what brought its node down. */
    private void lostNode(Attempt attempt, Outcome outcome) {
        if (attempt.job.hasStarted()) {
            report(attempt, outcome);
        }
        if (ports.pool.slots().keySet().stream().allMatch(ports.isLost)) {
            stopBecause("no node is left");
        } else if (attempt.job.hasStarted()) {
            leaveOrRetry(attempt);
        } else if (!attempt.hosts().isEmpty()) {
            submit(attempt.task, attempt.next(0, 0));
        } else if (!toldOfLoss && phase == Phase.RUNNING) {
            toldOfLoss = true;
            say(attempt, "needs a node that is lost; it and any like it are left unfinished");
        }
    }

    private void notStarted(Attempt attempt, Outcome outcome) {
        if (!throttle.hasSlowed() && phase == Phase.RUNNING) {
            report(attempt, outcome);
            session.console().say("running fewer tasks at a time, and trying again");
        }
        int refusals = throttle.refused() ? 1 : 0;
        if (attempt.before.refusals() + refusals < MOST_REFUSALS) {
            submit(attempt.task, attempt.next(0, refusals));
        } else {
            report(attempt, outcome);
        }
        countFault(refusals);
    }

    private void letDown(Attempt attempt, Outcome outcome) {
        report(attempt, outcome);
        countFault(1);
        leaveOrRetry(attempt);
    }

    private void countFault(int faults) {
        faultsInRow += faults;
        if (faultsInRow >= MOST_FAULTS) {
            stopBecause("one task after another is let down by the machine");
        }
    }

    private void leaveOrRetry(Attempt attempt) {
        if (!retry(attempt) && rules.failFast()) {
            halt(SYSTEM);
        }
    }

    private void cannotLog(LaunchException error) {
        if (!logFailed) {
            logFailed = true;
            session.console().say(error.reason());
            stopBecause("progress cannot be recorded");
        }
    }

    private void stopBecause(String reason) {
        if (phase == Phase.RUNNING) {
            session.console()
                    .say("starting no more tasks, as " + reason
                            + (ports.log.isPresent() ? "; --resume runs the rest" : ""));
            drain();
        }
    }

    private void report(Attempt attempt, Outcome outcome) {
        outcome.messages().forEach(message -> say(attempt, message));
    }

    private void say(Attempt attempt, String message) {
        session.console().say(attempt.task.line().name() + ": " + message);
    }

    private void showProgress() {
        if (session.console().showsStatus()) {
            session.console().showStatus(tally.progress(throttle.running()));
        }
        timer.set(PROGRESS_MILLIS, this::showProgress);
    }
}
