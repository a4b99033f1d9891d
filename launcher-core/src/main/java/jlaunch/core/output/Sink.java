package jlaunch.core.output;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Queue;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.IntConsumer;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Spool;
import org.jspecify.annotations.Nullable;

/**
 * One place that output goes, shared by many sources without tearing their lines. A source that has begun a line has
 * the sink to itself until it ends the line. If it keeps others waiting for two seconds, as a prompt or a row of
 * progress dots would, it loses that right for the rest of that line.
 */
final class Sink {
    private static final int PATIENCE_MILLIS = 2000;

    /** A piece of this size is part of a long line that is on its way, not of a slow one. */
    private static final int BULK = 2048;

    private static final long NOBODY = -1;

    /**
     * Some bytes of a source; none when it ends in the middle of a line.
     *
     * @param bulk what comes before the data
     * @param written runs on the event loop once the bytes are out, or can never be
     * @param failed runs on the event loop, with errno, if they cannot be written
     */
    record Chunk(
            long source,
            byte @Nullable [] label,
            @Nullable Spool bulk,
            byte[] data,
            @Nullable Runnable written,
            IntConsumer failed) {}

    private final EventLoop loop;
    private final int fd;
    private final WriterThread thread;
    private final LabelledWriter writer;
    private final Deadline patience;
    private final SequencedMap<Long, Queue<Chunk>> waiting = new LinkedHashMap<>();
    private final Set<Long> forfeited = new HashSet<>();
    private final List<Runnable> flushes = new ArrayList<>();
    private long owner = NOBODY;

    Sink(EventLoop loop, int fd, WriterThread thread) {
        this.loop = loop;
        this.fd = fd;
        this.thread = thread;
        writer = new LabelledWriter(fd);
        patience = new Deadline(loop);
    }

    void write(Chunk chunk) {
        if (owner == NOBODY || owner == chunk.source) {
            emit(chunk);
        } else {
            waiting.computeIfAbsent(chunk.source, _ -> new ArrayDeque<>()).add(chunk);
        }
        admitWaiting();
    }

    /** Writes a terminal's control sequences, unless that would fall into a line. */
    void writeBetweenLines(byte[] bytes) {
        thread.submit(() -> writer.writeBetweenLines(bytes));
    }

    /** The sources from one number up to another have ended. */
    void release(long from, long to) {
        waiting.forEach((source, chunks) -> {
            if (source >= from && source < to) {
                chunks.add(new Chunk(source, null, null, new byte[0], null, _ -> {}));
            }
        });
        forfeited.removeIf(source -> source >= from && source < to);
        if (owner >= from && owner < to) {
            owner = NOBODY;
            admitWaiting();
        }
    }

    /** Runs an action on the event loop when all that has been given so far is written. */
    void flush(Runnable action) {
        if (!waiting.isEmpty()) {
            flushes.add(action);
        } else if (thread.isIdle()) {
            loop.post(action); // After any failure that the thread has just posted.
        } else {
            thread.submit(() -> loop.post(action));
        }
    }

    boolean isBackedUp() {
        return !thread.isIdle() || !waiting.isEmpty();
    }

    /** Closes the descriptor, which has been flushed, and returns errno or 0: a full network disk may only tell now. */
    int close() {
        return -Fd.close(fd);
    }

    private void admitWaiting() {
        while (owner == NOBODY && !waiting.isEmpty()) {
            waiting.pollFirstEntry().getValue().forEach(this::emit);
        }
        if (waiting.isEmpty()) {
            patience.clear();
            if (!flushes.isEmpty()) {
                flushes.forEach(this::flush);
                flushes.clear();
            }
        } else if (!patience.isSet()) {
            patience.set(PATIENCE_MILLIS, this::losePatience);
        }
    }

    private void losePatience() {
        if (thread.isIdle()) { // Otherwise it is the reader that holds the owner up.
            forfeited.add(owner);
            owner = NOBODY;
        }
        admitWaiting();
    }

    private void emit(Chunk chunk) {
        byte[] data = chunk.data;
        if (data.length == 0 || data[data.length - 1] == '\n') {
            owner = NOBODY;
            patience.clear();
            if (!forfeited.isEmpty()) {
                forfeited.remove(chunk.source);
            }
        } else if (!forfeited.contains(chunk.source)) {
            owner = chunk.source;
            if (data.length >= BULK || chunk.bulk != null) {
                patience.clear();
            }
        }
        if (data.length > 0) {
            thread.submit(() -> {
                int errno = writer.write(chunk.source, chunk.label, chunk.bulk, data);
                if (errno != 0) {
                    loop.post(() -> chunk.failed.accept(errno));
                }
                if (chunk.written != null) {
                    loop.post(chunk.written);
                }
            });
        }
    }
}
