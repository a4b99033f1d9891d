package jlaunch.core.cluster;

import java.util.Map;
import java.util.Optional;
import jlaunch.control.binding.Reservation;
import jlaunch.core.map.MapRequest;
import jlaunch.core.map.Pool;
import jlaunch.core.map.ProcessMap;

/** Decides when and where a job's first world runs. */
public interface Scheduler {
    /** Gets a job's map, and by host what is the job's own. */
    interface Start {
        void run(ProcessMap map, Map<String, Reservation> reserved);
    }

    /**
     * Starts a job now or later.
     *
     * @throws jlaunch.api.LaunchException if it can never run
     */
    void submit(int job, MapRequest request, Start start);

    /** Frees a job's slots, or takes it out of the queue. */
    default void release(int job) {}

    /** What to tell the user of a job that is still in the queue, if anything. */
    default Optional<String> describeWait(int job) {
        return Optional.empty();
    }

    default void hostLost(String host) {}

    /** Whether GPUs are reserved, so that each host's must have been counted before a job that needs any comes. */
    default boolean reservesGpus() {
        return false;
    }

    /** For a single launch, which has the pool to itself. */
    static Scheduler alone(Pool pool) {
        return (_, request, start) -> start.run(pool.map(request), Map.of());
    }
}
