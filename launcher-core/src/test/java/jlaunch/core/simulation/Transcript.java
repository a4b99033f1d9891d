package jlaunch.core.simulation;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What all readers have got, traced back to the streams that wrote it. */
final class Transcript {
    private static final Pattern TOKEN = Pattern.compile("<([^:<>]+):(\\d+)>");

    private final Map<String, List<Integer>> byStream = new HashMap<>();
    private final List<String> mixedLines = new ArrayList<>();

    Transcript(Collection<Reader> readers) {
        readers.stream().flatMap(reader -> reader.text().lines()).forEach(this::add);
    }

    /** The numbers of a stream's writes, as they arrived. */
    List<Integer> of(Rank.Stream stream) {
        return byStream.getOrDefault(stream.name, List.of());
    }

    boolean hasAllOf(Run run) {
        return run.streams().allMatch(stream -> of(stream).size() == stream.written);
    }

    /** Those with the writes of more than one stream. */
    List<String> mixedLines() {
        return mixedLines;
    }

    private void add(String line) {
        Set<String> streams = new HashSet<>();
        for (MatchResult token : TOKEN.matcher(line).results().toList()) {
            streams.add(token.group(1));
            byStream.computeIfAbsent(token.group(1), _ -> new ArrayList<>()).add(Integer.parseInt(token.group(2)));
        }
        if (streams.size() > 1) {
            mixedLines.add(line);
        }
    }
}
