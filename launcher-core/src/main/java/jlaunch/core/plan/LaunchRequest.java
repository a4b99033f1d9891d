package jlaunch.core.plan;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import jlaunch.control.binding.BindingSpec;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.Caller;
import jlaunch.control.protocol.Fabric;
import jlaunch.core.map.MapRequest;
import jlaunch.core.output.OutputRequest;
import jlaunch.core.site.Site;

/**
 * One launch as the user asked for it, checked, and free of any launcher's spelling.
 *
 * @param apps one for each program of {@code map}; their rank counts come from the map
 * @param universe {@code MPI_UNIVERSE_SIZE}; 0 for the pool's slots, -1 for none, or {@link #USUAL_UNIVERSE}
 * @param stdinRank as in {@link jlaunch.control.protocol.WorldSpec.Streams}
 */
public record LaunchRequest(
        Caller caller,
        List<App> apps,
        MapRequest map,
        BindingSpec binding,
        int universe,
        int stdinRank,
        OutputRequest output,
        Tuning tuning,
        Supervision supervision) {

    /** The user has not chosen a universe size. */
    public static final int USUAL_UNIVERSE = -2;

    /**
     * What decides the variables that jlaunch fills in.
     *
     * @param mpi from {@code --mpi}
     * @param fabric from {@code --fabric}
     * @param quickStart false with {@code --no-tuning}
     */
    public record Tuning(Site site, Optional<String> mpi, Optional<Fabric> fabric, boolean quickStart) {}

    /**
     * How the running job is watched, and what is said about it.
     *
     * @param timeoutMillis 0 for no limit
     * @param cleanUp whether the first failure ends the other ranks
     */
    public record Supervision(
            long timeoutMillis,
            OptionalLong graceMillis,
            boolean cleanUp,
            boolean printMap,
            boolean printExitCodes,
            boolean verbose,
            boolean timing) {}

    /** As one task of many, which finds its number in {@code JLAUNCH_TASK}. */
    public LaunchRequest forTask(String number, OutputRequest itsOutput) {
        Caller numbered = caller.withEnvironment(caller.environment().with("JLAUNCH_TASK", number));
        return new LaunchRequest(numbered, apps, map, binding, universe, stdinRank, itsOutput, tuning, supervision);
    }

    public LaunchRequest withApps(List<App> others, MapRequest theirMap) {
        return new LaunchRequest(caller, others, theirMap, binding, universe, stdinRank, output, tuning, supervision);
    }
}
