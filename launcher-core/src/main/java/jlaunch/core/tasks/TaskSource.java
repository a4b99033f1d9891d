package jlaunch.core.tasks;

import java.util.Iterator;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.api.TextFile;

/** Where tasks come from, one at a time, so that only those about to run are held as requests. */
interface TaskSource {
    /** The next task, if one is at hand. */
    Optional<Task> poll();

    boolean isExhausted();

    /** Numbers the lines of a file or stream, and passes on those that are tasks. */
    final class Numbering {
        private final String name;
        private int lines;
        private int tasks;

        Numbering(String name) {
            this.name = name;
        }

        Optional<Task> next(String line) {
            lines++;
            String text = line.strip();
            return text.isEmpty() || text.startsWith("#")
                    ? Optional.empty()
                    : Optional.of(new Task(++tasks, name + ":" + lines, text));
        }
    }

    /** The tasks of a file. */
    final class OfFile implements TaskSource {
        private final Iterator<String> lines;
        private final Numbering numbering;

        OfFile(TextFile file) {
            lines = file.text().lines().iterator();
            numbering = new Numbering(file.name());
        }

        @Override
        public Optional<Task> poll() {
            Optional<Task> task = Optional.empty();
            while (task.isEmpty() && lines.hasNext()) {
                task = numbering.next(lines.next());
            }
            return task;
        }

        @Override
        public boolean isExhausted() {
            return !lines.hasNext();
        }

        void forEach(Consumer<Task> action) {
            while (!isExhausted()) {
                poll().ifPresent(action);
            }
        }
    }
}
