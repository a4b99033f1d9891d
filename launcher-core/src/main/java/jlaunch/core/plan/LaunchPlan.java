package jlaunch.core.plan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.control.protocol.NodePath;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.core.cluster.Grant;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.mpi.Setting;

/**
 * All that the proxies are told about one world.
 *
 * @param settings may have been made for an earlier launch, with its key
 * @param series as in {@link NodeSetup}
 */
public record LaunchPlan(
        WorldSpec world, Grant grant, MpiLibrary mpi, Settings settings, String jobKey, String series) {
    /** Those of one node, counted as in the map. */
    List<Setting> settingsOn(int node) {
        List<Setting> own = new ArrayList<>(settings.on(node));
        own.replaceAll(setting -> setting.forJob(jobKey));
        return own;
    }

    /** The part for one node, counted as in the map. */
    public NodeSetup setup(int node) {
        Map<String, String> variables = new LinkedHashMap<>();
        Map<String, String> keys = new LinkedHashMap<>();
        Map<String, NodePath> paths = new LinkedHashMap<>();
        for (Setting setting : settingsOn(node)) {
            if (setting.path().isPresent()) {
                paths.put(setting.name(), setting.path().get());
            } else {
                (setting.ofKey().isPresent() ? keys : variables).put(setting.name(), setting.value());
            }
        }
        return new NodeSetup(
                variables,
                keys,
                paths,
                grant.members().get(node).share(),
                grant.identity(),
                settings.sharesSession(node),
                series);
    }
}
