package jlaunch.core.mpi;

import java.util.Optional;
import jlaunch.control.protocol.NodePath;

/**
 * A variable that jlaunch fills in for the ranks, and why.
 *
 * @param path if present, the node gives the value, and {@code value} only describes it
 */
public record Setting(String name, String value, String reason, Optional<NodePath> path) {
    public Setting(String name, String value, String reason) {
        this(name, value, reason, Optional.empty());
    }

    public Setting(String name, NodePath path, String reason) {
        this(name, path.describe(), reason, Optional.of(path));
    }
}
