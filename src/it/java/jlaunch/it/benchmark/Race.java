package jlaunch.it.benchmark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import jlaunch.api.Words;
import jlaunch.it.Shell;
import jlaunch.it.Stage;

/** Commands timed in turn in one run, so that whatever else changes on the machine touches them all alike. */
final class Race {
    /** One command's times in milliseconds, rising. */
    record Times(List<Double> millis) {
        double median() {
            return millis.get(millis.size() / 2);
        }

        /** "12.3 (11.9-14.0)". */
        String show() {
            return round(median()) + " (" + round(millis.getFirst()) + "-" + round(millis.getLast()) + ")";
        }

        /** How many times faster this is than a peer. */
        String against(Times peer) {
            return ratio(peer.median() / median());
        }
    }

    private Race() {}

    /** Runs the commands after some set-up. The check reads each run's output, so that a wrong run is never timed. */
    static List<Times> run(Shell shell, String setUp, int rounds, String check, String... commands) {
        String script = setUp + "\n\"$RESOURCES/benchmark/race\" " + rounds + " " + Words.forShell(List.of(check)) + " "
                + Words.forShell(List.of(commands));
        List<String> lines =
                shell.run(script, Duration.ofMinutes(15)).succeeded().lines();
        List<Times> times = new ArrayList<>();
        for (int index = 0; index < commands.length; index++) {
            String prefix = index + " ";
            times.add(new Times(lines.stream()
                    .filter(line -> line.startsWith(prefix))
                    .map(line -> Double.parseDouble(line.substring(prefix.length())) / 1000)
                    .sorted()
                    .toList()));
        }
        return times;
    }

    /** Runs each script inside {@code jlaunch --keep}, so that launches in it attach and their peers do not. */
    static Shell kept(Shell site, String options) {
        return (script, limit) -> site.run("jlaunch " + options + " --keep bash " + Stage.save(script), limit);
    }

    /** A check that a hello's ranks formed one world. */
    static String worldOf(int ranks) {
        return "test $(grep -c ' of " + ranks + " sum ') = " + ranks;
    }

    static String round(double value) {
        return String.format(Locale.ROOT, value < 2 ? "%.2f" : value < 20 ? "%.1f" : "%,.0f", value);
    }

    static String ratio(double value) {
        return String.format(Locale.ROOT, value < 10 ? "%.2fx" : "%.0fx", value);
    }

    static void table(String... headings) {
        System.out.println();
        row((Object[]) headings);
        System.out.println("|" + "---|".repeat(headings.length));
    }

    static void row(Object... cells) {
        System.out.println("| "
                + String.join(" | ", Arrays.stream(cells).map(String::valueOf).toList()) + " |");
    }
}
