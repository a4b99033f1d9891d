package jlaunch.core.plan;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.RankEnvironment;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.core.cluster.Grant;
import jlaunch.core.mpi.MpiDetector;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.platform.linux.ProgramSearch;
import jlaunch.platform.linux.Self;

/** Turns a request and the nodes that it was granted into a plan. One planner serves a job and all that it spawns. */
public final class Planner {
    /** Turns on Open MPI's user-level fault mitigation. Ranks that have it, and are not cleaned up, hear of failures. */
    private static final String FAULT_TOLERANCE = "OMPI_MCA_mpi_ft_enable";

    /** In order: the first to set a variable wins. */
    private static final List<SettingSource> SOURCES = List.of(
            new FabricSettings(),
            new TcpSettings(),
            new LibrarySettings(),
            new PromptOutput(),
            new ThreadSettings(),
            new TorchSettings(),
            new QuickStart());

    /** All the output that may be on its way to the launcher, unless that leaves a stream less than the least window. */
    private static final int OUTPUT_BUDGET = 8 << 20;

    private static final int LEAST_WINDOW = 8 << 10;
    private static final int LARGEST_WINDOW = 1 << 20;

    /** Where a spawned world comes from. */
    public record Origin(WorldSpec.Parent parent, Map<String, String> preset) {}

    /**
     * How the job's streams are connected.
     *
     * @param stdinLendable whether a rank may read the caller's stdin itself
     * @param shared whether other launches write to the same streams
     */
    public record Wiring(boolean stdinLendable, boolean merged, boolean shared) {}

    private final String jobKey = HexFormat.of().formatHex(Self.randomBytes(16));
    private int ranksPlanned;

    /** The library of the first program that shows one. Programs are looked at on this machine. */
    public static MpiLibrary detect(LaunchRequest request) {
        MpiLibrary guess = MpiLibrary.unknown("no program");
        for (App app : request.apps()) {
            ProgramSearch found = app.findProgram(request.caller().directory());
            guess = MpiDetector.detect(
                    ProgramSearch.resolve(app.directory(), found.path()),
                    app.directory(),
                    variablesOf(request, app),
                    request.tuning().mpi());
            if (guess.linked()) {
                break;
            }
        }
        return guess;
    }

    /** What the ranks of an app get from the user. */
    public static Environment variablesOf(LaunchRequest request, App app) {
        Environment inherited = request.caller().environment();
        Environment passed =
                app.inheritOnly().map(names -> inherited.keep(names::contains)).orElse(inherited);
        return app.variables().isEmpty() ? passed : passed.with(app.variables());
    }

    public LaunchPlan plan(
            LaunchRequest request, Look look, Grant grant, int number, Optional<Origin> origin, Wiring wiring) {
        MpiLibrary mpi = look.mpi;
        String name = "jlaunch-" + jobKey.substring(0, 12) + "-" + number;
        Environment user = variablesOf(request, request.apps().getFirst());
        SettingSource.Facts facts = new SettingSource.Facts(request, grant, mpi, user, jobKey);
        Optional<KnownSettings.Known> known = look.settings.find(facts);
        Settings settings = known.isPresent() ? known.get().settings : decide(facts, look);

        List<App> apps = new ArrayList<>();
        for (App app : request.apps()) {
            apps.add(app.withRanks(grant.map().programSizes().get(apps.size())));
        }
        Map<String, String> preset =
                new LinkedHashMap<>(origin.map(Origin::preset).orElse(Map.of()));
        grant.map()
                .ranks()
                .pmiMapping(mpi.linked() && mpi.family().repeatsProcessMapping())
                .ifPresent(mapping -> preset.put("PMI_process_mapping", mapping));
        WorldSpec world = new WorldSpec(
                number,
                name,
                grant.members().stream().map(Grant.Member::number).toList(),
                grant.map().hosts(),
                grant.map().ranks(),
                apps,
                RankEnvironment.passedOn(request.caller(), apps),
                grant.nodeVariables(),
                grant.scheduled(),
                request.binding().forUsersOf(mpi.family().launcher(mpi.major())),
                preset,
                universe(request, mpi, grant),
                origin.map(Origin::parent),
                pmix(request, mpi, user),
                streams(request, mpi, grant, number, wiring));
        ranksPlanned += world.map().size();
        return new LaunchPlan(
                world,
                grant,
                mpi,
                settings,
                jobKey,
                known.isPresent() ? known.get().seriesOf(name, look) : "");
    }

    private static Settings decide(SettingSource.Facts facts, Look look) {
        Settings settings = new Settings(facts.user(), facts.mpi());
        SOURCES.forEach(source -> source.addTo(settings, facts));
        look.settings.add(facts, look, settings);
        return settings;
    }

    /**
     * Usually the pool's slots. On one machine without a scheduler those are no limit, and programs that were written
     * for Hydra, which states none, would refuse to spawn past the number of CPUs. PMIx needs a number.
     */
    private static int universe(LaunchRequest request, MpiLibrary mpi, Grant grant) {
        int asked = request.universe();
        if (asked == LaunchRequest.USUAL_UNIVERSE) {
            asked = !grant.scheduled() && grant.poolHosts() == 1 && !mpi.maySpeakPmix() ? -1 : 0;
        }
        return asked != 0 ? asked : Math.max(grant.map().ranks().size(), grant.slots());
    }

    private WorldSpec.Pmix pmix(LaunchRequest request, MpiLibrary mpi, Environment user) {
        Optional<String> named = user.get("JLAUNCH_PMIX_LIBRARY");
        String library = named.orElse(mpi.installation().pmix().orElse(""));
        boolean tolerant = !request.supervision().cleanUp()
                && List.of("1", "true").contains(user.get(FAULT_TOLERANCE).orElse(""));
        return new WorldSpec.Pmix(
                mpi.maySpeakPmix(), mpi.speaksPmix(), library, named.isPresent(), tolerant, ranksPlanned);
    }

    private static WorldSpec.Streams streams(
            LaunchRequest request, MpiLibrary mpi, Grant grant, int number, Wiring wiring) {
        int size = grant.map().ranks().size();
        int reader = number == 0 ? request.stdinRank() : WorldSpec.Streams.NO_RANK;
        if (reader >= size) {
            throw LaunchException.input("-stdin " + reader + ": the job's last rank is " + (size - 1));
        }
        boolean lent = reader >= 0
                && wiring.stdinLendable()
                && grant.members().get(grant.map().ranks().nodeOf(reader)).takesStdin();
        int streams = wiring.shared() ? Math.max(size, grant.slots()) : size;
        int window = Math.clamp(OUTPUT_BUDGET / streams, LEAST_WINDOW, LARGEST_WINDOW);
        return new WorldSpec.Streams(
                reader, lent, window, streams > 1 || number > 0, wiring.merged(), PromptOutput.needsTerminal(mpi));
    }
}
