package jlaunch.core.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.Allocation;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.ProxyLauncher;
import jlaunch.api.ResourceManager;
import jlaunch.control.fleet.Plugins;
import jlaunch.control.protocol.Subtree;
import jlaunch.core.map.Pool;
import jlaunch.platform.io.Heritage;
import jlaunch.platform.linux.Affinity;
import jlaunch.platform.linux.Self;

/**
 * Who owns the job, its hosts, and the way to them. Finding them runs no command and starts nothing.
 *
 * @param manager its name, or "none"
 * @param reason why it is that one
 * @param nodeVariables those that stay on their node, under this manager and launcher
 * @param heritage what ranks get that this process starts itself
 */
public record Resources(
        String manager,
        String reason,
        Pool pool,
        ProxyLauncher launcher,
        Subtree.Way way,
        Environment environment,
        List<String> nodeVariables,
        Heritage heritage) {
    private static final String NO_MANAGER = "none";

    public static Resources find(ClusterRequest request) {
        Plugins plugins = new Plugins(request.environment());
        String hostName = Self.hostName();
        boolean unmanaged = request.manager()
                .filter(name -> name.equalsIgnoreCase("user") || name.equalsIgnoreCase(NO_MANAGER))
                .isPresent();
        List<ResourceManager> candidates = unmanaged
                ? List.of()
                : request.manager().map(name -> List.of(plugins.manager(name))).orElseGet(plugins::managers);
        for (ResourceManager manager : candidates) {
            Optional<Allocation> allocation = manager.detect(request.environment(), hostName);
            if (allocation.isPresent()) {
                return of(
                        request,
                        plugins,
                        manager.name(),
                        allocation.get().reason(),
                        allocation,
                        manager.nodeVariables());
            }
        }
        if (request.manager().isPresent() && !unmanaged) {
            throw LaunchException.input("-rmk " + request.manager().get() + ": this is not inside such a job");
        }
        String reason = unmanaged ? "-rmk says so" : "no scheduler's variables are set";
        return of(request, plugins, NO_MANAGER, reason, Optional.empty(), List.of());
    }

    private static Resources of(
            ClusterRequest request,
            Plugins plugins,
            String manager,
            String reason,
            Optional<Allocation> allocation,
            List<String> managersVariables) {
        ClusterRequest.Start start = request.start().apply(plugins, allocation.map(Allocation::launcher));
        ProxyLauncher launcher = plugins.launcher(start.launcher());
        List<String> nodeVariables = new ArrayList<>(managersVariables);
        nodeVariables.addAll(launcher.nodeVariables());
        Pool pool = new Pool(
                allocation,
                request.hosts(),
                launcher.pretendsHosts(),
                Self.hostName(),
                Affinity.own().cardinality());
        Subtree.Way way = request.way().apply(start);
        return new Resources(manager, reason, pool, launcher, way, request.environment(), nodeVariables, Heritage.NONE);
    }

    public Resources passingOn(Heritage callers) {
        return new Resources(manager, reason, pool, launcher, way, environment, nodeVariables, callers);
    }

    /** Whether a host's proxy runs in this process. */
    public boolean hasProxyInside(String host) {
        // No other process could open the /dev/fd/63 of "<(command)".
        boolean needed = heritage.named() && pool.slots().size() == 1;
        return pool.isLocal(host)
                && (needed || !(launcher.startsOwnHost() && pool.allocation().isPresent()));
    }

    /** Hosts to start proxies on, numbered from {@code firstNode}. */
    public Subtree subtree(int firstNode, List<String> hosts) {
        // A proxy on this machine needs no port that others can reach.
        boolean onlyHere = hosts.size() == 1 && pool.isLocal(hosts.getFirst());
        return new Subtree(
                firstNode, hosts, pool.users(), pool.ports(), environment, onlyHere ? way.on(Optional.of("lo")) : way);
    }
}
