package jlaunch.ssh;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jlaunch.api.Environment;
import jlaunch.api.TextFile;
import jlaunch.api.Words;

/**
 * The lines of the user's and then the system's ssh configuration, with {@code Include} followed. A wildcard in an
 * included path may be one {@code *} in its last part.
 */
final class SshConfig {
    /** Long enough for a node that is busy, short enough to name a dead one before the launch's own deadline. */
    static final int CONNECT_SECONDS = 20;

    /** As in OpenSSH. */
    private static final int MAX_INCLUDE_DEPTH = 16;

    private static final CharMatcher SEPARATOR = CharMatcher.anyOf(" \t=");

    private record Line(String keyword, String value) {}

    private final String home;
    private final List<Line> lines = new ArrayList<>();

    private SshConfig(String home) {
        this.home = home;
    }

    static SshConfig read(Environment environment) {
        return read(environment.get("HOME").orElseGet(() -> System.getProperty("user.home")), "/etc/ssh");
    }

    static SshConfig read(String home, String systemDirectory) {
        SshConfig config = new SshConfig(home);
        config.add(new File(home, ".ssh/config"), home + "/.ssh", 0);
        config.lines.add(new Line("host", "*"));
        config.add(new File(systemDirectory, "ssh_config"), systemDirectory, 0);
        return config;
    }

    private void add(File file, String directory, int depth) {
        if (depth > MAX_INCLUDE_DEPTH || !file.isFile() || !file.canRead()) {
            return;
        }
        TextFile.read("ssh configuration", file.getPath()).forEachLine(text -> {
            List<String> parts = Splitter.on(SEPARATOR).limit(2).splitToList(text);
            Line line = new Line(Ascii.toLowerCase(parts.getFirst()), SEPARATOR.trimLeadingFrom(parts.getLast()));
            if (!line.keyword.equals("include")) {
                lines.add(line);
                return;
            }
            Line block = openBlock();
            for (String pattern : Words.of(line.value)) {
                String path = expand(pattern);
                for (File included : matches(path.startsWith("/") ? new File(path) : new File(directory, path))) {
                    add(included, directory, depth + 1);
                    lines.add(block);
                }
            }
        });
    }

    private Line openBlock() {
        return lines.reversed().stream()
                .filter(SshConfig::opensBlock)
                .findFirst()
                .orElse(new Line("host", "*"));
    }

    private static boolean opensBlock(Line line) {
        return line.keyword.equals("host") || line.keyword.equals("match");
    }

    private static List<File> matches(File pattern) {
        List<String> ends = Splitter.on('*').limit(2).splitToList(pattern.getName());
        if (ends.size() == 1) {
            return List.of(pattern);
        }
        File[] files = pattern.getAbsoluteFile()
                .toPath()
                .resolveSibling(".")
                .toFile()
                .listFiles((_, name) -> name.startsWith(ends.getFirst()) && name.endsWith(ends.getLast()));
        return files == null ? List.of() : Arrays.stream(files).sorted().toList();
    }

    /** A path without its quotes, and with {@code ~} and {@code %d} replaced by the home directory. */
    String expand(String path) {
        String bare = CharMatcher.is('"').trimFrom(path).replace("%d", home);
        return bare.startsWith("~/") ? home + bare.substring(1) : bare;
    }

    /** Whether the keyword is set, for whatever host. */
    boolean mentions(String keyword) {
        return lines.stream().anyMatch(line -> line.keyword.equalsIgnoreCase(keyword));
    }

    /** The configuration without its {@code Match} blocks, whose settings JSch would give to the block before. */
    String hostBlocks() {
        StringBuilder text = new StringBuilder();
        boolean skipping = false;
        for (Line line : lines) {
            skipping = opensBlock(line) ? line.keyword.equals("match") : skipping;
            if (!skipping) {
                String keyword = line.keyword.equals("host") ? "Host" : line.keyword;
                text.append(keyword).append(' ').append(line.value).append('\n');
            }
        }
        return text.toString();
    }
}
