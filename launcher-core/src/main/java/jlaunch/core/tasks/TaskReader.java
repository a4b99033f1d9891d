package jlaunch.core.tasks;

import com.google.common.primitives.Bytes;
import java.util.Optional;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.core.cli.ShellWords;

/** Finds and numbers the tasks among the lines of a file or a stream, which it cannot tell apart. */
final class TaskReader {
    private static final int LONGEST_LINE = 1 << 20;

    /**
     * A line that is a task.
     *
     * @param number counts tasks from 1, so that comments and blank lines can be added without upsetting a log
     */
    record Line(int number, String file, long lineNumber, String text) {
        String position() {
            return file + ":" + lineNumber;
        }

        String name() {
            return "task " + number + " (" + position() + ")";
        }

        ShellWords.Command command() {
            return ShellWords.command(text);
        }
    }

    private final String name;
    private final LineReader lines;
    private long linesRead;
    private int tasks;

    TaskReader(String name, LineReader.Source source) {
        this.name = name;
        lines = new LineReader(source, LONGEST_LINE);
    }

    /**
     * The next task; empty after the last, or if it would have to wait and may not.
     *
     * @throws LaunchException if the input is not text, so that its tasks cannot be told apart
     */
    Optional<Line> next(boolean mayWait) {
        byte[] bytes;
        while ((mayWait || lines.isAtHand()) && (bytes = lines.next()) != null) {
            linesRead++;
            boolean binary = Bytes.contains(bytes, (byte) 0);
            if (bytes.length > LONGEST_LINE && !binary) {
                throw LaunchException.input(name + ":" + linesRead + ": the line is longer than the limit of 1 MiB");
            }
            // Each line may have a byte-order mark, as files that were joined have.
            String text = new TextFile(binary ? name + ":" + linesRead : name, ByteText.decode(bytes))
                    .text()
                    .strip();
            if (!text.isEmpty() && text.charAt(0) != '#') {
                return Optional.of(new Line(++tasks, name, linesRead, text));
            }
        }
        return Optional.empty();
    }
}
