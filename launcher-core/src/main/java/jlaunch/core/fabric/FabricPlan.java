package jlaunch.core.fabric;

import java.util.List;
import java.util.Map;
import jlaunch.control.protocol.Fabric;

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

    /** A value and why it is set. */
    public record Variable(String name, String value, String reason) {}

    /**
     * What one node's ranks get.
     *
     * @param variables none of which the user has set
     * @param mv2Conf the text of an {@code mv2.conf}, if not empty. It belongs in a directory on the node, which
     *     {@code MV2_RDMA_CM_CONF_FILE_PATH} must then name.
     */
    public record Node(Map<String, Variable> variables, String mv2Conf) {
        static final Node NOTHING = new Node(Map.of(), "");
    }
}
