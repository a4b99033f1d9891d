package jlaunch.core.tasks;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import jlaunch.api.LaunchException;
import jlaunch.core.cluster.SlotScheduler;
import jlaunch.core.map.MapRequest;
import org.jspecify.annotations.Nullable;

/** Goes through all of a file's tasks before any starts, for lines that cannot be read or can never fit. */
final class TaskCheck {
    private static final int MOST_ERRORS = 10;

    private final SlotScheduler scheduler;
    private final List<String> errors = new ArrayList<>();
    private @Nullable MapRequest lastMap;
    private int lastRanks;

    TaskCheck(SlotScheduler scheduler) {
        this.scheduler = scheduler;
    }

    /**
     * Returns the number of tasks. Each that would run is passed on with its number of ranks.
     *
     * @throws LaunchException with the errors of the first few bad lines
     */
    int run(Intake intake, ObjIntConsumer<Task> runs, Consumer<Intake.Skipped> skips) {
        int count = 0;
        try {
            for (List<Intake.Item> batch = intake.batch();
                    errors.size() < MOST_ERRORS && !batch.isEmpty();
                    batch = intake.batch()) {
                for (Intake.Item item : batch) {
                    if (item instanceof Task task) {
                        fit(task, runs);
                    } else if (item instanceof Intake.Skipped skipped) {
                        skips.accept(skipped);
                    } else if (item instanceof Intake.Refused refused) {
                        errors.add(refused.error().at(refused.line().position()).reason());
                    }
                }
                count = batch.getLast().number();
            }
        } catch (LaunchException e) {
            errors.add(e.reason());
        }
        if (!errors.isEmpty()) {
            throw LaunchException.input(
                    String.join("\njlaunch: ", errors.subList(0, Math.min(errors.size(), MOST_ERRORS))));
        }
        return count;
    }

    @SuppressWarnings("ReferenceEquality") // Lines with the same options share their request for slots.
    private void fit(Task task, ObjIntConsumer<Task> runs) {
        try {
            if (task.request().map() != lastMap) {
                lastRanks = scheduler.check(task.request().map()).ranks().size();
                lastMap = task.request().map();
            }
        } catch (LaunchException e) {
            errors.add(e.at(task.line().position()).reason());
            return;
        }
        runs.accept(task, lastRanks);
    }
}
