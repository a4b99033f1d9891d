package jlaunch.core.mpi;

import java.util.List;
import jlaunch.control.protocol.FabricReport.Port;

/**
 * The verbs ports that a job is to use on one node.
 *
 * @param ports as most libraries spell them: {@code mlx5_0:1}
 * @param adapters theirs, each once
 * @param first the first of the ports
 * @param otherAdapters the node's adapters that have no chosen port
 * @param others what else the node has
 * @param restricted whether the site file made the choice
 */
public record ChosenPorts(
        List<String> ports,
        List<String> adapters,
        Port first,
        List<String> otherAdapters,
        Others others,
        boolean restricted,
        String reason) {

    public enum Others {
        NONE,
        /** Ports that are not up, which most libraries pass over by themselves. */
        INACTIVE,
        /** Ports that a library could take, and must not. */
        ACTIVE
    }

    /** Whether a variable that takes one name loses nothing. It would keep a job with several good adapters to one. */
    boolean fitOneName() {
        return adapters.size() == 1 || restricted;
    }
}
