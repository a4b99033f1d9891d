package jlaunch.core.plan;

import java.util.Map;
import java.util.TreeMap;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.MpiLibrary;

/** What the MPI libraries and their run-times need in order to work under jlaunch at all. */
final class LibrarySettings implements SettingSource {
    @Override
    public void addTo(Settings settings, Facts facts) {
        MpiLibrary mpi = facts.mpi();
        settings.set("GFORTRAN_UNBUFFERED_PRECONNECTED", "y", "a Fortran rank's last output survives its end");
        yieldWhereCrowded(settings, facts);
        settings.edit(variables -> {
            for (MpiFamily family : mpi.candidates()) {
                family.addEssentials(mpi, variables);
            }
        });
    }

    /** Ranks that spin while they wait keep the CPUs from those that they wait for. */
    private static void yieldWhereCrowded(Settings settings, Facts facts) {
        boolean[] crowded = facts.grant().crowding(facts.request().map().ranksBefore());
        for (int node = 0; node < crowded.length; node++) {
            if (crowded[node]) {
                // Not under a scheduler, which may signal a whole session, and would then reach the ranks but not the
                // janitor.
                if (!facts.grant().scheduled()) {
                    settings.shareSession(node);
                }
                for (MpiFamily family : facts.mpi().candidates()) {
                    for (Map.Entry<String, String> variable :
                            new TreeMap<>(family.yieldVariables(facts.mpi())).entrySet()) {
                        settings.set(node, variable.getKey(), variable.getValue(), "the node has more ranks than CPUs");
                    }
                }
            }
        }
    }
}
