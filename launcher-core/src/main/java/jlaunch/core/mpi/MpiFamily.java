package jlaunch.core.mpi;

/** The MPI implementations that read different variables. */
public enum MpiFamily {
    MPICH("mpich", "MPICH", "MPIR_CVAR_"),
    /** MVAPICH 1 and 2, with their own network code and {@code MV2_*} variables. */
    MVAPICH2("mvapich2", "MVAPICH2", "MV2_"),
    /** MVAPICH 3 and later, which reach the network as MPICH does. */
    MVAPICH("mvapich", "MVAPICH", "MVP_"),
    INTEL("intel", "Intel MPI", "I_MPI_"),
    OPEN_MPI("openmpi", "Open MPI", "OMPI_"),
    UNKNOWN("unknown", "an unknown MPI", "");

    private final String key;
    private final String label;
    private final String prefix;

    MpiFamily(String key, String label, String prefix) {
        this.prefix = prefix;
        this.key = key;
        this.label = label;
    }

    /** The name in options and site files. */
    public String key() {
        return key;
    }

    /** How the names of its own variables begin. */
    public String prefix() {
        return prefix;
    }

    /** The name in sentences. */
    public String label() {
        return label;
    }
}
