package jlaunch.core.mpi;

/** Superseded by {@link Installation}; the doctor still passes one. */
public enum Transports {
    UNKNOWN;

    public static Transports of(MpiLibrary mpi) {
        return UNKNOWN;
    }
}
