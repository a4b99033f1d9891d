package jlaunch.api;

import com.google.common.io.ByteStreams;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/** A text file as people save it: any line ending, a byte-order mark, blank lines and {@code #} comment lines. */
public record TextFile(String name, String text) {
    private static final int MAX_BYTES = 64 << 20;

    public TextFile {
        text = text.startsWith("\uFEFF") ? text.substring(1) : text;
        if (text.indexOf('\0') >= 0) {
            throw LaunchException.input(name + " holds NUL bytes; save it as plain text in UTF-8");
        }
    }

    /** Reads a file of at most 64 MiB; {@code what} says in an error what kind of file it is. */
    public static TextFile read(String what, String path) {
        try (InputStream in = new FileInputStream(path)) {
            byte[] bytes = ByteStreams.toByteArray(ByteStreams.limit(in, MAX_BYTES + 1L));
            if (bytes.length > MAX_BYTES) {
                throw LaunchException.input("the " + what + " " + path + " is larger than the limit of 64 MiB");
            }
            return new TextFile(path, ByteText.decode(bytes));
        } catch (IOException e) {
            throw LaunchException.input("cannot read the " + what + " " + e.getMessage());
        }
    }

    /** Passes on each line that is not blank or a comment, stripped. An error gets the file and line in front. */
    public void forEachLine(Consumer<String> action) {
        int number = 0;
        for (String line : text.lines().toList()) {
            number++;
            String content = line.strip();
            if (!content.isEmpty() && content.charAt(0) != '#') {
                try {
                    action.accept(content);
                } catch (LaunchException e) {
                    throw e.at(name + ":" + number);
                }
            }
        }
    }
}
