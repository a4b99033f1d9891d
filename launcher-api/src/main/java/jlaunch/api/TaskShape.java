package jlaunch.api;

/**
 * What a job has asked for on one node, beyond its slots. It applies where the command line is silent.
 *
 * @param cpus how many CPUs the job was granted there; 0 for one a slot
 * @param cpusPerTask the least that a rank is to have; or 0
 * @param threadsPerCore how many hardware threads of a core are to be used; 0 for all
 */
public record TaskShape(int cpus, int cpusPerTask, int threadsPerCore, Sockets sockets, TaskGpus gpus) {
    /** How a node's tasks lie on its sockets. */
    public enum Sockets {
        /** Neighbouring tasks are on one socket. */
        BLOCK,
        /** Each task is on the socket after the last one's. */
        CYCLIC,
        /** Each task has cores on every socket. */
        INTERLEAVED
    }

    public static final TaskShape PLAIN = new TaskShape(0, 0, 0, Sockets.BLOCK, TaskGpus.ALL);

    public TaskShape withCpus(int granted) {
        return new TaskShape(granted, cpusPerTask, threadsPerCore, sockets, gpus);
    }
}
