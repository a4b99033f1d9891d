package jlaunch.core.output;

import java.util.Arrays;
import jlaunch.platform.io.Kernel;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Spool;
import org.jspecify.annotations.Nullable;

/** Writes chunks to a descriptor, with a label before each line of those that have one. Runs off the event loop. */
final class LabelledWriter {
    private static final int BUFFER = 256 << 10;

    private static final int BUSY_PIPE = 1 << 20;

    private final Kernel kernel;
    private final int fd;
    private byte[] buffer = new byte[0];
    private int size;
    private long lastSource;
    private boolean midLine;
    private boolean grown;
    private int errno;

    LabelledWriter(Kernel kernel, int fd) {
        this.kernel = kernel;
        this.fd = fd;
    }

    /**
     * Returns errno, from this write or an earlier one, or 0. Unlabelled bytes are written exactly; a labelled line
     * starts on a new line even if another source left one unfinished.
     */
    int write(long source, byte @Nullable [] label, @Nullable Spool bulk, byte[] data) {
        if (label == null) {
            if (bulk != null) {
                put(bulk);
            }
            put(data, data.length);
        } else {
            if (midLine && source != lastSource) {
                put(new byte[] {'\n'}, 1);
                midLine = false;
            }
            writeLabelled(label, bulk == null ? data : bulk.before(data));
        }
        lastSource = source;
        midLine = data[data.length - 1] != '\n';
        return errno;
    }

    int writeBetweenLines(byte[] bytes) {
        if (!midLine) {
            put(bytes, bytes.length);
        }
        return errno;
    }

    private void writeLabelled(byte[] label, byte[] data) {
        for (int start = 0, end; start < data.length; start = end) {
            end = start;
            while (end < data.length && data[end++] != '\n') {}
            reserve(label.length + end - start);
            if (start > 0 || !midLine) {
                System.arraycopy(label, 0, buffer, size, label.length);
                size += label.length;
            }
            System.arraycopy(data, start, buffer, size, end - start);
            size += end - start;
        }
        flush();
    }

    private void reserve(int more) {
        if (size + more > buffer.length) {
            if (size + more > BUFFER) {
                flush();
            }
            buffer = size + more > buffer.length ? Arrays.copyOf(buffer, 2 * (size + more)) : buffer;
        }
    }

    private void flush() {
        put(buffer, size);
        size = 0;
    }

    private void put(Spool bulk) {
        if (!grown) {
            grown = true; // If it is a pipe, a larger one spares its reader and this thread most of their wake-ups.
            Fd.growPipe(fd, BUSY_PIPE);
        }
        if (errno == 0) {
            errno = -bulk.writeTo(fd, Fd.isFile(fd));
        } else {
            bulk.discard();
        }
    }

    private void put(byte[] bytes, int length) {
        if (errno == 0) {
            errno = -kernel.writeFully(fd, bytes, 0, length);
        }
    }
}
