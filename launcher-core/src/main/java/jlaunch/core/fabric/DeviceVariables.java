package jlaunch.core.fabric;

import com.google.common.base.CharMatcher;
import java.util.List;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport.PortState;
import jlaunch.core.mpi.ChosenPorts;
import jlaunch.core.mpi.ChosenPorts.Others;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.mpi.Variables;

/** What differs from node to node: the adapter and port, and the share of PSM contexts. */
record DeviceVariables(MpiLibrary mpi, Fabric fabric, NodeFabrics node, Variables variables) {
    void add() {
        List<Link> links = node.usable(fabric);
        if (links.isEmpty()) {
            return;
        }
        String reason = node.isRestricted()
                ? "the site file allows this " + fabric.label() + " port"
                : "the node's working " + fabric.label() + " port";
        if (fabric.isVerbs()) {
            ChosenPorts ports = chosen(links, links.size() > 1 ? reason.replace("this", "these") + "s" : reason);
            for (MpiFamily family : mpi.candidates()) {
                family.selectPorts(mpi, ports, variables);
            }
        } else if (fabric.isPsm()) {
            PsmContexts.of(node, fabric).addTo(variables);
            psmUnit(links, reason);
        }
    }

    private ChosenPorts chosen(List<Link> links, String reason) {
        List<Link> rest =
                node.links().stream().filter(link -> !links.contains(link)).toList();
        List<String> adapters = adapters(links);
        boolean active = rest.stream().anyMatch(link -> link.port().state() == PortState.ACTIVE);
        return new ChosenPorts(
                links.stream().map(Link::name).toList(),
                adapters,
                links.getFirst().port(),
                adapters(rest).stream().filter(name -> !adapters.contains(name)).toList(),
                active ? Others.ACTIVE : rest.isEmpty() ? Others.NONE : Others.INACTIVE,
                node.isRestricted(),
                reason);
    }

    private static List<String> adapters(List<Link> links) {
        return links.stream().map(link -> link.adapter().name()).distinct().toList();
    }

    /** PSM passes over ports that are down, so only the site's choice needs saying. */
    private void psmUnit(List<Link> links, String reason) {
        String name = links.getFirst().adapter().name();
        String unit = name.substring(
                CharMatcher.inRange('0', '9').trimTrailingFrom(name).length());
        boolean named = name.startsWith("qib") || name.startsWith("hfi1_");
        if (links.size() < node.links().size() && node.isRestricted() && named && !unit.isEmpty()) {
            variables.set(fabric == Fabric.PSM ? "IPATH_UNIT" : "HFI_UNIT", unit, reason);
            if (fabric == Fabric.PSM && links.size() == 1) {
                variables.set(
                        "IPATH_PORT", Integer.toString(links.getFirst().port().number()), reason, "IPATH_UNIT");
            }
        }
    }
}
