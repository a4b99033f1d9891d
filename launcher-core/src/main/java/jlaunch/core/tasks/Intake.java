package jlaunch.core.tasks;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.LaunchException;
import jlaunch.core.cli.ShellWords;
import jlaunch.core.tasks.History.Past;
import org.jspecify.annotations.Nullable;

/**
 * Decides of each line whether it is run, skipped or refused. It reads the tasks and the files that they name, so it may
 * block; one thread uses it at a time.
 */
final class Intake {
    private static final int MOST_IN_BATCH = 128;

    /** What has become of a line. */
    sealed interface Item permits Task, Skipped, Refused {
        int number();
    }

    /** It has finished in an earlier run. */
    record Skipped(TaskReader.Line line, Past past) implements Item {
        @Override
        public int number() {
            return line.number();
        }
    }

    record Refused(TaskReader.Line line, LaunchException error) implements Item {
        @Override
        public int number() {
            return line.number();
        }
    }

    private final TaskReader reader;
    private final TaskRules rules;
    private final History history;
    private @Nullable LaunchException deferred;

    Intake(TaskReader reader, TaskRules rules, History history) {
        this.reader = reader;
        this.rules = rules;
        this.history = history;
    }

    /**
     * Waits for a line, and adds those that are at hand after it. Empty after the last.
     *
     * @throws LaunchException if no more tasks can be taken, once all before that place have been given
     */
    List<Item> batch() {
        if (deferred != null) {
            throw deferred;
        }
        List<Item> items = new ArrayList<>();
        try {
            for (Optional<TaskReader.Line> line = reader.next(true); line.isPresent(); ) {
                items.add(judge(line.get()));
                line = items.size() < MOST_IN_BATCH ? reader.next(false) : Optional.empty();
            }
        } catch (LaunchException e) {
            deferred = e;
            return items.isEmpty() ? batch() : items;
        }
        return items;
    }

    LaunchException changed(String position) {
        return LaunchException.input(
                position + ": the tasks have changed since " + rules.log().orElse("the log")
                        + " was written; undo that, add tasks only at the end, or run without --resume");
    }

    private Item judge(TaskReader.Line line) {
        boolean logged = history.knows(line.number());
        try {
            ShellWords.Command command = line.command();
            Past past = logged && rules.resume().isPresent()
                    ? history.pastOf(line.number(), TaskRecord.fingerprint(command))
                    : Past.NOT_RUN;
            if (rules.skips(past)) {
                return new Skipped(line, past);
            } else if (past != Past.CHANGED) {
                return new Task(line, command, rules.lines().read(command), logged);
            }
        } catch (LaunchException e) {
            return new Refused(line, e);
        }
        throw changed(line.position());
    }
}
