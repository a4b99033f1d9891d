package jlaunch.api;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The bracket notation for host names that Slurm and pdsh use: {@code a,cn[001-003,7],r[0-1]n[08-10]}. Order and zero
 * padding are kept. A list may name at most {@link HostSlots#MAX_HOSTS} hosts.
 */
public final class Hostlist {
    private static final int MAX_DIGITS = 18;
    private static final int MAX_PATTERN_TEXT = 300;

    private Hostlist() {}

    /** Splits at commas and blanks outside brackets, and expands every bracket group. */
    public static List<String> expand(String list) {
        List<String> hosts = new ArrayList<>();
        int start = 0;
        boolean inside = false;
        for (int i = 0; i <= list.length(); i++) {
            char c = i < list.length() ? list.charAt(i) : ',';
            if (c == '[' || c == ']') {
                if (inside == (c == '[')) {
                    throw unreadable(list, "its brackets do not match");
                }
                inside = c == '[';
            } else if (!inside && (c == ',' || Character.isWhitespace(c))) {
                if (i > start) {
                    hosts.addAll(expandPattern(list, list.substring(start, i), HostSlots.MAX_HOSTS - hosts.size()));
                }
                start = i + 1;
            }
        }
        if (inside) {
            throw unreadable(list, "its brackets do not match");
        }
        return hosts;
    }

    private static List<String> expandPattern(String list, String pattern, int room) {
        List<String> parts = Splitter.on(CharMatcher.anyOf("[]")).splitToList(pattern);
        List<List<Range>> groups = new ArrayList<>();
        long count = 1;
        int text = parts.getFirst().length();
        for (int i = 1; i < parts.size() && count <= room; i += 2) {
            List<Range> ranges = new ArrayList<>();
            long size = 0;
            for (String item : Splitter.on(',').trimResults().split(parts.get(i))) {
                ranges.add(Range.parse(list, item));
                size = Math.min(size + ranges.getLast().size(), room + 1L);
            }
            groups.add(ranges);
            count *= size;
            text += 1 + parts.get(i + 1).length();
        }
        if (count > room) {
            throw unreadable(list, "it names more than " + HostSlots.MAX_HOSTS + " hosts");
        }
        if (text > MAX_PATTERN_TEXT) {
            throw unreadable(list, "a name in it is too long");
        }
        List<String> names = List.of(parts.getFirst());
        for (int group = 0; group < groups.size(); group++) {
            List<String> longer = new ArrayList<>();
            for (String prefix : names) {
                for (Range range : groups.get(group)) {
                    for (long n = range.first; n <= range.last; n++) {
                        longer.add(prefix + range.format(n) + parts.get(2 * group + 2));
                    }
                }
            }
            names = longer;
        }
        return names;
    }

    /** The short form of some hosts, for people to read: {@code n[01-12],login}. */
    public static String fold(Collection<String> hosts) {
        Map<String, List<Range>> byPrefix = new LinkedHashMap<>();
        for (String host : hosts) {
            String prefix = CharMatcher.inRange('0', '9').trimTrailingFrom(host);
            String digits = host.substring(prefix.length());
            if (!isNumber(digits)) {
                byPrefix.put(host + ",", List.of());
                continue;
            }
            List<Range> ranges = byPrefix.computeIfAbsent(prefix, _ -> new ArrayList<>());
            long number = Long.parseLong(digits);
            if (!ranges.isEmpty()
                    && ranges.getLast().format(ranges.getLast().last + 1).equals(digits)) {
                Range open = ranges.removeLast();
                ranges.add(new Range(open.first, number, open.width));
            } else {
                ranges.add(new Range(number, number, digits.length()));
            }
        }
        StringBuilder text = new StringBuilder();
        byPrefix.forEach((prefix, ranges) -> {
            text.append(prefix);
            if (!ranges.isEmpty()) {
                String items = String.join(",", ranges.stream().map(Range::text).toList());
                text.append(isNumber(items) ? items : "[" + items + "]").append(',');
            }
        });
        return text.substring(0, Math.max(0, text.length() - 1));
    }

    private static boolean isNumber(String text) {
        return !text.isEmpty()
                && text.length() <= MAX_DIGITS
                && CharMatcher.inRange('0', '9').matchesAllOf(text);
    }

    private static LaunchException unreadable(String list, String why) {
        return LaunchException.input("cannot read the host list " + Words.excerpt(list) + ": " + why);
    }

    private record Range(long first, long last, int width) {
        static Range parse(String list, String item) {
            int dash = item.indexOf('-');
            String from = dash < 0 ? item : item.substring(0, dash);
            String to = item.substring(dash + 1);
            if (!isNumber(from) || !isNumber(to) || Long.parseLong(from) > Long.parseLong(to)) {
                throw unreadable(list, Words.excerpt(item) + " is not a number or a rising range");
            }
            return new Range(Long.parseLong(from), Long.parseLong(to), from.length());
        }

        long size() {
            return last - first + 1;
        }

        String format(long number) {
            return Strings.padStart(Long.toString(number), width, '0');
        }

        String text() {
            return first == last ? format(first) : format(first) + "-" + format(last);
        }
    }
}
