package jlaunch.it;

import java.time.Duration;

/**
 * Somewhere to run a bash script: {@link LocalShell}, a node of the {@link MiniCluster}, or a {@link Site}.
 *
 * <p>A script runs as an ordinary user in a fresh, empty directory, with a clean environment and no stdin. The built
 * {@code jlaunch} is on its {@code PATH}, and {@code $RESOURCES} is a copy of src/it/resources.
 */
@FunctionalInterface
public interface Shell {
    /** Generous, because a limit only has to catch a hang, and test machines are small and busy. */
    Duration LIMIT = Duration.ofMinutes(1);

    /** Runs the script. One that is still running at the limit is killed, and fails the test. */
    Result run(String script, Duration limit);

    default Result run(String script) {
        return run(script, LIMIT);
    }

    /** A shell that runs some lines ahead of every script. */
    default Shell after(String prelude) {
        return (script, limit) -> run(prelude + "\n" + script, limit);
    }
}
