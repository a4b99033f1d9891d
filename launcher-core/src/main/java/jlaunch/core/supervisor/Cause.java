package jlaunch.core.supervisor;

import jlaunch.api.LaunchException;

/** The kind of a job's first failure, which its exit status does not tell: a rank may exit with any. */
public enum Cause {
    /** It has not failed. */
    NONE,
    /** A rank failed, or its program could not be run. */
    RANK,
    /** The launch cannot be carried out as it was asked for. */
    INPUT,
    TIME_LIMIT,
    /** A signal or a cancellation ended it. */
    STOPPED,
    /** Whoever read its output has had enough. */
    READER_GONE,
    /** A node, the network, the scheduler or a disk failed. */
    MACHINE;

    static Cause of(LaunchException error) {
        return error.category() == LaunchException.Category.INPUT ? INPUT : MACHINE;
    }
}
