package jlaunch.core.plan;

import java.util.ArrayList;
import java.util.List;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.MpiLibrary;

/** What the MPI libraries and their run-times need in order to work under jlaunch at all. */
final class LibrarySettings implements SettingSource {
    @Override
    public void addTo(Settings settings, Facts facts) {
        MpiLibrary mpi = facts.mpi();
        settings.set("GFORTRAN_UNBUFFERED_PRECONNECTED", "y", "a Fortran rank's last output survives its end");
        yieldWhereCrowded(settings, facts);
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
    }

    /** Ranks that spin while they wait keep the CPUs from those that they wait for. */
    private static void yieldWhereCrowded(Settings settings, Facts facts) {
        MpiLibrary mpi = facts.mpi();
        List<String> switches = new ArrayList<>();
        if (Planner.maySpeakPmix(mpi)) {
            switches.add("OMPI_MCA_mpi_yield_when_idle");
        }
        if (!mpi.linked() || mpi.is(MpiFamily.INTEL)) {
            switches.add("I_MPI_WAIT_MODE");
        }
        if (!mpi.linked() || !(mpi.is(MpiFamily.INTEL) || mpi.is(MpiFamily.OPEN_MPI))) {
            switches.add("MPIR_CVAR_ENABLE_HEAVY_YIELD");
        }
        int[] ranks = facts.grant().map().ranks().counts(facts.grant().members().size());
        for (int node = 0; node < ranks.length; node++) {
            if (ranks[node] + facts.request().map().ranksBefore() / ranks.length
                    > facts.grant().members().get(node).report().cpus()) {
                for (String name : switches) {
                    settings.set(node, name, "1", "the node has more ranks than CPUs");
                }
            }
        }
    }
}
