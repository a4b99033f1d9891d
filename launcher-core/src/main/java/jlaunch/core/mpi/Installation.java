package jlaunch.core.mpi;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the files of an MPI library say about it.
 *
 * @param layers those that it is seen to have
 * @param complete whether it has no others
 * @param parameters what its parameter files set, by the name of the variable that would override each
 * @param hwloc the hwloc 2 that it links
 * @param pmix the libpmix that it links, if it speaks nothing else
 * @param idleUcxWait whether its UCX waits, while it is loaded, for threads that this program cannot have yet
 * @param closedWorld whether this program sends no message but to the ranks of its own world
 */
public record Installation(
        Set<Layer> layers,
        boolean complete,
        Map<String, Parameter> parameters,
        Optional<String> hwloc,
        Optional<String> pmix,
        boolean idleUcxWait,
        boolean closedWorld) {

    public static final Installation UNKNOWN = of(Set.of(), false, Map.of());

    /** A value in a parameter file, which is the user's own or the installation's. */
    public record Parameter(String value, String file, boolean personal) {}

    public static Installation of(Set<Layer> layers, boolean complete, Map<String, Parameter> parameters) {
        return new Installation(layers, complete, parameters, Optional.empty(), Optional.empty(), false, false);
    }

    public boolean has(Layer layer) {
        return layers.contains(layer);
    }

    /** Whether the layer cannot be ruled out. */
    public boolean mayHave(Layer layer) {
        return !complete || has(layer);
    }
}
