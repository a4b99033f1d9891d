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
import java.util.function.IntSupplier;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Lane;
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

    private static final int LEAST_WAIT_MILLIS = 50;
    private static final long NOBODY = -1;

    /**
     * Some bytes of a source; none when it ends in the middle of a line.
     *
     * @param bulk what comes before the data
     * @param done runs on the event loop once the bytes are out, with 0; or with errno once they never can be
     */
    record Chunk(
            long source, byte @Nullable [] label, @Nullable Spool bulk, byte[] data, IntConsumer done) {}

    private final EventLoop loop;
    private final int fd;
    private final Lane lane;
    private final LabelledWriter writer;
    private final Deadline patience;
    private final SequencedMap<Long, Queue<Chunk>> waiting = new LinkedHashMap<>();
    private final Set<Long> forfeited = new HashSet<>();
    private final List<Runnable> flushes = new ArrayList<>();
    private int writing;

    /** For how long, in all, writes have been under way; while one is, up to {@link #writingSince}. */
    private long writingNanos;

    private long writingSince;
    private long owner = NOBODY;

    Sink(EventLoop loop, int fd, Lane lane) {
        this.loop = loop;
        this.fd = fd;
        this.lane = lane;
        writer = new LabelledWriter(loop.kernel(), fd);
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
        submit(() -> writer.writeBetweenLines(bytes), _ -> {});
    }

    /** The sources from one number up to another have ended. */
    void release(long from, long to) {
        waiting.forEach((source, chunks) -> {
            if (source >= from && source < to) {
                chunks.add(new Chunk(source, null, null, new byte[0], _ -> {}));
            }
        });
        forfeited.removeIf(source -> source >= from && source < to);
        if (owner >= from && owner < to) {
            owner = NOBODY;
            admitWaiting();
        }
    }

    /**
     * Ends the wait for lines that have been begun, of which several in a row may take long, unless the reader is behind.
     * Returns whether output is now on its way to a reader that keeps up.
     */
    boolean stopWaitingForLines() {
        if (writing > 0 && loop.nanoTime() - writingSince > LEAST_WAIT_MILLIS * 1_000_000L) {
            return false;
        }
        while (!waiting.isEmpty()) {
            passOverOwner();
        }
        return writing > 0;
    }

    /** Runs an action on the event loop when all that has been given so far is written. */
    void flush(Runnable action) {
        if (!waiting.isEmpty()) {
            flushes.add(action);
        } else if (writing == 0) {
            loop.post(action);
        } else {
            lane.submit(() -> action);
        }
    }

    /** Closes the descriptor after what is being written, and passes on errno or 0. */
    void close(IntConsumer closed) {
        lane.submit(() -> {
            int errno = -loop.kernel().close(fd);
            return () -> closed.accept(errno);
        });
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
            waitUntil(idleMillis() + PATIENCE_MILLIS);
        }
    }

    private void waitUntil(long idleMillis) {
        patience.set(Math.max(LEAST_WAIT_MILLIS, idleMillis - idleMillis()), () -> {
            if (idleMillis() < idleMillis) {
                waitUntil(idleMillis);
            } else {
                passOverOwner();
            }
        });
    }

    private void passOverOwner() {
        forfeited.add(owner);
        owner = NOBODY;
        admitWaiting();
    }

    /** A clock that stands still during writes, when it is the reader that holds the owner up. */
    private long idleMillis() {
        return ((writing > 0 ? writingSince : loop.nanoTime()) - writingNanos) / 1_000_000;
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
        if (data.length == 0) {
            loop.post(() -> chunk.done.accept(0));
            return;
        }
        submit(() -> writer.write(chunk.source, chunk.label, chunk.bulk, data), chunk.done);
    }

    private void submit(IntSupplier write, IntConsumer done) {
        if (writing++ == 0) {
            writingSince = loop.nanoTime();
        }
        lane.submit(() -> {
            int errno = write.getAsInt();
            return () -> {
                if (--writing == 0) {
                    writingNanos += loop.nanoTime() - writingSince;
                }
                done.accept(errno);
            };
        });
    }
}
