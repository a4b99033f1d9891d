package jlaunch.core.tasks;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.LongSupplier;

/** The count of a run's tasks, for its progress line and its summary. */
final class Tally {
    static final int UNKNOWN = -1;

    private static final int MOST_NAMED = 10;

    private final TreeSet<Integer> named = new TreeSet<>();
    private final int total;
    private final LongSupplier nanos;
    private final long started;
    private int seen;
    private int succeeded;
    private int failed;
    private int skipped;
    private int older;

    /** {@code total} is {@link #UNKNOWN} for a stream. */
    Tally(int total, LongSupplier nanos) {
        this.total = total;
        this.nanos = nanos;
        started = nanos.getAsLong();
    }

    void arrived(int number) {
        seen = number;
    }

    void finished(int number, boolean success) {
        if (success) {
            succeeded++;
        } else {
            failed++;
            named.add(number);
            if (named.size() > MOST_NAMED) {
                named.removeLast();
            }
        }
    }

    void skipped(int number, History.Past past) {
        finished(number, past != History.Past.FAILED);
        skipped++;
        older += past == History.Past.SUCCEEDED_BEFORE ? 1 : 0;
    }

    boolean anyFailed() {
        return failed > 0;
    }

    int unfinished() {
        return Math.max(total, seen) - succeeded - failed;
    }

    String progress(int running) {
        return (succeeded + failed) + (total == UNKNOWN ? "" : " of " + total) + " tasks done, " + running + " running"
                + (failed > 0 ? ", " + failed + " failed" : "");
    }

    /** "8 tasks in 1.2 s: 6 succeeded, 2 failed (3, 7)". */
    String summary() {
        int all = Math.max(total, seen);
        List<String> parts = new ArrayList<>(List.of(succeeded + " succeeded"));
        if (failed > 0) {
            String numbers =
                    String.join(", ", named.stream().map(String::valueOf).toList());
            parts.add(failed + " failed (" + numbers + (failed > named.size() ? ", ...)" : ")"));
        }
        if (unfinished() > 0) {
            parts.add(unfinished() + " not finished");
        }
        long tenths = (nanos.getAsLong() - started) / 100_000_000;
        return all + (all == 1 ? " task" : " tasks") + " in " + tenths / 10 + "." + tenths % 10 + " s: "
                + String.join(", ", parts) + (skipped > 0 ? "; " + skipped + " of them in an earlier run" : "")
                + (older > 0 ? ", " + older + " before the last run without --resume (--resume=older runs those)" : "");
    }
}
