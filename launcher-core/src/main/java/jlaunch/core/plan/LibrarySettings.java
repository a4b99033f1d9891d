package jlaunch.core.plan;

import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.MpiLibrary;

/** What the MPI libraries and their run-times need in order to work under jlaunch at all. */
final class LibrarySettings implements SettingSource {
    @Override
    public void addTo(Settings settings, Facts facts) {
        MpiLibrary mpi = facts.mpi();
        settings.set("GFORTRAN_UNBUFFERED_PRECONNECTED", "y", "a Fortran rank's last output survives its end");
        if (!Planner.maySpeakPmix(mpi)) {
            return;
        }
        if (!mpi.is(MpiFamily.OPEN_MPI) && !mpi.needs("libpmix")) {
            settings.set("MPIR_CVAR_PMI_VERSION", "1", "MPICH 5 will not choose between PMI and PMIx by itself");
        }
    }
}
