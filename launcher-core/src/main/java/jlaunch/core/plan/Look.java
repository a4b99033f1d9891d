package jlaunch.core.plan;

import jlaunch.core.mpi.MpiLibrary;

/** What one look at a launch's programs has found. Launches that start in a row may be given the same. */
public final class Look {
    final MpiLibrary mpi;
    final KnownSettings settings;

    /** A first look. */
    public Look(MpiLibrary mpi) {
        this(mpi, new KnownSettings());
    }

    private Look(MpiLibrary mpi, KnownSettings settings) {
        this.mpi = mpi;
        this.settings = settings;
    }

    /** A later look, at which no file had changed. */
    Look again() {
        return new Look(mpi, settings);
    }
}
