package jlaunch.core.cli;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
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

    /** The hosts for all the launches of a mode, from {@code -hosts} or a host file; else none. */
    public static List<HostEntry> hosts(Options options) {
        return Conventions.sized(HostOptions.forAll(options));
    }

    static Layout read(Options options, List<CommandLine.Segment> segments) {
        HostOptions hosts = new HostOptions(options);
        Optional<String> mapBy = hosts.mapBy.inNode();
        if (hosts.rankFile
                .filter(file -> !String.join("", file.cpus()).isEmpty())
                .isPresent()) {
            throw LaunchException.input("slot= in a rank file is not supported: use -bind-to user:");
        }
        int perNode = 0;
        BindingSpec binding = BindingSpec.parse(
                options.value(Option.BIND_TO).or(() -> intelPinning(options.environment())),
                mapBy,
                options.value(Option.MEMBIND),
                options.number(Option.GPUS, 0, 1024).orElse(0),
                options.isOn(Option.REPORT_BINDINGS));
        if (mapBy.orElse("").startsWith("ppr")) { // By this machine's objects: nodes are taken to be alike.
            Machine machine =
                    new Machine(options.environment().get("JLAUNCH_SYSROOT").orElse(""), Self.hostName());
            perNode = binding.ranksPerNode(machine.topology(), machine.allowedCpus());
        }
        return new Layout(hosts.request(segments, perNode), binding);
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
