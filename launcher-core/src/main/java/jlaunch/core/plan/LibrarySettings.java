package jlaunch.core.plan;

import java.util.List;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.proxy.protocol.NodeSetup;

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
        settings.set("OMPI_MCA_schizo", "ompi", "Open MPI 4 would otherwise run as singletons");
        settings.set("OMPI_MCA_orte_bound_at_launch", "1", "Open MPI 4 is not to bind the ranks itself");
        // Version 5 warns about the older name, and version 4 does not know the newer.
        for (String user : List.of("btl_vader", "btl_sm", "osc_sm", "osc_rdma")) {
            settings.set(
                    "OMPI_MCA_" + user + "_backing_directory",
                    NodeSetup.SHARED_MEMORY,
                    "Open MPI's shared memory goes with the job, also after a crash");
        }
        int[] ranks = facts.grant().map().ranks().counts(facts.grant().members().size());
        for (int node = 0; node < ranks.length; node++) {
            if (ranks[node] + facts.request().map().ranksBefore() / ranks.length
                    > facts.grant().members().get(node).report().cpus()) {
                settings.set(node, "OMPI_MCA_mpi_yield_when_idle", "1", "the node has more ranks than CPUs");
            }
        }
    }
}
