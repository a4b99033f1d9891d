package jlaunch.api;

import com.google.common.io.ByteStreams;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.function.Consumer;

/** A text file as people save it: any line ending, a byte-order mark, blank lines and {@code #} comment lines. */
public record TextFile(String name, String text) {
    private static final int MOST_MEBIBYTES = 16;
    private static final int LONGEST_LINE = 1 << 20;

    public TextFile {
        text = text.startsWith("\uFEFF") ? text.substring(1) : text;
        if (text.indexOf('\0') >= 0) {
            throw LaunchException.input(name + " holds NUL bytes; save it as plain text in UTF-8");
        }
    }

    /** Reads a file of at most 16 MiB; {@code what} says in an error what kind of file it is. */
    public static TextFile read(String what, String path) {
        return read(what, path, MOST_MEBIBYTES);
    }

    /** The same with a lower limit. */
    public static TextFile read(String what, String path, int mostMebibytes) {
        long most = (long) mostMebibytes << 20;
        try (InputStream in = new FileInputStream(path)) {
            byte[] bytes = ByteStreams.toByteArray(ByteStreams.limit(in, most + 1));
            if (bytes.length > most) {
                throw LaunchException.input(
                        "the " + what + " " + path + " is larger than the limit of " + mostMebibytes + " MiB");
            }
            return new TextFile(path, ByteText.decode(bytes));
        } catch (IOException e) {
            throw LaunchException.input("cannot read the " + what + " " + e.getMessage());
        }
    }

    /** Passes on each line that is not blank or a comment, stripped. An error gets the file and line in front. */
    public void forEachLine(Consumer<String> action) {
        int number = 0;
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
            number++;
            String content = lines.next().strip();
            if (!content.isEmpty() && content.charAt(0) != '#') {
                try {
                    if (content.length() > LONGEST_LINE) {
                        throw LaunchException.input("the line is longer than the limit of 1 MiB");
                    }
                    action.accept(content);
                } catch (LaunchException e) {
                    throw e.at(name + ":" + number);
                }
            }
        }
    }
}
