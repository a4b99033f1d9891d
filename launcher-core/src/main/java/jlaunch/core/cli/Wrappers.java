package jlaunch.core.cli;

import java.util.List;
import java.util.Optional;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.Caller;

/** Tells from a command what may stand between an MPI program and jlaunch, for the case that no rank gets through. */
final class Wrappers {
    private static final List<String> ENGINES = List.of("docker", "podman", "nerdctl");
    private static final List<String> RUNTIMES = List.of("apptainer", "singularity");
    private static final List<String> CLEANING = List.of("-e", "--cleanenv", "-C", "--containall", "--compat");

    private Wrappers() {}

    /** Continues "no rank called MPI_Init through jlaunch: ...". Files are read only for an argument that is a path. */
    static Optional<String> suspicion(App app, Caller caller) {
        List<String> words = app.arguments();
        for (int i = 0; i < Math.min(words.size(), StandIns.WRAPPER_WORDS); i++) {
            String word = words.get(i);
            String name = word.substring(word.lastIndexOf('/') + 1);
            List<String> rest = words.subList(i + 1, words.size());
            if (ENGINES.contains(name) && (rest.contains("run") || rest.contains("exec"))) {
                return Optional.of(name + " starts its program without jlaunch's variables and the descriptor PMI_FD;"
                        + " use a runtime that keeps them, such as apptainer, or run jlaunch inside the container");
            }
            Optional<String> flag = rest.stream()
                    .takeWhile(next -> !next.endsWith(".sif"))
                    .filter(CLEANING::contains)
                    .findFirst();
            if (RUNTIMES.contains(name) && flag.isPresent()) {
                return Optional.of(name + " " + flag.get()
                        + " clears the variables by which an MPI program finds jlaunch; leave it out");
            }
        }
        for (int i = 1; i < Math.min(words.size(), StandIns.WRAPPER_WORDS); i++) {
            if (words.get(i).contains("/")
                    && StandIns.linkedBy(app, i, caller, Optional.empty()).isPresent()) {
                return Optional.of("if " + words.getFirst() + " has run " + words.get(i) + ", it may have cleared the"
                        + " variables PMI_* and PMIX_* or closed the descriptor PMI_FD, and must pass them on");
            }
        }
        return Optional.empty();
    }
}
