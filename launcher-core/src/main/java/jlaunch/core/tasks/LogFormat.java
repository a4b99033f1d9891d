package jlaunch.core.tasks;

import com.google.common.primitives.Bytes;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.zip.CRC32;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;

/**
 * The lines of a task log; docs/many-launches.md gives the format. Format 2 is written, and formats 1 and 2 are read.
 * Every line but a header ends in a checksum, so one that was cut short by the end of the allocation is passed over.
 */
final class LogFormat {
    private static final String HEADER = "jlaunch-task-log ";
    private static final String VERSION = "2";
    private static final String RESUMED = VERSION + " resumed";
    private static final String AGAIN = "again";
    private static final int OLD_FIELDS = 7;
    private static final int FIELDS = 10;
    private static final int CHECKSUM_DIGITS = 8;

    /** The longest line of tasks, with every character quoted, and the slots of a large machine. */
    private static final int LONGEST_LINE = 8 << 20;

    /** How a run began. */
    enum Run {
        /** Without {@code --resume}, in format 1, whose runs overwrote the output of those before. */
        VOIDING,
        FRESH,
        RESUMED
    }

    /** Gets what a log says, in order. */
    interface Reader {
        void began(Run run);

        void finished(TaskRecord record);

        /** A task that had finished was started again. */
        default void startedAgain(int number) {}
    }

    private LogFormat() {}

    static byte[] header(boolean resumed) {
        return ByteText.encode(HEADER + (resumed ? RESUMED : VERSION) + "\n");
    }

    static byte[] startedAgain(int number) {
        return checked(AGAIN + "\t" + number + "\t");
    }

    static byte[] finished(TaskRecord it) {
        return checked(it.number() + "\t" + it.status() + "\t" + it.attempts() + "\t" + it.startMillis() + "\t"
                + it.millis() + "\t" + HexFormat.of().toHexDigits(it.fingerprint()) + "\t"
                + it.command().replace('\t', ' ') + "\t" + it.slots() + "\t" + it.cpuMillis() + "\t"
                + it.peakKibibytes() + "\t");
    }

    /** @throws LaunchException if this is no task log, or one of a later format */
    static void read(String name, LineReader.Source source, Reader reader) {
        LineReader lines = new LineReader(source, LONGEST_LINE);
        boolean first = true;
        for (byte[] line = lines.next(); line != null; line = lines.next()) {
            if (isWhole(line)) {
                take(ByteText.decode(line).split("\t", FIELDS + 2), reader);
                continue;
            }
            String text = ByteText.decode(line).replace("\uFEFF", "").strip();
            if (text.startsWith(HEADER)) {
                reader.began(run(name, text.substring(HEADER.length())));
            } else if (first && !HEADER.startsWith(text)) {
                throw LaunchException.input(name + " is not a task log");
            }
            first &= text.isEmpty();
        }
    }

    private static Run run(String name, String version) {
        if (!version.equals("1") && !RESUMED.startsWith(version)) {
            throw LaunchException.input(name + " is in format " + Words.excerpt(version)
                    + ", from a later jlaunch; this one reads formats 1 and " + VERSION);
        }
        return version.equals("1") ? Run.VOIDING : version.equals(VERSION) ? Run.FRESH : Run.RESUMED;
    }

    private static void take(String[] fields, Reader reader) {
        boolean old = fields.length == OLD_FIELDS + 1;
        try {
            if (fields[0].equals(AGAIN)) {
                reader.startedAgain(taskNumber(fields[1]));
            } else if (old || fields.length == FIELDS + 1) {
                reader.finished(new TaskRecord(
                        taskNumber(fields[0]),
                        Integer.parseInt(fields[1]),
                        Integer.parseInt(fields[2]),
                        Long.parseLong(fields[3]),
                        Long.parseLong(fields[4]),
                        HexFormat.fromHexDigitsToLong(fields[5]),
                        fields[6],
                        old ? "" : fields[7],
                        old ? -1 : Long.parseLong(fields[8]),
                        old ? -1 : Long.parseLong(fields[9])));
            }
        } catch (IllegalArgumentException e) {
            // Some other program's line, which says no more than a torn one.
        }
    }

    private static int taskNumber(String field) {
        int number = Integer.parseInt(field);
        if (number < 1) {
            throw new NumberFormatException(field);
        }
        return number;
    }

    private static byte[] checked(String fields) {
        byte[] bytes = ByteText.encode(fields);
        return Bytes.concat(bytes, ByteText.encode(checksum(bytes, bytes.length) + "\n"));
    }

    private static boolean isWhole(byte[] line) {
        int checked = line.length - CHECKSUM_DIGITS;
        return checked > 0
                && line[checked - 1] == '\t'
                && checksum(line, checked)
                        .equals(new String(line, checked, CHECKSUM_DIGITS, StandardCharsets.US_ASCII));
    }

    private static String checksum(byte[] bytes, int length) {
        CRC32 crc = new CRC32();
        crc.update(bytes, 0, length);
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }
}
