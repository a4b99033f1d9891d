package jlaunch.api;

import java.util.List;

/**
 * Which of a node's GPUs each task gets.
 *
 * @param count for {@link Kind#EACH} and {@link Kind#SHARED}
 * @param listed for {@link Kind#LISTED}, the devices' numbers for each task in turn
 */
public record TaskGpus(Kind kind, int count, List<List<Integer>> listed) {
    /** The ways to deal GPUs out. */
    public enum Kind {
        /** Every task sees them all. */
        ALL,
        /** A task has {@code count} of its own. */
        EACH,
        /** {@code count} tasks share one. */
        SHARED,
        /** A task sees all that are near its CPUs. */
        NEAREST,
        LISTED
    }

    public static final TaskGpus ALL = new TaskGpus(Kind.ALL, 0, List.of());
    public static final TaskGpus NEAREST = new TaskGpus(Kind.NEAREST, 0, List.of());

    public static TaskGpus each(int gpus) {
        return new TaskGpus(Kind.EACH, gpus, List.of());
    }

    public static TaskGpus sharedBy(int tasks) {
        return new TaskGpus(Kind.SHARED, tasks, List.of());
    }

    public static TaskGpus listed(List<List<Integer>> devices) {
        return new TaskGpus(Kind.LISTED, 0, List.copyOf(devices));
    }
}
