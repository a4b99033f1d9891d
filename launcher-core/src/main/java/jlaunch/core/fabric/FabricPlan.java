package jlaunch.core.fabric;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.control.protocol.Fabric;
import jlaunch.core.mpi.MpiFamily.AddressFile;
import jlaunch.core.mpi.Setting;
import jlaunch.core.mpi.Steering;

/**
 * The fabric choice's result.
 *
 * @param nodes in the order of the request
 */
public record FabricPlan(Steering steering, List<Node> nodes, List<Problem> problems) {
    public Fabric fabric() {
        return steering.fabric();
    }

    /** The choice and its reason, for {@code --explain}. */
    public String summary() {
        return steering.reason();
    }

    /** To be printed before anything starts; each may have several lines. */
    public List<String> warnings() {
        return problems.stream()
                .filter(problem -> !problem.harmless())
                .map(Problem::brief)
                .toList();
    }

    /** A file to write on a node, and its text. */
    public record SuppliedFile(AddressFile file, String text) {}

    /**
     * What one node's ranks get.
     *
     * @param variables none of which the user has set
     */
    public record Node(Map<String, Setting> variables, Optional<SuppliedFile> addresses) {
        static final Node NOTHING = new Node(Map.of(), Optional.empty());
    }
}
