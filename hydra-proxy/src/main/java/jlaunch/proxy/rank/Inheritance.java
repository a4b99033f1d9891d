package jlaunch.proxy.rank;

import java.util.HashMap;
import java.util.Map;
import jlaunch.api.Environment;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.RankEnvironment;
import jlaunch.control.protocol.RankLimits;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.io.Recent;
import jlaunch.platform.linux.Self;
import jlaunch.platform.linux.Spawn;

/**
 * What ranks on this node inherit from their caller, worked out once for all the launches of one caller. Any thread may
 * use it, and it may block.
 */
public final class Inheritance {
    private static final int MOST_KNOWN = 4;

    /** The variables and limits. */
    public record Inherited(Environment variables, RankLimits limits) {}

    /** @param paths whether each existed, of those that the variables depend on */
    private record Known(WorldSpec world, App app, Map<String, Boolean> paths, Inherited inherited) {
        boolean isFor(WorldSpec otherWorld, App otherApp) {
            return world.scheduled() == otherWorld.scheduled()
                    && world.nodeVariables().equals(otherWorld.nodeVariables())
                    && app.inheritOnly().equals(otherApp.inheritOnly())
                    && world.caller().hostName().equals(otherWorld.caller().hostName())
                    && world.caller().softLimits().equals(otherWorld.caller().softLimits())
                    && world.caller().environment().equals(otherWorld.caller().environment());
        }

        boolean stillHolds() {
            return paths.entrySet().stream().allMatch(path -> Spawn.exists(path.getKey()) == path.getValue());
        }
    }

    private final Environment node;
    private final boolean inLauncher;
    private final Recent<Known> known = new Recent<>(MOST_KNOWN);

    /** {@code node} is the proxy's own environment. */
    public Inheritance(Environment node, boolean inLauncher) {
        this.node = node;
        this.inLauncher = inLauncher;
    }

    public Inherited of(WorldSpec world, App app) {
        Known before = known.find(it -> it.isFor(world, app)).orElse(null);
        if (before != null && (before.paths.isEmpty() || before.stillHolds())) {
            return before.inherited;
        }
        Map<String, Boolean> paths = new HashMap<>();
        RankEnvironment layers = new RankEnvironment(
                world, node, Self.hostName(), inLauncher, path -> paths.computeIfAbsent(path, Spawn::exists));
        Inherited inherited = new Inherited(layers.inheritedBy(app), RankLimits.of(world.caller()));
        known.add(new Known(world, app, paths, inherited));
        return inherited;
    }
}
