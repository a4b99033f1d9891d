package jlaunch.core.plan;

import java.util.LinkedHashMap;
import java.util.Map;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.core.cluster.Grant;
import jlaunch.core.mpi.MpiLibrary;

/** All that the proxies are told about one world. */
public record LaunchPlan(WorldSpec world, Grant grant, MpiLibrary mpi, Settings settings) {
    /** The part for one node, counted as in the map. */
    public NodeSetup setup(int node) {
        Map<String, String> variables = new LinkedHashMap<>();
        settings.on(node).forEach(setting -> variables.put(setting.name(), setting.value()));
        return new NodeSetup(
                variables, settings.filesOn(node), grant.members().get(node).share(), grant.identity());
    }
}
