package jlaunch.control.binding;

/** A launcher whose habits settle what a request for CPUs leaves open. */
public enum Dialect {
    /** Even shares of all the CPUs. */
    JLAUNCH,
    /** No binding. */
    HYDRA,
    /** {@code I_MPI_PIN_DOMAIN=auto}, or the job's CPUs for each task. */
    INTEL,
    /** A core each for up to two ranks; more are dealt over the NUMA nodes, whatever they are bound to. */
    OPEN_MPI_4,
    /** A core each. Ranks that are dealt over objects are numbered object by object. */
    OPEN_MPI_5;

    boolean isOpenMpi() {
        return this == OPEN_MPI_4 || this == OPEN_MPI_5;
    }
}
