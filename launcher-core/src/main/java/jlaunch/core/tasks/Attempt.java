package jlaunch.core.tasks;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import jlaunch.api.LaunchException;
import jlaunch.core.cluster.Grant;
import jlaunch.core.job.Outcome;
import jlaunch.core.supervisor.Gate;
import jlaunch.core.supervisor.Job;
import jlaunch.core.supervisor.Session;
import jlaunch.platform.linux.Fd;

/**
 * One go at a task. When its job has got slots, it waits for its turn, has the log withdraw any earlier outcome, gets
 * the task's files ready, and only then lets the ranks start.
 */
final class Attempt implements Gate {
    /**
     * What the goes before this one came to.
     *
     * @param failures how many ran and failed
     * @param refusals how many could not be started although nothing else was running
     * @param opened whether one has opened the task's output files
     */
    record Before(int failures, int refusals, boolean opened) {
        static final Before NONE = new Before(0, 0, false);
    }

    /** What all attempts of a run share. */
    record Means(Session session, TaskRules rules, Throttle throttle, Journal journal, Consumer<Task> onTurn) {}

    final Task task;
    final Before before;
    final Job job;

    private final Means means;
    private Optional<Grant> grant = Optional.empty();
    private int input = TaskFiles.NO_INPUT;
    private boolean hadTurn;

    Attempt(Means means, Task task, Before before, BiConsumer<Attempt, Outcome> onOutcome) {
        this.means = means;
        this.task = task;
        this.before = before;
        job = means.session.submit(means.rules.request(task, before.opened), this, outcome -> {
            closeInput();
            onOutcome.accept(this, outcome);
        });
        job.setName(task.line().name());
    }

    /** Whether the throttle has let it through. */
    boolean hadTurn() {
        return hadTurn;
    }

    /** What the next go starts from, with so many more failures and refusals. */
    Before next(int failures, int refusals) {
        return new Before(before.failures + failures, before.refusals + refusals, before.opened || job.hasStarted());
    }

    List<String> hosts() {
        return grant.map(it -> it.map().hosts()).orElse(List.of());
    }

    TaskRecord record(int status) {
        return new TaskRecord(
                task.number(),
                status,
                before.failures + 1,
                job.startMillis(),
                job.endMillis() - job.startMillis(),
                TaskRecord.fingerprint(task.command()),
                task.command().text(),
                grant.map(SlotList::of).orElse(""),
                job.meter().cpuMillis(),
                job.meter().peakKib());
    }

    @Override
    public void admit(Grant granted, IntConsumer start) {
        grant = Optional.of(granted);
        means.throttle.await(() -> {
            hadTurn = isWanted();
            if (hadTurn) {
                withdrawOutcome(() -> prepare(start));
                means.onTurn.accept(task);
            }
            return hadTurn;
        });
    }

    /** From here on, what the task left in an earlier run may be half overwritten. */
    private void withdrawOutcome(Runnable next) {
        boolean withdraws = task.logged() && !before.opened;
        if (withdraws) {
            means.journal.add(LogFormat.startedAgain(task.number()));
        }
        if (withdraws || means.journal.isBackedUp()) {
            means.journal.flush(next);
        } else {
            next.run();
        }
    }

    private void prepare(IntConsumer start) {
        if (!isWanted() || !TaskFiles.areNeeded(task)) {
            start.accept(TaskFiles.NO_INPUT);
            return;
        }
        means.session
                .loop()
                .offload(
                        () -> TaskFiles.prepare(task),
                        fd -> {
                            input = fd;
                            start.accept(fd);
                            if (job.phase() == Job.Phase.ENDED) {
                                closeInput();
                            }
                        },
                        this::refuse);
    }

    private void refuse(LaunchException error) {
        if (isWanted()) {
            job.refuse(error);
        }
    }

    private boolean isWanted() {
        return job.phase() == Job.Phase.WAITING;
    }

    private void closeInput() {
        if (input != TaskFiles.NO_INPUT) {
            Fd.close(input);
            input = TaskFiles.NO_INPUT;
        }
    }
}
