package jlaunch.it;

import java.util.UUID;

/**
 * A container engine that has the node image. resources/cluster/keeper provides both, and outlives this JVM just long
 * enough to remove whatever carries the label.
 *
 * @param keeper held so that its stdin stays open
 */
record Engine(String image, String label, Keeper keeper) {
    /** Finds or starts the engine and points Testcontainers at it. The first use on a machine takes a minute or two. */
    static Engine open() {
        if (!"true".equals(System.getenv("TESTCONTAINERS_RYUK_DISABLED"))) {
            throw new IllegalStateException("set the TESTCONTAINERS_ variables as src/it/pom.xml does");
        }
        String label = "jlaunch-" + UUID.randomUUID();
        Keeper keeper = new Keeper("cluster", label);
        System.setProperty("DOCKER_HOST", keeper.answer("container engine or node image"));
        return new Engine(keeper.answer("node image"), label, keeper);
    }
}
