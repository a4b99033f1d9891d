package jlaunch.core.mpi;

import java.util.Optional;
import java.util.function.UnaryOperator;
import jlaunch.control.protocol.NodePath;

/**
 * A variable that jlaunch fills in for the ranks, and why.
 *
 * @param path if present, the node gives the value, and {@code value} only describes it
 * @param ofKey if present, makes the value from a job's key
 */
public record Setting(
        String name, String value, String reason, Optional<NodePath> path, Optional<UnaryOperator<String>> ofKey) {
    public Setting(String name, String value, String reason) {
        this(name, value, reason, Optional.empty(), Optional.empty());
    }

    public Setting(String name, NodePath path, String reason) {
        this(name, path.describe(), reason, Optional.of(path), Optional.empty());
    }

    /** As the job with this key has it. */
    public Setting forJob(String key) {
        return ofKey.isEmpty() ? this : new Setting(name, ofKey.get().apply(key), reason, path, ofKey);
    }
}
