package jlaunch.core.tasks;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** The count of a run's tasks, for its progress line and its summary. */
final class Tally {
    private static final int MOST_NAMED = 10;

    private final long started = System.nanoTime();
    private final TreeSet<Integer> named = new TreeSet<>();
    private final int total;
    private int succeeded;
    private int failed;
    private int skipped;
    private int stopped;

    /** {@code total} is -1 for a stream. */
    Tally(int total) {
        this.total = total;
    }

    /** A task has finished, in this run or in the one that is resumed. */
    void finished(Task task, boolean success, boolean earlier) {
        skipped += earlier ? 1 : 0;
        if (success) {
            succeeded++;
        } else {
            failed++;
            named.add(task.number());
            if (named.size() > MOST_NAMED) {
                named.removeLast();
            }
        }
    }

    void stopped() {
        stopped++;
    }

    boolean anyFailed() {
        return failed > 0;
    }

    String progress(long running) {
        return (succeeded + failed) + (total < 0 ? "" : " of " + total) + " tasks done, " + running + " running"
                + (failed > 0 ? ", " + failed + " failed" : "");
    }

    /** "8 tasks in 1.2 s: 6 succeeded, 2 failed (3, 7)". */
    String summary() {
        int all = total < 0 ? succeeded + failed + stopped : total;
        List<String> parts = new ArrayList<>(List.of(succeeded + " succeeded"));
        if (failed > 0) {
            String numbers =
                    String.join(", ", named.stream().map(String::valueOf).toList());
            parts.add(failed + " failed (" + numbers + (failed > named.size() ? ", ...)" : ")"));
        }
        if (all > succeeded + failed) {
            parts.add((all - succeeded - failed) + " not finished");
        }
        long tenths = (System.nanoTime() - started) / 100_000_000;
        return all + (all == 1 ? " task" : " tasks") + " in " + tenths / 10 + "." + tenths % 10 + " s: "
                + String.join(", ", parts) + (skipped > 0 ? "; " + skipped + " of them in an earlier run" : "");
    }
}
