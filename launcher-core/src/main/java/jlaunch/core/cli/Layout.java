package jlaunch.core.cli;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.HostSlots;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.api.Words;
import jlaunch.control.binding.BindingSpec;
import jlaunch.core.map.HostEntry;
import jlaunch.core.map.MapRequest;
import jlaunch.platform.linux.Self;
import jlaunch.proxy.rank.Machine;

/** Reads the options that say where ranks run: on which hosts, and on which of their CPUs. */
public record Layout(MapRequest map, BindingSpec binding) {
    /** Intel MPI's variables that would move ranks, and that jlaunch does not follow. */
    private static final List<String> UNSUPPORTED =
            List.of("I_MPI_PIN_PROCESSOR_EXCLUDE_LIST", "I_MPI_PIN_CELL", "I_MPI_PIN_ORDER");

    /** The hosts for the whole job, from {@code -hosts} or a host file; else none. */
    public static List<HostEntry> hosts(Options options) {
        if (options.has(Option.HOSTS) && options.has(Option.HOST_FILE)) {
            throw LaunchException.input("give the hosts with -hosts or in a file, not both; -host selects from either");
        }
        Optional<List<HostEntry>> listed = options.value(Option.HOSTS, HostEntry::parseList);
        return listed.or(() -> options.value(Option.HOST_FILE)
                        .map(path -> HostEntry.parseFile(TextFile.read("host file", path))))
                .or(() -> options.value(Option.HOST, HostEntry::parseList)) // With a mode and no program.
                .orElse(List.of());
    }

    static Layout read(Options options, List<CommandLine.Segment> segments) {
        List<MapRequest.Program> programs = new ArrayList<>();
        for (CommandLine.Segment segment : segments) {
            programs.add(new MapRequest.Program(
                    segment.options()
                            .number(Option.RANK_COUNT, 1, HostSlots.MAX_RANKS)
                            .orElse(0),
                    segment.options().value(Option.HOST, HostEntry::parseList).orElse(List.of())));
        }
        // Open MPI's -map-by says three things at once: "ppr:2:node:PE=4:NOOVERSUBSCRIBE".
        List<String> mapBy = new ArrayList<>(Splitter.on(':')
                .splitToList(options.value(Option.MAP_BY).orElse("").toLowerCase(Locale.ROOT)));
        mapBy.remove("oversubscribe");
        boolean oversubscribe = !mapBy.remove("nooversubscribe") && !options.isOn(Option.NO_OVERSUBSCRIBE);
        boolean avoidLocal = mapBy.remove("nolocal") || options.isOn(Option.NO_LOCAL);
        String first = mapBy.isEmpty() ? "" : mapBy.getFirst();
        int perNode = options.isOn(Option.ONE_PER_NODE)
                ? 1
                : options.value(Option.PER_NODE, Layout::perNode).orElse(0);
        if (first.equals("ppr") && mapBy.size() >= 3 && mapBy.get(2).equals("node")) {
            perNode = Words.number("the count of -map-by ppr", mapBy.get(1), 1, HostSlots.MAX_RANKS);
            mapBy.subList(0, 3).clear();
        } else if (first.equals("node") || first.equals("slot") || (first.isEmpty() && !mapBy.isEmpty())) {
            mapBy.removeFirst();
        }
        if (!mapBy.isEmpty() && mapBy.getFirst().contains("=")) {
            mapBy.addFirst("core");
        }
        BindingSpec binding = BindingSpec.parse(
                options.value(Option.BIND_TO).or(() -> intelPinning(options.environment())),
                mapBy.isEmpty() ? Optional.empty() : Optional.of(String.join(":", mapBy)),
                options.value(Option.MEMBIND),
                options.number(Option.GPUS, 0, 1024).orElse(0),
                options.isOn(Option.REPORT_BINDINGS));
        if (!mapBy.isEmpty()
                && mapBy.getFirst().equals("ppr")) { // By this machine's objects: nodes are taken to be alike.
            Machine machine =
                    new Machine(options.environment().get("JLAUNCH_SYSROOT").orElse(""), Self.hostName());
            perNode = binding.ranksPerNode(machine.topology(), machine.allowedCpus());
        }
        boolean byNode = first.equals("node") || options.isOn(Option.ROUND_ROBIN);
        return new Layout(
                new MapRequest(programs, hosts(options), perNode, byNode, oversubscribe, avoidLocal, 0), binding);
    }

    /** Intel MPI's "all" and "allcores" are the default: a host's slots. */
    private static int perNode(String value) {
        return value.equals("all") || value.equals("allcores")
                ? 0
                : Words.number("the value", value, 1, HostSlots.MAX_RANKS);
    }

    private static Optional<String> intelPinning(Environment environment) {
        Optional<String> pinning = environment
                .get("I_MPI_PIN_DOMAIN")
                .map(domain ->
                        "domain:" + (domain.startsWith("omp") ? threads(environment) + domain.substring(3) : domain))
                .or(() -> environment.get("I_MPI_PIN_PROCESSOR_LIST").map(Layout::processorList))
                .filter(_ -> Options.isYes(environment.get("I_MPI_PIN").orElse("on")));
        for (String name : UNSUPPORTED) {
            Optional<String> value =
                    environment.get(name).filter(text -> !text.equals("compact") && !text.equals("bunch"));
            if (pinning.isPresent() && value.isPresent()) {
                throw LaunchException.input(name + " is not supported: use -bind-to and -map-by");
            }
        }
        return pinning;
    }

    private static String threads(Environment environment) {
        return Splitter.on(',')
                .splitToList(environment.get("OMP_NUM_THREADS").orElse("node"))
                .getFirst();
    }

    /** Intel MPI's "0-2,8" gives each rank one CPU, where Hydra's would give the first rank three. */
    private static String processorList(String list) {
        if (list.equals("all") || list.equals("allcores") || list.equals("allsocks")) {
            return list.equals("all") ? "hwthread" : list.equals("allcores") ? "core" : "socket";
        }
        try {
            return "list:" + String.join(",", Hostlist.expand("[" + list + "]"));
        } catch (LaunchException e) {
            throw LaunchException.input("I_MPI_PIN_PROCESSOR_LIST: " + Words.excerpt(list)
                    + " is not supported; give CPU numbers and ranges, or use -bind-to");
        }
    }
}
