package jlaunch.core.plan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    public static final String TASK_NUMBER = "JLAUNCH_TASK";

    /** The user has not chosen a universe size. */
    public static final int USUAL_UNIVERSE = -2;

    /**
     * What decides the variables that jlaunch fills in.
     *
     * @param mpi from {@code --mpi}
     * @param fabric from {@code --fabric}
     * @param network from {@code -iface}
     * @param quickStart false with {@code --no-tuning}
     */
    public record Tuning(
            Site site, Optional<String> mpi, Optional<Fabric> fabric, Optional<String> network, boolean quickStart) {}

    /**
     * How the running job is watched, and what is said about it.
     *
     * @param timeoutMillis 0 for no limit
     * @param cleanUp whether the first failure ends the other ranks
     * @param pardonsExits whether a rank that exits by itself has not failed, whatever its status
     * @param suspicion what is wrong with the command, should no rank call {@code MPI_Init}
     */
    public record Supervision(
            long timeoutMillis,
            OptionalLong graceMillis,
            boolean cleanUp,
            boolean pardonsExits,
            Optional<String> suspicion,
            boolean printMap,
            boolean printExitCodes,
            boolean verbose,
            boolean timing,
            UsageFormat usage) {}

    /** From {@code --usage}. */
    public enum UsageFormat {
        NONE,
        TEXT,
        JSON
    }

    /** As one task of many, which finds its number in {@link #TASK_NUMBER}. */
    public LaunchRequest forTask(String number, OutputRequest itsOutput) {
        List<App> numbered = new ArrayList<>();
        for (App app : apps) {
            Map<String, String> variables = new LinkedHashMap<>(app.variables());
            variables.put(TASK_NUMBER, number);
            numbered.add(new App(
                    app.ranks(), app.arguments(), app.directory(), app.searchPath(), variables, app.inheritOnly()));
        }
        return new LaunchRequest(caller, numbered, map, binding, universe, stdinRank, itsOutput, tuning, supervision);
    }

    /** Whether both come from one reading of their options, as tasks do whose lines differ only in their arguments. */
    @SuppressWarnings("ReferenceEquality")
    boolean sharesOptionsWith(LaunchRequest other) {
        return caller == other.caller && map == other.map && binding == other.binding && tuning == other.tuning;
    }

    public LaunchRequest withApps(List<App> others, MapRequest theirMap) {
        return new LaunchRequest(caller, others, theirMap, binding, universe, stdinRank, output, tuning, supervision);
    }
}
