package jlaunch.core.cluster;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import jlaunch.api.Environment;
import jlaunch.control.fleet.Plugins;
import jlaunch.control.protocol.Subtree;
import jlaunch.core.map.HostEntry;

/**
 * Which hosts to use and how to reach them.
 *
 * @param manager from {@code -rmk}
 * @param hosts the hosts for all launches
 * @param start the choice of launcher, given the name of the one that suits the allocation
 * @param way the rest, given that choice
 */
public record ClusterRequest(
        Environment environment,
        Optional<String> manager,
        List<HostEntry> hosts,
        BiFunction<Plugins, Optional<String>, Start> start,
        Function<Start, Subtree.Way> way) {

    /** A launcher by its name; a program in place of its usual one; and more arguments for that. */
    public record Start(String launcher, Optional<String> executable, List<String> arguments) {}
}
