package jlaunch.api;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a scheduler's own launcher would make of a job, for jlaunch to do likewise. The methods are pure functions. */
public interface TaskPlan {
    /** Slots are filled in order, and each stands for one CPU. */
    TaskPlan PLAIN = new TaskPlan() {};

    default TaskShape shapeOn(String host) {
        return TaskShape.PLAIN;
    }

    /**
     * The hosts of so many ranks, in the ranks' order; or nothing to have the slots filled in order.
     *
     * @param gpus by host, how many GPUs the job has there, if {@link #needsGpuCounts}
     */
    default Optional<List<HostSlots>> layout(int ranks, Map<String, Integer> gpus) {
        return Optional.empty();
    }

    /** Whether every node must be asked for its GPUs before there can be a layout. */
    default boolean needsGpuCounts() {
        return false;
    }

    /** The scheduler's variables that are to describe each launch and rank, in place of the job. */
    default Map<String, RankFact> rankVariables() {
        return Map.of();
    }
}
