package jlaunch.core.fabric;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import jlaunch.api.Environment;
import jlaunch.control.fleet.Plugins;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.site.Site;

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
        Environment user,
        Site site,
        Optional<Fabric> demanded,
        String jobKey,
        String memlockFix) {

    /** The {@code memlockFix} under the resource manager of this name, which may be "none". */
    public static String memlockFix(String manager, Environment environment) {
        return manager.equals("none")
                ? "add '* - memlock unlimited' to /etc/security/limits.conf, and log in again"
                : new Plugins(environment).manager(manager).lockedMemoryFix();
    }

    /** A node, its ranks, and the part of it that is the job's, up to 1. */
    public record Node(String host, FabricReport report, int ranks, double share) {
        /** A node on which a scheduler has granted so many slots. Without a scheduler, the job has all of it. */
        public static Node of(String host, FabricReport report, int ranks, OptionalInt slots) {
            boolean shared = slots.isPresent() && slots.getAsInt() < report.cores();
            return new Node(host, report, ranks, shared ? (double) slots.getAsInt() / report.cores() : 1);
        }
    }
}
