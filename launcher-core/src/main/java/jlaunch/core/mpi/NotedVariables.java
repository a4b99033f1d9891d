package jlaunch.core.mpi;

import java.util.Optional;
import jlaunch.api.Environment;

/** The only way for a detection to read the ranks' variables, so that each becomes one of the {@link InputsSeen}. */
final class NotedVariables {
    private final Environment environment;

    NotedVariables(Environment environment) {
        this.environment = environment;
    }

    Optional<String> get(String name) {
        InputsSeen.noteVariable(name);
        return environment.get(name);
    }

    boolean has(String name) {
        InputsSeen.noteVariable(name);
        return environment.has(name);
    }
}
