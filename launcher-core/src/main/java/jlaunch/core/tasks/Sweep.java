package jlaunch.core.tasks;

import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import jlaunch.api.LaunchException;
import jlaunch.core.cluster.SlotScheduler;

/** A task file as it was when jlaunch started, with its rules and what earlier runs have done of it. */
record Sweep(String name, Snapshot text, TaskRules rules, History history) {
    private static final int MOST_MEBIBYTES = 64;

    static Snapshot read(String path) {
        return Snapshot.read("task file", path, MOST_MEBIBYTES);
    }

    /** Its tasks from the first. */
    Intake intake() {
        return new Intake(new TaskReader(name, text.open()), rules, history);
    }

    /**
     * Returns the number of tasks.
     *
     * @throws LaunchException if a line is bad, or the file is not the one that is resumed
     */
    int check(SlotScheduler scheduler) {
        return check(scheduler, (_, _) -> {}, _ -> {});
    }

    /** Also passes on each task that would run, with its number of ranks, and each that would not. */
    int check(SlotScheduler scheduler, ObjIntConsumer<Task> runs, Consumer<Intake.Skipped> skips) {
        Intake intake = intake();
        int count = new TaskCheck(scheduler).run(intake, runs, skips);
        if (rules.resume().isPresent() && history.lastSuccess() > count) {
            throw intake.changed(name);
        }
        return count;
    }
}
