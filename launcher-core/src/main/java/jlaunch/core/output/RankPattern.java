package jlaunch.core.output;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.control.protocol.WorldSpec;

/**
 * A label or file name with Hydra's fields: {@code %r} rank, {@code %g} world, {@code %p} node, {@code %h} host,
 * {@code %t} time, {@code %%}; {@code %s} for "stdout" or "stderr"; {@code %R} for the rank with as many digits as the
 * world's size; and {@code %n} for a task's number.
 */
public record RankPattern(String text) {
    /** That of {@code -l}. */
    public static final String LABEL = "[%r] ";

    public RankPattern {
        for (int i = text.indexOf('%'); i >= 0; i = text.indexOf('%', i + 2)) {
            if (i + 1 == text.length() || "rRgphtsn%".indexOf(text.charAt(i + 1)) < 0) {
                throw LaunchException.input(
                        Words.excerpt(text) + " has a % that is not %r, %R, %g, %p, %h, %t, %s, %n or %%");
            }
        }
    }

    /** A pattern that gives exactly this text. */
    public static String escape(String literal) {
        return literal.replace("%", "%%");
    }

    /** With a task's number filled in, which the plain label gains. */
    public RankPattern forTask(String number) {
        List<String> parts = Splitter.on("%%").splitToList(text.equals(LABEL) ? "[%n:%r] " : text);
        return new RankPattern(String.join(
                "%%", parts.stream().map(part -> part.replace("%n", number)).toList()));
    }

    /** Whether it may give the two streams of a rank different texts. */
    boolean tellsStreamsApart() {
        return text.contains("%s");
    }

    /** Ranks of a spawned world read "1.0", "1.1", unless the pattern has the world in it anyway. */
    String expand(WorldSpec world, int rank, boolean stderr) {
        StringBuilder result = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) != '%') {
                result.append(text.charAt(i));
                continue;
            }
            switch (text.charAt(++i)) {
                case 'r' -> result.append(text.contains("%g") ? Integer.toString(rank) : world.label(rank));
                case 'R' ->
                    result.append(world.number() == 0 ? "" : world.number() + ".")
                            .append(Strings.padStart(
                                    Integer.toString(rank),
                                    Integer.toString(world.map().size()).length(),
                                    '0'));
                case 'g' -> result.append(world.number());
                case 'p' -> result.append(world.map().nodeOf(rank));
                case 'h' -> result.append(world.hosts().get(world.map().nodeOf(rank)));
                case 't' -> result.append(Clock.now());
                case 's' -> result.append(stderr ? "stderr" : "stdout");
                case 'n' -> result.append(1); // A launch of its own.
                default -> result.append('%');
            }
        }
        return result.toString();
    }

    /** A class of its own, so that only a launch that shows times loads the calendar. */
    private static final class Clock {
        private static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSS");

        static String now() {
            return FORMAT.format(LocalDateTime.now(ZoneId.systemDefault()));
        }
    }
}
