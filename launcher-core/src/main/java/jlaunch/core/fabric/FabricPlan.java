package jlaunch.core.fabric;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.control.protocol.Fabric;
import jlaunch.core.mpi.MpiFamily.AddressFile;
import jlaunch.core.mpi.Setting;

/**
 * The fabric choice's result.
 *
 * @param summary the choice and its reason, for {@code --explain}
 * @param nodes in the order of the request
 */
public record FabricPlan(Fabric fabric, String summary, List<Node> nodes, List<Problem> problems) {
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
