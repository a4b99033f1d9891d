package jlaunch.core.tasks;

import com.google.common.hash.Hashing;
import jlaunch.api.ByteText;
import jlaunch.core.cli.ShellWords;

/**
 * What a log holds of a finished task. All but {@code attempts} is about the last attempt.
 *
 * @param startMillis by the wall clock
 * @param command for people to read
 * @param slots as {@link SlotList} writes them; empty in format 1
 * @param cpuMillis of all its ranks; -1 in format 1
 * @param peakKibibytes of its largest rank; -1 in format 1
 */
record TaskRecord(
        int number,
        int status,
        int attempts,
        long startMillis,
        long millis,
        long fingerprint,
        String command,
        String slots,
        long cpuMillis,
        long peakKibibytes) {

    /** Tells whether a logged task is still this one. Logs hold it, so it must never change. */
    static long fingerprint(ShellWords.Command command) {
        // No word holds a line break, so what stands around the words cannot be taken for more of them.
        String text = String.join("\0", command.words());
        if (!command.variables().isEmpty() || command.input().isPresent()) {
            text += "\n" + String.join("\0", command.variables()) + "\n"
                    + command.input().orElse("");
        }
        return Hashing.farmHashFingerprint64().hashBytes(ByteText.encode(text)).asLong();
    }
}
