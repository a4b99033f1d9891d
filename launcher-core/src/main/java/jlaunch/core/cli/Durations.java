package jlaunch.core.cli;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;

/** Reads a length of time: {@code 90}, {@code 90s}, {@code 1h30m}, {@code 2d}, or Slurm's {@code [[D-]HH:]MM:SS}. */
final class Durations {
    private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
    private static final String UNITS = "dhms";
    private static final List<Integer> UNIT_SECONDS = List.of(86_400, 3600, 60, 1);
    private static final int MOST_DIGITS = 9;

    private Durations() {}

    static int seconds(String text, int min, int max) {
        String plain = Ascii.toLowerCase(text.strip());
        long seconds = plain.equals("-1") ? -1 : total(plain.contains(":") ? withUnits(plain) : plain);
        if (seconds < min || seconds > max) {
            throw LaunchException.input("the value must be a time from " + Math.max(min, 0) + " to " + max
                    + " seconds, written as 600, 10m or 00:10:00, not " + Words.excerpt(text));
        }
        return (int) seconds;
    }

    /** "1-02:03:04" as "1d02h03m04s"; nothing if it is not of that form. */
    private static String withUnits(String clock) {
        int dash = clock.indexOf('-');
        List<String> fields = Splitter.on(':').splitToList(clock.substring(dash + 1));
        if (fields.size() > 3 || (dash >= 0 && fields.size() < 3)) {
            return "";
        }
        StringBuilder text = new StringBuilder(dash < 0 ? "" : clock.substring(0, dash) + "d");
        for (int i = 0; i < fields.size(); i++) {
            text.append(fields.get(i)).append(UNITS.charAt(UNITS.length() - fields.size() + i));
        }
        return text.toString();
    }

    /** Numbers with falling units, or one without; {@link Long#MIN_VALUE} for anything else. */
    private static long total(String text) {
        String rest = DIGIT.matchesAllOf(text) ? text + "s" : text;
        long seconds = 0;
        for (int lastUnit = -1; !rest.isEmpty(); ) {
            int digits = DIGIT.negate().indexIn(rest);
            int unit = digits < 1 || digits > MOST_DIGITS ? -1 : UNITS.indexOf(rest.charAt(digits));
            if (unit <= lastUnit) {
                return Long.MIN_VALUE;
            }
            seconds += Long.parseLong(rest, 0, digits, 10) * UNIT_SECONDS.get(unit);
            lastUnit = unit;
            rest = rest.substring(digits + 1);
        }
        return seconds;
    }
}
