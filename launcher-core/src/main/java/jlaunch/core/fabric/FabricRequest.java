package jlaunch.core.fabric;

import java.util.List;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.mpi.Transports;
import jlaunch.core.site.Site;
import jlaunch.proxy.fabric.Fabric;
import jlaunch.proxy.fabric.FabricReport;

/**
 * All that the fabric choice depends on.
 *
 * @param user the variables that the ranks get from the user
 * @param demanded the value of {@code --fabric}
 * @param jobKey 32 hex digits, new for each launch
 * @param memlockFix how an administrator raises locked memory for processes that start the way these do
 */
public record FabricRequest(
        List<Node> nodes,
        MpiLibrary mpi,
        Transports transports,
        Environment user,
        Site site,
        Optional<Fabric> demanded,
        String jobKey,
        String memlockFix) {

    /** A node, its ranks, and the part of it that is the job's, up to 1. */
    public record Node(String host, FabricReport report, int ranks, double share) {}
}
