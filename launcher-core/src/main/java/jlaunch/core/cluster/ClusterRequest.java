package jlaunch.core.cluster;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import jlaunch.api.Environment;
import jlaunch.control.protocol.Subtree;
import jlaunch.core.map.HostEntry;

/**
 * Which hosts to use and how to reach them.
 *
 * @param manager from {@code -rmk}
 * @param launcher from {@code -launcher}
 * @param siteLauncher the site's launcher for hosts that no scheduler owns
 * @param hosts the hosts for all launches
 * @param way the rest, given the launcher's name
 */
public record ClusterRequest(
        Environment environment,
        Optional<String> manager,
        Optional<String> launcher,
        Optional<String> siteLauncher,
        List<HostEntry> hosts,
        Function<String, Subtree.Way> way) {}
