package jlaunch.ssh;

import com.google.common.base.Splitter;
import java.io.File;
import java.util.List;
import java.util.regex.Pattern;
import jlaunch.api.TextFile;
import jlaunch.api.Words;

/** Picks one host's lines from known-hosts files. Clusters list their nodes by wildcard, which JSch cannot match. */
final class KnownHostsFiles {
    private KnownHostsFiles() {}

    /** The lines whose patterns match, with the name in their place; and the hashed lines, which JSch matches. */
    static String linesFor(String name, List<String> files) {
        StringBuilder lines = new StringBuilder();
        for (String file : files) {
            if (!new File(file).canRead()) {
                continue;
            }
            TextFile.read("known-hosts file", file).forEachLine(line -> {
                List<String> words = Words.of(line);
                int at = line.startsWith("@") ? 1 : 0; // after @revoked or @cert-authority
                if (words.size() < at + 3) {
                    return;
                }
                boolean hashed = words.get(at).startsWith("|");
                if (hashed || matches(words.get(at), name)) {
                    lines.append(at == 1 ? words.getFirst() + " " : "")
                            .append(hashed ? words.get(at) : name)
                            .append(" " + words.get(at + 1) + " " + words.get(at + 2) + "\n");
                }
            });
        }
        return lines.toString();
    }

    private static boolean matches(String patterns, String name) {
        boolean found = false;
        for (String pattern : Splitter.on(',').split(patterns)) {
            boolean negated = pattern.startsWith("!");
            if (matchesGlob(pattern.substring(negated ? 1 : 0), name)) {
                if (negated) {
                    return false;
                }
                found = true;
            }
        }
        return found;
    }

    private static boolean matchesGlob(String glob, String name) {
        if (!glob.contains("*") && !glob.contains("?")) {
            return glob.equalsIgnoreCase(name);
        }
        return name.matches(
                "(?i)" + Pattern.quote(glob).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"));
    }
}
