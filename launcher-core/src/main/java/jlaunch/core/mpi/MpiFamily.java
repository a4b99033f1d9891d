package jlaunch.core.mpi;

/** The MPI implementations that read different variables. */
public enum MpiFamily {
    MPICH("mpich", "MPICH"),
    /** MVAPICH 1 and 2, with their own network code and {@code MV2_*} variables. */
    MVAPICH2("mvapich2", "MVAPICH2"),
    /** MVAPICH 3 and later, which reach the network as MPICH does. */
    MVAPICH("mvapich", "MVAPICH"),
    INTEL("intel", "Intel MPI"),
    OPEN_MPI("openmpi", "Open MPI"),
    UNKNOWN("unknown", "an unknown MPI");

    private final String key;
    private final String label;

    MpiFamily(String key, String label) {
        this.key = key;
        this.label = label;
    }

    /** The name in options and site files. */
    public String key() {
        return key;
    }

    /** The name in sentences. */
    public String label() {
        return label;
    }
}
