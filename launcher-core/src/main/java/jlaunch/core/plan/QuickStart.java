package jlaunch.core.plan;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.core.cluster.Grant;
import jlaunch.core.mpi.McaFiles;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.mpi.SharedLibraries;

/**
 * Tells the ranks what the proxies have found out already, so that each need not. Most of {@code MPI_Init} goes on
 * discovering the machine and on looking for hardware that is not there. Nothing here changes which transport carries a
 * message, and {@code --no-tuning} turns all of it off.
 */
final class QuickStart implements SettingSource {
    private static final String NO_HARDWARE = "no node has a fabric adapter or a GPU, so ";

    /** By framework, Open MPI's components that drive fabric adapters. */
    private static final List<Map.Entry<String, String>> FOR_ADAPTERS = List.of(
            Map.entry("pml", "ucx,cm"), Map.entry("mtl", "ofi,psm,psm2"), Map.entry("btl", "ofi,openib,uct,usnic"));

    /** With these, Open MPI reads parameters from places that jlaunch does not. */
    private static final List<String> OTHER_FILES = List.of(
            "OPAL_PREFIX",
            "OPAL_SYSCONFDIR",
            "OMPI_MCA_mca_base_param_files",
            "OMPI_MCA_mca_param_files",
            "OMPI_MCA_mca_base_param_file_prefix",
            "OMPI_MCA_mca_base_envar_file_prefix");

    @Override
    public void addTo(Settings settings, Facts facts) {
        if (!facts.request().tuning().quickStart()) {
            return;
        }
        boolean plain = true;
        for (Grant.Member member : facts.grant().members()) {
            plain &= !member.report().fabric().hasDevices() && !member.report().hasDevices();
        }
        if (!plain) {
            return;
        }
        MpiLibrary mpi = facts.mpi();
        if (!mpi.is(MpiFamily.INTEL)) {
            settings.set("UCX_MEM_EVENTS", "no", NO_HARDWARE + "UCX has no registered memory to track");
        }
        if ((!mpi.linked() || mpi.is(MpiFamily.INTEL)) && !anySet(settings, List.of("I_MPI_FABRICS", "FI_PROVIDER"))) {
            settings.set("I_MPI_OFI_PROVIDER", "tcp", NO_HARDWARE + "Intel MPI would end up choosing it");
        }
        if (mpi.is(MpiFamily.OPEN_MPI) && mpi.path().isPresent()) {
            skipAdapters(settings, facts, mpi.path().get());
        }
        if (mpi.linked() && mpi.path().isPresent()) {
            shareTopology(settings, facts, mpi.path().get());
        }
    }

    private static void skipAdapters(Settings settings, Facts facts, String library) {
        Map<String, String> site = McaFiles.ofSite(library);
        Map<String, String> user = McaFiles.ofUser(facts.user());
        Map<String, String> exclusions = new HashMap<>();
        for (Map.Entry<String, String> framework : FOR_ADAPTERS) {
            String name = framework.getKey();
            String sites = site.getOrDefault(name, "^");
            if (settings.isSet("OMPI_MCA_" + name) || user.containsKey(name) || !sites.startsWith("^")) {
                return; // Somebody has chosen transports.
            }
            exclusions.put(name, "^" + framework.getValue() + (sites.length() > 1 ? "," + sites.substring(1) : ""));
        }
        if (!anySet(settings, OTHER_FILES)) {
            exclusions.forEach((name, value) ->
                    settings.set("OMPI_MCA_" + name, value, NO_HARDWARE + "Open MPI need not load these"));
        }
    }

    /** Only for a library that links hwloc 2 by itself: the file is then written by the hwloc that will read it. */
    private static void shareTopology(Settings settings, Facts facts, String library) {
        if (!facts.user().keep(name -> name.startsWith("HWLOC_")).asMap().isEmpty()) {
            return;
        }
        SharedLibraries.resolve(library, "libhwloc", facts.user())
                .filter(hwloc -> hwloc.endsWith(".so.15"))
                .ifPresent(hwloc -> {
                    settings.set("HWLOC_XMLFILE", NodeSetup.TOPOLOGY_BY + hwloc, "each node's proxy discovers it once");
                    settings.set("HWLOC_THISSYSTEM", "1", "that file describes this very machine");
                    settings.set(
                            "HWLOC_PLUGINS_PATH", "/nonexistent", NO_HARDWARE + "hwloc's plug-ins would find nothing");
                });
    }

    private static boolean anySet(Settings settings, List<String> names) {
        return names.stream().anyMatch(settings::isSet);
    }
}
