package jlaunch.core.report;

import java.util.ArrayList;
import java.util.List;

/** Writes lists of ranks and pids as "0,2-511". */
final class Runs {
    private static final int MOST_RUNS = 12;

    private Runs() {}

    /** Every number, in the order given. */
    static String all(List<Integer> numbers) {
        return String.join(",", runs(numbers));
    }

    /** The same, cut short where it would fill a line. */
    static String brief(List<Integer> numbers) {
        List<String> runs = runs(numbers);
        return runs.size() <= MOST_RUNS
                ? String.join(",", runs)
                : String.join(",", runs.subList(0, MOST_RUNS)) + ",... (" + numbers.size() + " in all)";
    }

    private static List<String> runs(List<Integer> numbers) {
        List<String> runs = new ArrayList<>();
        for (int start = 0, end = 1; end <= numbers.size(); end++) {
            if (end == numbers.size() || numbers.get(end) != numbers.get(end - 1) + 1) {
                runs.add(numbers.get(start) + (end - start == 1 ? "" : "-" + numbers.get(end - 1)));
                start = end;
            }
        }
        return runs;
    }
}
