package jlaunch.api;

import java.util.List;
import java.util.Optional;

/** Reads a scheduler's allocation. Found by {@code ServiceLoader}; constructing one must cost nothing. */
public interface ResourceManager {
    /** The name that {@code -rmk} takes. */
    String name();

    /** Other names that {@code -rmk} takes for it. */
    default List<String> aliases() {
        return List.of();
    }

    /** Managers are asked in rising order, so one whose sites imitate another's variables comes first. */
    default int order() {
        return 100;
    }

    /**
     * The allocation that this process runs in, or nothing if this manager does not own it. Runs no scheduler command.
     *
     * @param hostName this machine's name, as the kernel has it
     * @throws LaunchException if the manager owns the job but its description cannot be read
     */
    Optional<Allocation> detect(Environment environment, String hostName);

    /**
     * The variables that this manager sets for each node or task. A rank gets them from its own node, never from the
     * caller. A trailing {@code *} matches any ending.
     */
    default List<String> nodeVariables() {
        return List.of();
    }

    /**
     * What {@code --prolog} needs to know, or nothing if this is not one of this manager's hooks. The first manager that
     * answers is believed. Runs no scheduler command.
     */
    default Optional<PrologContext> prologContext(Environment environment) {
        return Optional.empty();
    }

    /** What an administrator does so that this manager's jobs may lock any amount of memory. */
    default String lockedMemoryFix() {
        return "lift the limit in the scheduler's daemon on the node (LimitMEMLOCK=infinity), and restart it";
    }
}
