package jlaunch.core.plan;

import java.util.LinkedHashMap;
import java.util.Map;
import jlaunch.control.protocol.NodePath;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.core.cluster.Grant;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.mpi.Setting;

/** All that the proxies are told about one world. */
public record LaunchPlan(WorldSpec world, Grant grant, MpiLibrary mpi, Settings settings) {
    /** The part for one node, counted as in the map. */
    public NodeSetup setup(int node) {
        Map<String, String> variables = new LinkedHashMap<>();
        Map<String, NodePath> paths = new LinkedHashMap<>();
        for (Setting setting : settings.on(node)) {
            if (setting.path().isPresent()) {
                paths.put(setting.name(), setting.path().get());
            } else {
                variables.put(setting.name(), setting.value());
            }
        }
        return new NodeSetup(variables, paths, grant.members().get(node).share(), grant.identity());
    }
}
