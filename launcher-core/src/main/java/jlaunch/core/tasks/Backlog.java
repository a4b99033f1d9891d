package jlaunch.core.tasks;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Supplier;
import jlaunch.api.LaunchException;
import jlaunch.platform.io.EventLoop;

/** The lines that come next, fetched off the event loop and no more than a batch or two ahead. */
final class Backlog {
    private static final int LOW_WATER = 32;

    private final EventLoop loop;
    private final Supplier<List<Intake.Item>> batches;
    private final Runnable onChange;
    private final Queue<Intake.Item> items = new ArrayDeque<>();
    private Optional<LaunchException> error = Optional.empty();
    private boolean fetching;
    private boolean ended;

    /** {@code batches} is as {@link Intake#batch}. */
    Backlog(EventLoop loop, Supplier<List<Intake.Item>> batches, Runnable onChange) {
        this.loop = loop;
        this.batches = batches;
        this.onChange = onChange;
    }

    /** Whether a line is at hand. */
    boolean hasNext() {
        return !items.isEmpty();
    }

    Intake.Item next() {
        Intake.Item next = items.remove();
        fetch();
        return next;
    }

    void fetch() {
        if (items.size() < LOW_WATER && !fetching && !ended) {
            fetching = true;
            loop.offload(batches, this::arrived, cause -> {
                error = Optional.of(cause);
                arrived(List.of());
            });
        }
    }

    boolean isExhausted() {
        return ended && items.isEmpty();
    }

    /** Why the lines ended early, if they did. */
    Optional<LaunchException> error() {
        return error;
    }

    private void arrived(List<Intake.Item> batch) {
        fetching = false;
        ended = batch.isEmpty();
        items.addAll(batch);
        fetch();
        onChange.run();
    }
}
