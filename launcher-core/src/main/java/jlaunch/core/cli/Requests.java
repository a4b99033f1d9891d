package jlaunch.core.cli;

import com.google.common.base.Splitter;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import jlaunch.api.Environment;
import jlaunch.api.HostSlots;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.Caller;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.Subtree;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.core.cluster.ClusterRequest;
import jlaunch.core.map.HostEntry;
import jlaunch.core.map.MapRequest;
import jlaunch.core.mpi.MpiDetector;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.plan.LaunchRequest.UsageFormat;
import jlaunch.core.site.Site;

/** Reads a command line into requests. All that can be wrong with an option is found here, before anything starts. */
public final class Requests {
    private static final int YEAR_SECONDS = 366 * 24 * 3600;
    private static final int START_SECONDS = 60;
    private static final int PEER_SECONDS = 30;
    private static final int FAN_OUT = 32;

    private Requests() {}

    /** How to reach the nodes. {@code hosts} are those for all launches. */
    public static ClusterRequest cluster(
            Options given, Environment environment, Site site, String program, List<HostEntry> hosts, boolean kept) {
        Options options = given.withDefaults(OptionFiles.defaults(site, given.environment()));
        Optional<String> network =
                options.value(Option.INTERFACE).or(site::controlInterface).filter(name -> !name.isEmpty());
        String remotePath =
                options.value(Option.REMOTE_PATH, Requests::absolute).orElse(program);
        List<Integer> ports = options.value(Option.PORTS, Requests::ports).orElse(List.of(0, 0));
        // Intel MPI's 0 means no tree, and its -1 the default.
        int branches = options.number(Option.FAN_OUT, -1, HostSlots.MAX_HOSTS).orElse(-1);
        int startSeconds = options.seconds(Option.START_TIMEOUT, 1, 86_400).orElse(START_SECONDS);
        int peerSeconds = options.seconds(Option.PEER_TIMEOUT, 1, 86_400).orElse(PEER_SECONDS);
        return new ClusterRequest(
                environment,
                options.value(Option.MANAGER),
                hosts,
                (plugins, allocated) -> LauncherChoice.of(options, plugins, allocated, site.launcher()),
                start -> new Subtree.Way(
                        start.launcher(),
                        start.executable(),
                        start.arguments(),
                        remotePath,
                        network,
                        ports,
                        branches < 0 ? FAN_OUT : branches == 0 ? HostSlots.MAX_HOSTS : branches,
                        startSeconds,
                        peerSeconds,
                        environment
                                .get("JLAUNCH_SYSROOT")
                                .map(Requests::fromHere)
                                .orElse(""),
                        Apps.withheld(options, environment),
                        kept));
    }

    /** A launch. {@code caller} has been cleared of an outer launch's variables. */
    public static LaunchRequest launch(CommandLine line, Caller caller, Site site) {
        if (line.segments().isEmpty()) {
            throw LaunchException.input("no program was given; try: jlaunch -n 4 ./app, or jlaunch --help");
        }
        Environment variables = line.global().environment();
        Options options =
                Apps.seeingOwnVariables(line.global(), variables).withDefaults(OptionFiles.defaults(site, variables));
        if (options.conventions().replaced().isEmpty()) {
            options = options.readBy(new Conventions(() -> StandIns.ofPrograms(line, caller)));
        }
        options.environment().asMap().forEach(PeerSettings::check);
        List<App> apps = new ArrayList<>();
        for (CommandLine.Segment segment : line.segments()) {
            apps.add(Apps.of(options, segment, caller));
        }
        Layout layout = Layout.read(options, line.segments());
        options.value(Option.MPI, name -> MpiDetector.detect("", caller.environment(), Optional.of(name)));
        return new LaunchRequest(
                caller,
                apps,
                layout.map(),
                layout.binding(),
                options.value(Option.UNIVERSE, Requests::universe).orElse(LaunchRequest.USUAL_UNIVERSE),
                options.value(Option.STDIN, Requests::stdinRank).orElse(0),
                OutputOptions.read(options),
                new LaunchRequest.Tuning(
                        site,
                        options.value(Option.MPI),
                        options.value(Option.FABRIC, Fabric::named),
                        mpiInterface(options),
                        !options.isOn(Option.NO_TUNING)),
                supervision(
                        options,
                        mayFallApart(layout.map()) ? Wrappers.suspicion(apps.getFirst(), caller) : Optional.empty()));
    }

    /** A lone rank does well enough without jlaunch, and is most of a sweep, so its command is not looked into. */
    private static boolean mayFallApart(MapRequest map) {
        return map.programs().size() > 1 || map.programs().getFirst().ranks() != 1;
    }

    /** Of the ways to name the proxies' network, {@code -localhost} and the site file's leave MPI's alone. */
    public static Optional<String> mpiInterface(Options options) {
        return options.find(Option.INTERFACE)
                .filter(given -> !given.spelled().endsWith("-localhost"))
                .map(Options.Given::value);
    }

    private static LaunchRequest.Supervision supervision(Options options, Optional<String> suspicion) {
        int grace = options.seconds(Option.GRACE, 0, YEAR_SECONDS).orElse(-1);
        return new LaunchRequest.Supervision(
                // Hydra takes -1 for no limit.
                1000L
                        * Math.max(
                                0,
                                options.seconds(Option.TIMEOUT, -1, YEAR_SECONDS)
                                        .orElse(0)),
                grace < 0 ? OptionalLong.empty() : OptionalLong.of(1000L * grace),
                !options.isOn(Option.NO_CLEANUP),
                options.isOn(Option.PARDON),
                suspicion,
                options.isOn(Option.PRINT_MAP),
                options.isOn(Option.EXIT_CODES),
                options.isOn(Option.VERBOSE),
                options.isOn(Option.TIMING),
                !options.has(Option.USAGE)
                        ? UsageFormat.NONE
                        : Json.isWanted("--usage", options.value(Option.USAGE).orElse(""))
                                ? UsageFormat.JSON
                                : UsageFormat.TEXT);
    }

    private static int stdinRank(String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "all" -> WorldSpec.Streams.ALL_RANKS;
            case "none" -> WorldSpec.Streams.NO_RANK;
            default -> Words.number("unless it is all or none, the rank", value, 0, HostSlots.MAX_RANKS);
        };
    }

    private static int universe(String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "system" -> 0;
            case "infinite" -> -1;
            default -> Words.number("unless it is system or infinite, the size", value, 1, Integer.MAX_VALUE);
        };
    }

    private static List<Integer> ports(String range) {
        List<String> ends = Splitter.on(':').trimResults().limit(2).splitToList(range.replace('-', ':'));
        int low = Words.number("a port", ends.getFirst(), 0, 65535);
        return List.of(low, Words.number("the highest port", ends.getLast(), low, 65535));
    }

    private static String absolute(String path) {
        if (!path.startsWith("/")) {
            throw LaunchException.input(Words.excerpt(path) + " is not an absolute path");
        }
        return path;
    }

    private static String fromHere(String path) {
        return new File(path).getAbsolutePath();
    }
}
