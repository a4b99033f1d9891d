package jlaunch.core.tasks;

import java.util.Arrays;
import jlaunch.api.LaunchException;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import org.jspecify.annotations.Nullable;

/**
 * Cuts bytes into lines at LF, CRLF or CR, alike however they arrive. It holds one line at a time, so memory does not
 * grow with the input.
 */
final class LineReader {
    static final int CHUNK = 64 << 10;

    /** Bytes in pieces. */
    interface Source {
        /** Waits for the next piece, which is empty at the end. */
        byte[] read();

        /** What a descriptor gives from now on. An error calls it {@code name}. */
        static Source of(int fd, String name) {
            byte[] buffer = new byte[CHUNK];
            return () -> {
                int count;
                while ((count = Fd.read(fd, buffer)) == -Errno.EAGAIN) {
                    Fd.awaitReadable(fd, -1);
                }
                if (count < 0) {
                    throw LaunchException.input("cannot read " + name + ": " + Errno.text(-count));
                }
                return Arrays.copyOf(buffer, count);
            };
        }
    }

    private final Source source;
    private final int longest;
    private byte[] piece = {};
    private int position;
    private byte[] line = new byte[256];
    private int length;
    private boolean whole;
    private boolean skipping;
    private boolean afterReturn;
    private boolean ended;

    /** A line of more than {@code longest} bytes is given as soon as it has one more, and its rest is dropped. */
    LineReader(Source source, int longest) {
        this.source = source;
        this.longest = longest;
    }

    /** Waits for the next line, and gives it without its ending; null after the last. */
    byte @Nullable [] next() {
        while (!isAtHand() && !ended) {
            piece = source.read();
            position = 0;
            ended = piece.length == 0;
        }
        byte[] result = whole || length > 0 ? Arrays.copyOf(line, length) : null;
        whole = false;
        length = 0;
        return result;
    }

    /** Whether a line can be had without waiting. */
    boolean isAtHand() {
        while (!whole && position < piece.length) {
            if (afterReturn && piece[position] == '\n') {
                position++;
            }
            int start = position;
            int end = start;
            while (end < piece.length && piece[end] != '\n' && piece[end] != '\r') {
                end++;
            }
            boolean broken = end < piece.length;
            afterReturn = broken && piece[end] == '\r';
            position = broken ? end + 1 : end;
            if (!skipping) {
                keep(start, Math.min(end - start, longest + 1 - length));
                whole = broken || length > longest;
            }
            skipping = !broken && (skipping || whole);
        }
        return whole;
    }

    private void keep(int start, int count) {
        if (length + count > line.length) {
            line = Arrays.copyOf(line, Math.min(2 * (length + count), longest + 1));
        }
        System.arraycopy(piece, start, line, length, count);
        length += count;
    }
}
