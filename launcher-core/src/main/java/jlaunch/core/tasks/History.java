package jlaunch.core.tasks;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * What earlier runs have done, as their log tells it. A success counts until its task is started again, whichever run it
 * is from. A failure, and the demand that a task stay as it was, end when a run begins without {@code --resume}.
 *
 * <p>It holds 32 bits of each fingerprint, so that the log of the largest task file can be resumed in a small heap.
 */
final class History implements LogFormat.Reader {
    private static final int PAGE = 1024;

    /** What the log says of a task. */
    enum Past {
        NOT_RUN,
        SUCCEEDED,
        /** Before the last run without {@code --resume}, which did not get to it. */
        SUCCEEDED_BEFORE,
        FAILED,
        /** Another command succeeded under its number. */
        CHANGED
    }

    private final BitSet succeeded = new BitSet();
    private final BitSet succeededBefore = new BitSet();
    private final BitSet failed = new BitSet();
    private final Map<Integer, int[]> fingerprints = new HashMap<>();

    @Override
    public void began(LogFormat.Run run) {
        if (run != LogFormat.Run.RESUMED) {
            succeededBefore.or(succeeded);
            succeeded.clear();
            failed.clear();
        }
        if (run == LogFormat.Run.VOIDING) {
            succeededBefore.clear();
        }
    }

    @Override
    public void finished(TaskRecord record) {
        int number = record.number();
        startedAgain(number);
        (record.status() == 0 ? succeeded : failed).set(number);
        fingerprints.computeIfAbsent(number / PAGE, _ -> new int[PAGE])[number % PAGE] = (int) record.fingerprint();
    }

    @Override
    public void startedAgain(int number) {
        succeeded.clear(number);
        succeededBefore.clear(number);
        failed.clear(number);
    }

    /** Whether some command has finished under this number. */
    boolean knows(int number) {
        return succeeded.get(number) || succeededBefore.get(number) || failed.get(number);
    }

    Past pastOf(int number, long fingerprint) {
        int[] page = fingerprints.get(number / PAGE);
        if (page == null || page[number % PAGE] != (int) fingerprint || !knows(number)) {
            // A failed task that has been edited is being put right.
            return succeeded.get(number) ? Past.CHANGED : Past.NOT_RUN;
        }
        return succeeded.get(number) ? Past.SUCCEEDED : failed.get(number) ? Past.FAILED : Past.SUCCEEDED_BEFORE;
    }

    /** The highest number of a task that must stay as it is. */
    int lastSuccess() {
        return succeeded.length() - 1;
    }

    int successes() {
        return succeeded.cardinality() + succeededBefore.cardinality();
    }
}
