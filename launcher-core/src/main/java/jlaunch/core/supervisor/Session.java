package jlaunch.core.supervisor;

import java.util.function.Consumer;
import jlaunch.core.cluster.Cluster;
import jlaunch.core.job.Outcome;
import jlaunch.core.output.Console;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.plan.Programs;
import jlaunch.platform.io.EventLoop;

/**
 * An open allocation that takes launches, on its event loop. The command line, task files and the blocking
 * {@link jlaunch.core.api.Launcher} all submit through it.
 *
 * @param shared whether several launches write to the console at once
 */
public record Session(
        EventLoop loop, Cluster cluster, Console console, Programs programs, boolean shared, Overview overview) {
    public Session(EventLoop loop, Cluster cluster, Console console, Programs programs, boolean shared) {
        this(loop, cluster, console, programs, shared, new Overview());
    }

    /** Starts a launch as soon as there is room for it. The outcome comes later, on the event loop. */
    public Job submit(LaunchRequest request, Consumer<Outcome> onOutcome) {
        return submit(request, (_, start) -> start.accept(console.streams().in()), onOutcome);
    }

    /** The same, but once there is room the launch waits at a gate. */
    public Job submit(LaunchRequest request, Gate gate, Consumer<Outcome> onOutcome) {
        return new Job(this, request, gate, onOutcome);
    }
}
