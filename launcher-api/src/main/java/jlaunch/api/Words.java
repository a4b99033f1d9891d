package jlaunch.api;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Reads and shows the words of users' text. */
public final class Words {
    private static final int EXCERPT_LENGTH = 80;

    private Words() {}

    /** The words of a line, split at blanks and tabs. */
    public static List<String> of(String line) {
        return Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(line);
    }

    /** Reads a whole number from {@code min} to {@code max}; the error calls it {@code what}. */
    public static int number(String what, String text, int min, int max) {
        Integer value = Ints.tryParse(text);
        if (value == null || value < min || value > max) {
            throw LaunchException.input(
                    what + " must be a whole number from " + min + " to " + max + ", not " + excerpt(text));
        }
        return value;
    }

    /** The candidate that the fewest typing mistakes would turn into this word; there must be at least one. */
    public static String nearest(String word, Collection<String> candidates) {
        String start = word.substring(0, Math.min(word.length(), EXCERPT_LENGTH));
        return candidates.stream()
                .min(Comparator.comparingInt(candidate -> editDistance(start, candidate)))
                .orElseThrow();
    }

    private static int editDistance(String from, String to) {
        int[] row = new int[to.length() + 1];
        Arrays.setAll(row, j -> j);
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int replace = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }

    /** Text for a message: in quotes, cut short, with control characters made visible. */
    public static String excerpt(String text) {
        StringBuilder shown = new StringBuilder("'");
        for (int i = 0; i < Math.min(text.length(), EXCERPT_LENGTH); i++) {
            char c = text.charAt(i);
            if (Character.isISOControl(c)) {
                shown.append(String.format("\\x%02x", (int) c));
            } else {
                shown.append(c);
            }
        }
        return shown.append(text.length() > EXCERPT_LENGTH ? "...'" : "'").toString();
    }

    /** A command line that a POSIX shell splits into exactly these arguments, expanding nothing. */
    public static String forShell(List<String> arguments) {
        List<String> quoted = new ArrayList<>();
        for (String word : arguments) {
            boolean bare = !word.isEmpty();
            for (int i = 0; bare && i < word.length(); i++) {
                char c = word.charAt(i);
                bare = Ascii.isLowerCase(c)
                        || Ascii.isUpperCase(c)
                        || "0123456789_-./:,+@".indexOf(c) >= 0
                        || (c == '=' && word.startsWith("-"));
            }
            quoted.add(bare ? word : "'" + word.replace("'", "'\\''") + "'");
        }
        return String.join(" ", quoted);
    }
}
