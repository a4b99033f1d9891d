package jlaunch.api;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Starts proxies on other hosts. Found by {@code ServiceLoader}; constructing one must cost nothing.
 *
 * <p>Most launchers only say which {@link #commands} to run. A proxy calls back by itself, and ends when it is told to
 * or its connection drops, so a launcher has nothing to relay or to stop.
 */
public interface ProxyLauncher {
    /** The name that {@code -launcher} takes. */
    String name();

    /** Other names that {@code -launcher} takes for it. */
    default List<String> aliases() {
        return List.of();
    }

    /**
     * The commands that start a proxy on each host of the request. A pure function, which {@code --explain} prints. A
     * launcher that overrides {@link #start} describes here what it does instead.
     */
    List<StartCommand> commands(ProxyRequest request);

    /** Starts the proxies without blocking. */
    default void start(ProxyRequest request, ProxyStarts starts) {
        for (StartCommand command : commands(request)) {
            starts.run(command);
        }
    }

    /**
     * For a launcher that cannot pass stdin to a proxy: a variable whose value is secret and the same on every node of
     * the job. The launch's secret is derived from it.
     */
    default Optional<String> secretVariable() {
        return Optional.empty();
    }

    /** Whether a proxy can use this launcher in its turn, so that the starts of a large launch spread as a tree. */
    default boolean worksFromAnyNode() {
        return false;
    }

    /** Whether it logs in to one host at a time, so that a user's own remote shell can take its place. */
    default boolean isRemoteShell() {
        return false;
    }

    /** Other launchers' variables that hold more arguments for this launcher's program alone. The first one set counts. */
    default List<String> argumentVariables() {
        return List.of();
    }

    /**
     * By variable, a word that this launcher's scheduler puts there in every job, to steer other MPI launchers. jlaunch
     * does not take it for the user's choice.
     */
    default Map<String, String> presets() {
        return Map.of();
    }

    /** Whether the proxy of {@link Allocation#localHost} is to be started like any other, and not run inside jlaunch. */
    default boolean startsOwnHost() {
        return false;
    }

    /** Whether the hosts are only labels, all on this machine. Their names are then never looked up or merged. */
    default boolean pretendsHosts() {
        return false;
    }

    /** As {@link ResourceManager#nodeVariables}, for the variables that this way of starting sets. */
    default List<String> nodeVariables() {
        return List.of();
    }
}
