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
        /**
         * A node on which a scheduler has granted so many CPUs. Without a scheduler, the job has all of it. They count
         * as cores: a share that is too large only costs other jobs what the library's own launcher would take.
         */
        public static Node of(String host, FabricReport report, int ranks, OptionalInt cpus) {
            boolean shared = cpus.isPresent() && cpus.getAsInt() < report.cores();
            return new Node(host, report, ranks, shared ? (double) cpus.getAsInt() / report.cores() : 1);
        }

        /** The same, if the job is kept to so many hardware threads, which then tell its share exactly. */
        public Node confinedTo(int threads) {
            return threads < report.cpus() ? new Node(host, report, ranks, (double) threads / report.cpus()) : this;
        }

        /** For one of several launches, which has so many of the job's slots there. */
        public Node narrowedTo(int slots, int of) {
            return new Node(host, report, ranks, share * slots / of);
        }
    }
}
