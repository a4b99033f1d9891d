package jlaunch.core.cluster;

import java.util.Map;
import jlaunch.core.map.MapRequest;
import jlaunch.core.map.Pool;
import jlaunch.core.map.ProcessMap;

/** Decides when and where a job's first world runs. */
public interface Scheduler {
    /** Gets a job's map, and by host the slots that are the job's. */
    interface Start {
        void run(ProcessMap map, Map<String, int[]> slots);
    }

    /**
     * Starts a job now or later.
     *
     * @throws jlaunch.api.LaunchException if it can never run
     */
    void submit(int job, MapRequest request, Start start);

    /** Frees a job's slots, or takes it out of the queue. */
    default void release(int job) {}

    default void hostLost(String host) {}

    /** Whether a job is kept to the CPUs and GPUs that go with its slots. */
    default boolean confines() {
        return false;
    }

    /** For a single launch, which has the pool to itself. */
    static Scheduler alone(Pool pool) {
        return (_, request, start) -> start.run(pool.map(request), Map.of());
    }
}
