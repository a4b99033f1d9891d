package jlaunch.core.tasks;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;

/**
 * The append-only record of finished tasks; docs/many-launches.md gives the format. Each record is one write and carries
 * a checksum, so one that was cut short by the end of the allocation is passed over and its task runs again. A run
 * without {@code --resume} appends the header again, and what stands above the last header no longer counts.
 */
final class TaskLog {
    private static final String HEADER = "jlaunch-task-log ";
    private static final String VERSION = "1";
    private static final int FIELDS = 8;
    private static final int MOST_TASKS = 1 << 26;

    /** What the log says of a task. */
    enum Past {
        NOT_RUN,
        SUCCEEDED,
        FAILED,
        /** Another command succeeded under its number. */
        CHANGED
    }

    private final String path;
    private final int fd;
    private final BitSet succeeded = new BitSet();
    private final BitSet failed = new BitSet();
    private long[] fingerprints = new long[0];
    private boolean hasHeader;

    /** Opens the log, making it if need be, and with {@code resume} reads it. Nothing is written yet. */
    TaskLog(String path, boolean resume) {
        this.path = path;
        fd = Fd.open(path, Fd.O_WRONLY | Fd.O_CREAT | Fd.O_APPEND);
        if (fd < 0) {
            throw LaunchException.input(
                    "cannot write the task log " + path + ": " + Errno.text(-fd) + "; --task-log names another");
        }
        if (Fd.isLockedByAnother(fd)) {
            throw LaunchException.input("another jlaunch is using the task log " + path + "; --task-log names another");
        }
        read(resume);
    }

    /** Starts this run's part, on a line of its own even after a torn record. */
    void begin() {
        append(hasHeader ? "\n" : (Fd.size(fd) > 0 ? "\n" : "") + HEADER + VERSION + "\n");
    }

    Past pastOf(Task task) {
        int number = task.number();
        if (!succeeded.get(number) && !failed.get(number)) {
            return Past.NOT_RUN;
        }
        boolean same = fingerprints[number] == task.fingerprint();
        // A failed task that has been edited is being put right.
        return succeeded.get(number) ? (same ? Past.SUCCEEDED : Past.CHANGED) : same ? Past.FAILED : Past.NOT_RUN;
    }

    /** The highest number of a task that succeeded. */
    int lastSuccess() {
        return succeeded.length() - 1;
    }

    String path() {
        return path;
    }

    void record(Task task, int status, int attempts, long startMillis, long endMillis) {
        String record = task.number() + "\t" + status + "\t" + attempts + "\t" + startMillis + "\t"
                + (endMillis - startMillis) + "\t" + HexFormat.of().toHexDigits(task.fingerprint()) + "\t"
                + task.command().replace('\t', ' ').replace('\r', ' ') + "\t";
        append(record + checksum(ByteText.encode(record)) + "\n");
    }

    private void append(String text) {
        byte[] bytes = ByteText.encode(text);
        int result = Fd.writeFully(fd, bytes, 0, bytes.length);
        if (result < 0) {
            throw LaunchException.system("cannot write the task log " + path + ": " + Errno.text(-result));
        }
    }

    private void read(boolean resume) {
        if (Fd.size(fd) == 0) {
            return;
        }
        try (BufferedReader lines =
                new BufferedReader(new InputStreamReader(new FileInputStream(path), StandardCharsets.ISO_8859_1))) {
            String line = String.valueOf(lines.readLine());
            if (!line.startsWith(HEADER) && !(HEADER + VERSION).startsWith(line)) {
                throw LaunchException.input(path + " is not a task log; --task-log names another file");
            }
            for (; line != null && resume; line = lines.readLine()) {
                take(line);
            }
        } catch (IOException e) {
            throw LaunchException.input("cannot read the task log " + e.getMessage());
        }
    }

    private void take(String line) {
        if (line.startsWith(HEADER) && line.length() > HEADER.length()) {
            if (!line.equals(HEADER + VERSION)) {
                throw LaunchException.input(path + " is in format " + line.substring(HEADER.length())
                        + ", from a later jlaunch; this one reads format " + VERSION);
            }
            hasHeader = true;
            succeeded.clear();
            failed.clear();
            return;
        }
        List<String> fields = Splitter.on('\t').splitToList(line);
        String checked = line.substring(0, line.lastIndexOf('\t') + 1);
        Integer number = Ints.tryParse(fields.getFirst());
        if (fields.size() == FIELDS
                && fields.getLast().equals(checksum(checked.getBytes(StandardCharsets.ISO_8859_1)))
                && number != null
                && number > 0
                && number < MOST_TASKS) {
            if (number >= fingerprints.length) {
                fingerprints = Arrays.copyOf(fingerprints, number + number / 2 + 1);
            }
            fingerprints[number] = HexFormat.fromHexDigitsToLong(fields.get(5));
            succeeded.set(number, fields.get(1).equals("0"));
            failed.set(number, !fields.get(1).equals("0"));
        }
    }

    private static String checksum(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }
}
