package jlaunch.core.plan;

import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.platform.io.EventLoop;

/** Finds a launch's programs on this machine, and the MPI library that they use. */
public interface Programs {
    /**
     * Answers on the loop, perhaps before it returns.
     *
     * @param askedNanos when the launch was asked for, by the loop's clock; no older look at its files will do
     */
    void detect(LaunchRequest request, long askedNanos, Consumer<Look> found, Consumer<LaunchException> failed);

    /** For a process that makes one launch. */
    static Programs readEachTime(EventLoop loop) {
        return (request, _, found, failed) -> loop.offload(() -> new Look(Planner.detect(request)), found, failed);
    }
}
