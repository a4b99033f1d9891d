package jlaunch.core.tasks;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.EventLoop;

/**
 * Takes a run's log lines on the event loop and has them written off it, in order. The lines of a busy run go out
 * together. Those that could not be written are dropped, which only makes their tasks run again.
 */
final class Journal {
    /** The least time between two writes that nobody waits for, and so the most progress that SIGKILL can lose. */
    private static final int GATHER_MILLIS = 10;

    private static final int MOST_PENDING = 1 << 20;

    private final EventLoop loop;
    private final Optional<Consumer<byte[]>> file;
    private final Consumer<LaunchException> onError;
    private final Deadline gathering;
    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private List<Runnable> waiting = new ArrayList<>();
    private boolean writing;

    /** {@code file} appends bytes, and may block. Without one, nothing is kept. */
    Journal(EventLoop loop, Optional<Consumer<byte[]>> file, Consumer<LaunchException> onError) {
        this.loop = loop;
        this.file = file;
        this.onError = onError;
        gathering = new Deadline(loop);
    }

    void add(byte[] line) {
        if (file.isPresent()) {
            pending.writeBytes(line);
            write();
        }
    }

    /** Whether the disk is so far behind that no more tasks should start. */
    boolean isBackedUp() {
        return pending.size() > MOST_PENDING;
    }

    /** Runs an action when all that was added is written, or has been reported as lost. */
    void flush(Runnable action) {
        waiting.add(action);
        write();
    }

    private void write() {
        if (writing || (waiting.isEmpty() && (gathering.isSet() || pending.size() == 0))) {
            return;
        }
        gathering.clear();
        List<Runnable> served = waiting;
        waiting = new ArrayList<>();
        if (pending.size() == 0) {
            served.forEach(Runnable::run);
            return;
        }
        byte[] bytes = pending.toByteArray();
        pending.reset();
        writing = true;
        loop.offload(
                () -> {
                    file.orElseThrow().accept(bytes);
                    return served;
                },
                this::written,
                error -> {
                    onError.accept(error);
                    written(served);
                });
    }

    private void written(List<Runnable> served) {
        writing = false;
        gathering.set(GATHER_MILLIS, this::write);
        served.forEach(Runnable::run);
        write();
    }
}
