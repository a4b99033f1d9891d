package jlaunch.api;

import com.google.common.io.ByteStreams;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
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
        return isDescriptor(path) ? Pipes.read(what, path, mostMebibytes) : readOnce(what, path, mostMebibytes);
    }

    /** Whether a path stands for a descriptor, as {@code <(command)} gives, and so means nothing to another process. */
    public static boolean isDescriptor(String path) {
        return path.startsWith("/dev/fd/") || path.equals("/dev/stdin") || path.startsWith("/proc/self/fd/");
    }

    /** A pipe gives its text only once, but an option that names one may be read again, as for each task. */
    private static final class Pipes {
        private static final int MOST_KEPT = 8;
        private static final SequencedMap<Object, TextFile> READ = new LinkedHashMap<>();

        static synchronized TextFile read(String what, String path, int mostMebibytes) {
            Optional<Object> pipe = identity(path);
            if (pipe.isEmpty()) {
                return readOnce(what, path, mostMebibytes);
            }
            TextFile file = READ.computeIfAbsent(pipe.get(), _ -> readOnce(what, path, mostMebibytes));
            if (READ.size() > MOST_KEPT) {
                READ.pollFirstEntry();
            }
            return file;
        }

        private static Optional<Object> identity(String path) {
            try {
                BasicFileAttributes file = Files.readAttributes(Path.of(path), BasicFileAttributes.class);
                return Optional.ofNullable(file.isOther() ? file.fileKey() : null);
            } catch (IOException | InvalidPathException e) {
                return Optional.empty(); // Reading it will say why.
            }
        }
    }

    private static TextFile readOnce(String what, String path, int mostMebibytes) {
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
