package jlaunch.core.tasks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import jlaunch.api.LaunchException;
import jlaunch.core.job.Outcome;
import jlaunch.core.supervisor.Cause;
import jlaunch.core.supervisor.Job;
import jlaunch.core.supervisor.Session;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.linux.Signals;

/** Keeps a session's slots full of tasks until there are no more, or something halts the run. */
final class TaskRun {
    /** Tasks submitted beyond the slots, so that there is always one to fill a gap. */
    private static final int BACKLOG = 64;

    private static final int PROGRESS_MILLIS = 250;
    private static final int SOME_FAILED = 1;

    private final Session session;
    private final TaskRules rules;
    private final TaskSource source;
    private final Optional<TaskLog> log;
    private final Tally tally;
    private final int window;
    private final IntConsumer onEnd;
    private final Map<Integer, Job> jobs = new HashMap<>();
    private final Deadline progress;
    private int haltStatus = -1;
    private boolean started;
    private boolean ended;

    TaskRun(
            Session session,
            TaskRules rules,
            TaskSource source,
            Optional<TaskLog> log,
            Tally tally,
            int slots,
            IntConsumer onEnd) {
        this.session = session;
        this.rules = rules;
        this.source = source;
        this.log = log;
        this.tally = tally;
        this.onEnd = onEnd;
        window = slots + BACKLOG;
        progress = new Deadline(session.loop());
    }

    void start() {
        started = true;
        if (session.console().showsStatus()) {
            progress.set(PROGRESS_MILLIS, this::showProgress);
        }
        fill();
    }

    /** Submits tasks for as long as there is room, and ends the run after the last. */
    void fill() {
        while (started && haltStatus < 0 && jobs.size() < window) {
            Optional<Task> next = source.poll();
            if (next.isEmpty()) {
                break;
            }
            admit(next.get());
        }
        if (!ended && jobs.isEmpty() && (haltStatus >= 0 || (started && source.isExhausted()))) {
            ended = true;
            progress.clear();
            if (started) {
                session.console().say(tally.summary());
            }
            onEnd.accept(haltStatus >= 0 ? haltStatus : tally.anyFailed() ? SOME_FAILED : 0);
        }
    }

    /** A signal to jlaunch, which the running tasks get too. */
    void signal(int signal) {
        signalled(signal);
        forEachJob(job -> job.signal(signal));
    }

    /** After a signal that ends jobs, no task starts, and those that it ends do not count as finished. */
    void signalled(int signal) {
        if (Signals.endsJobs(signal) && haltStatus < 0) {
            haltStatus = 128 + signal;
            forEachJob(job -> {
                if (!job.hasStarted()) {
                    job.cancel(haltStatus, "");
                }
            });
            fill();
        }
    }

    void halt(LaunchException error) {
        session.console().say(error.reason());
        halt(error.category().exitStatus());
    }

    private void halt(int status) {
        if (haltStatus < 0) {
            haltStatus = status;
            forEachJob(job -> job.cancel(status, ""));
            session.loop().post(this::fill);
        }
    }

    private void forEachJob(Consumer<Job> action) {
        List.copyOf(jobs.values()).forEach(action);
    }

    /** A file's lines have all been checked. A stream's can only be as they come, and a bad one fails alone. */
    private void admit(Task task) {
        try {
            TaskLog.Past past = log.map(it -> it.pastOf(task)).orElse(TaskLog.Past.NOT_RUN);
            if (past == TaskLog.Past.CHANGED) {
                halt(changed(task.position(), log.orElseThrow()));
            } else if (past == TaskLog.Past.SUCCEEDED || (past == TaskLog.Past.FAILED && !rules.rerunFailed())) {
                tally.finished(task, past == TaskLog.Past.SUCCEEDED, true);
            } else {
                attempt(task, 1);
            }
        } catch (LaunchException e) {
            session.console().say(task.name() + ": " + e.reason());
            failed(task);
        }
    }

    static LaunchException changed(String position, TaskLog log) {
        return LaunchException.input(position + ": the tasks have changed since " + log.path()
                + " was written; undo that, add tasks only at the end, or run without --resume");
    }

    private void attempt(Task task, int attempt) {
        jobs.put(task.number(), session.submit(rules.request(task, attempt), outcome -> {
            Job job = Objects.requireNonNull(jobs.remove(task.number()));
            try {
                finished(task, attempt, job, outcome);
            } catch (LaunchException e) {
                halt(e);
            }
            fill();
        }));
    }

    private void finished(Task task, int attempt, Job job, Outcome outcome) {
        if (job.cause() == Cause.READER_GONE) {
            halt(outcome.status());
        }
        // One that saved its state and exited with 0 when the allocation ended is not finished either.
        if (haltStatus >= 0 && (outcome.interrupted() || !outcome.succeeded())) {
            tally.stopped();
            return;
        }
        boolean retry = !outcome.succeeded() && attempt <= rules.retries();
        for (String message : outcome.messages()) {
            session.console().say(task.name() + ": " + message);
        }
        if (retry) {
            session.console().say(task.name() + ": trying again, " + attempt + " of " + rules.retries());
            attempt(task, attempt + 1);
            return;
        }
        log.ifPresent(it -> it.record(task, outcome.status(), attempt, job.startMillis(), System.currentTimeMillis()));
        if (outcome.succeeded()) {
            tally.finished(task, true, false);
        } else {
            failed(task);
        }
    }

    private void failed(Task task) {
        tally.finished(task, false, false);
        if (rules.failFast()) {
            halt(SOME_FAILED);
        }
    }

    private void showProgress() {
        if (session.console().showsStatus()) {
            session.console()
                    .showStatus(tally.progress(
                            jobs.values().stream().filter(Job::hasStarted).count()));
        }
        progress.set(PROGRESS_MILLIS, this::showProgress);
    }
}
