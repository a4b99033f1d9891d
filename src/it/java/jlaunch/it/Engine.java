package jlaunch.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/**
 * A container engine that has the node image. resources/cluster/keeper provides both, and outlives this JVM just long
 * enough to remove whatever carries the label.
 *
 * @param keeper held so that its stdin stays open
 */
record Engine(String image, String label, Process keeper) {
    /** Finds or starts the engine and points Testcontainers at it. The first use on a machine takes a minute or two. */
    static Engine open() {
        if (!"true".equals(System.getenv("TESTCONTAINERS_RYUK_DISABLED"))) {
            throw new IllegalStateException("set the TESTCONTAINERS_ variables as src/it/pom.xml does");
        }
        String label = "jlaunch-" + UUID.randomUUID();
        Path log = Stage.DIRECTORY.resolve("keeper.log");
        try {
            String script = Stage.RESOURCES.resolve("cluster/keeper").toString();
            Process keeper = new ProcessBuilder("setsid", script, Machine.CACHE.toString(), label)
                    .redirectError(log.toFile())
                    .start();
            BufferedReader answer = keeper.inputReader(UTF_8);
            String address = answer.readLine();
            if (address == null) {
                throw new IllegalStateException("no container engine or no node image:\n" + Files.readString(log));
            }
            System.setProperty("DOCKER_HOST", address);
            return new Engine(answer.readLine(), label, keeper);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
