package jlaunch.core.cli;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.HostSlots;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.api.Words;
import jlaunch.core.cli.Options.Given;
import jlaunch.core.map.HostEntry;
import jlaunch.core.map.MapRequest;
import jlaunch.core.map.MapRequest.Numbering;
import jlaunch.core.map.MapRequest.Placing;
import jlaunch.core.map.RankFile;

/** Reads the options that say which host runs which rank. What they leave open is up to the {@link Conventions}. */
final class HostOptions {
    /** Where a list of hosts comes from. Launchers read the same lines differently from each. */
    enum Source {
        LIST,
        HOST_FILE,
        MACHINE_FILE
    }

    /** Hosts as the user wrote them. */
    record Listed(Source source, List<HostEntry> entries) {
        static final Listed NONE = new Listed(Source.LIST, List.of());
    }

    /** So many ranks, or 0, on hosts of its own, if any. */
    record Program(int ranks, Listed hosts) {}

    /** All that was asked for. */
    record Asked(
            List<Program> programs,
            Listed hosts,
            MapRequest.Rules rules,
            boolean saysOversubscribe,
            boolean threadsAsCores) {
        boolean namesHosts() {
            return !hosts.entries.isEmpty() || programs.stream().anyMatch(program -> !program.hosts.entries.isEmpty());
        }
    }

    final MapBy mapBy;
    final Optional<RankFile> rankFile;
    private final Options options;

    HostOptions(Options options) {
        this.options = options;
        mapBy = options.value(Option.MAP_BY, MapBy::parse).orElse(MapBy.NONE);
        Optional<String> ranks = options.value(Option.RANK_FILE);
        if (mapBy.policy().equals("rankfile")) {
            ranks = Optional.of(mapBy.file()
                    .or(() -> options.value(Option.RANK_FILE))
                    .orElseThrow(() -> LaunchException.input("-map-by rankfile needs :file=FILE")));
        }
        rankFile = ranks.map(path -> RankFile.parse(TextFile.read("rank file", path)));
    }

    /** The hosts for the whole job, from {@code -hosts} or a host file; else none. */
    static Listed forAll(Options options) {
        if (options.has(Option.HOSTS) && options.has(Option.HOST_FILE)) {
            throw LaunchException.input("give the hosts with -hosts or in a file, not both; -host selects from either");
        }
        Optional<Given> file = options.find(Option.HOST_FILE);
        if (options.has(Option.HOST_FILE)
                || (file.isPresent() && options.find(Option.HOSTS).isEmpty())) {
            return fromFile(file.orElseThrow());
        }
        return options.value(Option.HOSTS, list -> new Listed(Source.LIST, HostEntry.parseList(list)))
                .orElseGet(() -> forOne(options)); // With a mode and no program.
    }

    private static Listed forOne(Options options) {
        List<Given> lists = options.every(Option.HOST);
        if (lists.isEmpty()) {
            return options.find(Option.HOST_FILE).map(HostOptions::fromFile).orElse(Listed.NONE);
        }
        List<HostEntry> entries = new ArrayList<>();
        lists.forEach(list -> entries.addAll(list.read(HostEntry::parseList)));
        return new Listed(Source.LIST, entries);
    }

    private static Listed fromFile(Given given) {
        return new Listed(
                given.spelled().contains("-machine") ? Source.MACHINE_FILE : Source.HOST_FILE, read(given.value()));
    }

    private static List<HostEntry> read(String hostFile) {
        return HostEntry.parseFile(TextFile.read("host file", hostFile));
    }

    /** {@code perNode} is how many ranks a host takes if no option here says so, or 0. */
    MapRequest request(List<CommandLine.Segment> segments, int perNode) {
        Conventions conventions = options.conventions();
        List<Program> programs = new ArrayList<>();
        for (CommandLine.Segment segment : segments) {
            programs.add(new Program(ranks(segment.options(), conventions), forOne(segment.options())));
        }
        boolean inSequence = mapBy.policy().equals("seq");
        Listed hosts = inSequence && mapBy.file().isPresent()
                ? new Listed(Source.HOST_FILE, read(mapBy.file().get()))
                : forAll(options);
        Asked asked = new Asked(
                programs,
                hosts,
                rules(perNode),
                saysOversubscribe(),
                mapBy.inNode().orElse("").contains("hwtcpus") || options.isOn(Option.HWTHREADS));
        if (rankFile.isEmpty() && !inSequence) {
            return conventions.map(asked);
        }
        MapRequest literal = Conventions.map(
                        asked,
                        listed -> listed.entries().stream()
                                .map(entry -> inSequence ? entry.withSlots(1) : entry)
                                .toList())
                .withRules(new MapRequest.Rules(Placing.TURNS, Numbering.AS_PLACED, 0, false, true, false, 0));
        return rankFile.map(file -> literal.withPrograms(file.place(literal.programs()), 0))
                .orElse(literal);
    }

    /** A default mapping policy that says so still does when the command line has another. */
    private boolean saysOversubscribe() {
        return options.isOn(Option.OVERSUBSCRIBE)
                || options.withImplied().stream()
                        .anyMatch(given -> given.option() == Option.MAP_BY
                                && given.read(MapBy::parse).has("oversubscribe"));
    }

    private static int ranks(Options program, Conventions conventions) {
        List<Given> counts = program.every(Option.RANK_COUNT);
        if (counts.size() > 1
                && counts.stream().anyMatch(count -> count.spelled().equals("-c"))) {
            throw LaunchException.input(
                    "-c is Open MPI's spelling of -n, and the ranks are counted twice; for srun's -c use --cpus-per-rank");
        }
        // The other launchers take 0 for "not given".
        return program.number(Option.RANK_COUNT, conventions.replaced().isPresent() ? 0 : 1, HostSlots.MAX_RANKS)
                .orElse(0);
    }

    private MapRequest.Rules rules(int otherPerNode) {
        int perNode = options.isOn(Option.ONE_PER_NODE)
                ? 1
                : options.value(Option.PER_NODE, HostOptions::perNode).orElse(0);
        boolean byNode = mapBy.policy().equals("node") || options.isOn(Option.ROUND_ROBIN);
        Numbering numbering = options.value(Option.RANK_BY, HostOptions::numbering)
                .orElse(mapBy.has("span") && !byNode ? options.conventions().spanNumbering() : Numbering.AS_PLACED);
        return new MapRequest.Rules(
                Placing.TURNS,
                numbering,
                otherPerNode > 0 ? otherPerNode : mapBy.perNode() > 0 ? mapBy.perNode() : perNode,
                byNode || mapBy.has("span"),
                !mapBy.has("nooversubscribe") && !options.isOn(Option.NO_OVERSUBSCRIBE),
                mapBy.has("nolocal") || options.isOn(Option.NO_LOCAL),
                0);
    }

    /** Intel MPI's "all" and "allcores" are the default: a host's slots. */
    private static int perNode(String value) {
        return value.equals("all") || value.equals("allcores")
                ? 0
                : Words.number("the value", value, 1, HostSlots.MAX_RANKS);
    }

    private static Numbering numbering(String value) {
        return switch (Ascii.toLowerCase(value)) {
            case "node" -> Numbering.ACROSS_HOSTS;
            case "slot" -> Numbering.HOST_BY_HOST;
            default -> Numbering.AS_PLACED; // An order within each host.
        };
    }
}
