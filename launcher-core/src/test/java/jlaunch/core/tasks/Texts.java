package jlaunch.core.tasks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import jlaunch.api.ByteText;

/** Text as the readers of tasks and logs get it. */
final class Texts {
    private Texts() {}

    static LineReader.Source source(String text) {
        return source(text, Integer.MAX_VALUE);
    }

    /** In pieces of this size, as a pipe may give it. */
    static LineReader.Source source(String text, int piece) {
        byte[] bytes = ByteText.encode(text);
        int[] at = {0};
        return () -> Arrays.copyOfRange(bytes, at[0], at[0] += Math.min(piece, bytes.length - at[0]));
    }

    static List<TaskReader.Line> tasks(LineReader.Source source) {
        TaskReader reader = new TaskReader("f", source);
        List<TaskReader.Line> lines = new ArrayList<>();
        for (Optional<TaskReader.Line> line = reader.next(true); line.isPresent(); line = reader.next(true)) {
            lines.add(line.get());
        }
        return lines;
    }

    static History history(String log) {
        History history = new History();
        LogFormat.read("log", source(log), history);
        return history;
    }

    static String header(boolean resumed) {
        return ByteText.decode(LogFormat.header(resumed));
    }

    static String line(TaskRecord record) {
        return ByteText.decode(LogFormat.finished(record));
    }
}
