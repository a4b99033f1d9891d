package jlaunch.core.cli;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.HostSlots;
import jlaunch.api.Words;

/**
 * The value of {@code -map-by}, which for Open MPI says several things at once: {@code ppr:2:node:PE=4,OVERSUBSCRIBE}.
 *
 * @param policy how ranks go to hosts: node, slot, seq, rankfile, or nothing
 * @param perNode the N of {@code ppr:N:node}, or 0
 * @param flags those among {@link #FLAGS}
 * @param inNode what is left, which is about the CPUs of one host
 */
record MapBy(String policy, int perNode, Optional<String> file, List<String> flags, Optional<String> inNode) {
    static final MapBy NONE = new MapBy("", 0, Optional.empty(), List.of(), Optional.empty());

    private static final List<String> POLICIES = List.of("node", "slot", "seq", "rankfile");
    private static final List<String> FLAGS =
            List.of("oversubscribe", "nooversubscribe", "nolocal", "span", "inherit", "noinherit");

    static MapBy parse(String value) {
        List<String> flags = new ArrayList<>();
        List<String> rest = new ArrayList<>();
        Optional<String> file = Optional.empty();
        for (String field : Splitter.on(':').split(value)) {
            List<String> kept = new ArrayList<>();
            for (String item : Splitter.on(',').omitEmptyStrings().split(field)) {
                String word = Ascii.toLowerCase(item);
                if (FLAGS.contains(word)) {
                    flags.add(word);
                } else if (word.startsWith("file=")) {
                    file = Optional.of(item.substring("file=".length()));
                } else if (word.startsWith("pe=") && !kept.isEmpty()) { // Version 4's "socket,pe=2".
                    rest.add(String.join(",", kept));
                    kept = new ArrayList<>(List.of(word));
                } else {
                    kept.add(word);
                }
            }
            if (!kept.isEmpty()) {
                rest.add(String.join(",", kept));
            }
        }
        String policy = !rest.isEmpty() && POLICIES.contains(rest.getFirst()) ? rest.removeFirst() : "";
        int perNode = 0;
        if (rest.size() >= 3 && rest.getFirst().equals("ppr") && rest.get(2).equals("node")) {
            perNode = Words.number("the count of ppr", rest.get(1), 1, HostSlots.MAX_RANKS);
            rest.subList(0, 3).clear();
        }
        if (!rest.isEmpty() && rest.getFirst().contains("=")) {
            rest.addFirst("core");
        }
        return new MapBy(
                policy, perNode, file, flags, rest.isEmpty() ? Optional.empty() : Optional.of(String.join(":", rest)));
    }

    boolean has(String flag) {
        return flags.contains(flag);
    }
}
