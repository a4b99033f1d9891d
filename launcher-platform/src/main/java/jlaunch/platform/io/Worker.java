package jlaunch.platform.io;

import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A thread's stint beside the loop. It empties a {@link Lane}, and then runs the results on the loop itself if that is
 * asleep. Of the lanes that get work in that turn it goes on with the last, and the others get threads of their own.
 */
final class Worker implements Kernel.Work {
    private final EventLoop loop;
    private @Nullable Lane lane;

    Worker(EventLoop loop, Lane lane) {
        this.loop = loop;
        this.lane = lane;
    }

    @Override
    public @Nullable Runnable step() {
        Supplier<Runnable> next = lane == null ? null : lane.take();
        return next == null ? null : next.get();
    }

    void handOver(Runnable result) {
        if (Objects.requireNonNull(lane).hasMore()) {
            loop.post(result);
        } else {
            loop.lendTurn(this, () -> {
                loop.queue(result); // First, or that of the lane's next worker could overtake it.
                lane = Objects.requireNonNull(lane).letGo() ? null : lane;
            });
        }
    }

    /** Takes a lane to go on with, and gives back the one that it had. */
    @Nullable
    Lane swap(Lane next) {
        Lane before = lane;
        lane = next;
        return before;
    }
}
