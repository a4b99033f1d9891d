package jlaunch.core.plan;

import java.util.EnumSet;
import java.util.Set;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport.Adapter;
import jlaunch.control.protocol.FabricReport.Port;
import jlaunch.control.protocol.NodePath;
import jlaunch.control.protocol.NodeReport;
import jlaunch.core.cluster.Grant;
import jlaunch.core.mpi.Hardware;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.MpiLibrary;

/**
 * Tells the ranks what the proxies have found out already, so that each need not. Most of {@code MPI_Init} goes on
 * discovering the machine and on looking for hardware that is not there. Nothing here changes which transport carries a
 * message, and {@code --no-tuning} turns all of it off.
 */
final class QuickStart implements SettingSource {
    @Override
    public void addTo(Settings settings, Facts facts) {
        if (!facts.request().tuning().quickStart()) {
            return;
        }
        MpiLibrary mpi = facts.mpi();
        Hardware hardware = hardware(facts.grant());
        // Only the first program has been looked at, and a spawned one answers to its parents.
        boolean oneProgram = facts.request().apps().size() == 1;
        if (mpi.installation().closedWorld()
                && oneProgram
                && facts.request().map().ranksBefore() == 0
                && hardware.oneNode()
                && !hardware.gpus()) {
            settings.edit(variables -> mpi.family().skipNetwork(mpi, hardware, variables));
        }
        settings.edit(variables -> {
            for (MpiFamily family : mpi.candidates()) {
                family.skipAbsent(settings.steering(), hardware, variables);
            }
        });
        // With a GPU, UCX patches more calls later, when there are threads.
        if (mpi.installation().idleUcxWait() && oneProgram && !hardware.isPlain() && !hardware.gpus()) {
            settings.set(
                    "UCX_MEM_BISTRO_GRACE_DURATION",
                    "0us",
                    "the program has no other thread for UCX to wait for while it is loaded");
        }
        if (!hardware.gpus() && !hardware.unknownDevices()) {
            shareTopology(settings, facts, mpi.family().loadsTopology(mpi, hardware));
        }
    }

    private static Hardware hardware(Grant grant) {
        Set<Fabric> fabrics = EnumSet.noneOf(Fabric.class);
        boolean unknown = false;
        boolean gpus = false;
        boolean copyModules = false;
        for (Grant.Member member : grant.members()) {
            NodeReport report = member.report();
            for (Adapter adapter : report.fabric().adapters()) {
                unknown |= adapter.ports().isEmpty();
                for (Port port : adapter.ports()) {
                    fabrics.add(port.fabric());
                }
            }
            unknown |= !report.fabric().otherDevices().isEmpty();
            copyModules |= report.fabric().hasCopyModule();
            gpus |= report.hasGpu();
        }
        return new Hardware(fabrics, unknown, gpus, copyModules, grant.members().size() == 1);
    }

    /**
     * Only for a library that links hwloc 2 by itself: the file is then written by the hwloc that will read it. It lists
     * the adapters, which hwloc finds without its plug-ins; those are for GPUs.
     */
    private static void shareTopology(Settings settings, Facts facts, boolean loaded) {
        if (facts.mpi().installation().hwloc().isEmpty() || facts.user().hasAnyOf("HWLOC_")) {
            return;
        }
        facts.mpi().installation().hwloc().ifPresent(hwloc -> {
            if (loaded) {
                settings.edit(variables -> variables.set(
                        "HWLOC_XMLFILE", new NodePath.Topology(hwloc), "each node's proxy discovers it once"));
                settings.set("HWLOC_THISSYSTEM", "1", "that file describes this very machine");
            }
            settings.set(
                    "HWLOC_PLUGINS_PATH", "/nonexistent", "no node has a GPU, so hwloc's plug-ins would find nothing");
        });
    }
}
