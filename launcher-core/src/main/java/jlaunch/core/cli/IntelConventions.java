package jlaunch.core.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.core.cli.CommandLine.Segment;
import jlaunch.core.cli.HostOptions.Asked;
import jlaunch.core.cli.HostOptions.Listed;
import jlaunch.core.cli.HostOptions.Source;
import jlaunch.core.cli.Options.Given;
import jlaunch.core.map.HostEntry;
import jlaunch.core.map.MapRequest;
import jlaunch.core.mpi.MpiLibrary;

/**
 * Intel MPI's mpiexec. A machine file fixes the placement, whatever {@code -ppn} says. Any other list only names hosts,
 * each of which takes {@code -ppn} ranks or one a core, whatever count it states. With several programs the
 * counts do hold.
 */
final class IntelConventions extends StandIn {
    IntelConventions(MpiLibrary library) {
        super(
                library,
                List.of(
                        "OMPI_*",
                        "PRTE_*",
                        "HYDRA_BINDING",
                        "HYDRA_MAPPING",
                        "HYDRA_MEMBIND",
                        "HYDRA_HOST_FILE",
                        "HYDRA_CONFIG_FILE",
                        "HYDRA_ENV",
                        "HYDRA_BOOTSTRAP*",
                        "HYDRA_LAUNCHER_EXTRA_ARGS"));
    }

    @Override
    boolean fillsBareHosts(Source source) {
        return source != Source.MACHINE_FILE;
    }

    /** A program's last {@code -host} counts, and the first program's directory is also that of those without one. */
    @Override
    CommandLine scoped(CommandLine line) {
        List<Segment> segments = new ArrayList<>();
        for (Segment segment : line.segments()) {
            Options own = segment.options();
            Optional<Given> host = own.find(Option.HOST);
            List<Given> kept = new ArrayList<>();
            if (!line.global().has(Option.GLOBAL_DIRECTORY)) {
                line.segments().getFirst().options().find(Option.DIRECTORY).ifPresent(kept::add);
            }
            own.all().stream().filter(given -> given.option() != Option.HOST).forEach(kept::add);
            host.ifPresent(kept::add);
            segments.add(segment.with(own.replacing(kept)));
        }
        return new CommandLine(line.global(), segments);
    }

    @Override
    MapRequest map(Asked asked) {
        MapRequest.Rules rules = asked.rules();
        int perNode = rules.byNode() ? 1 : rules.perNode();
        int cores = cores();
        return sharingHosts(asked, listed -> sized(listed, asked, perNode, cores))
                .withRules(
                        rules.dealing(asked.namesHosts() ? 0 : perNode, false).withPlacing(rules.placing(), cores));
    }

    private static List<HostEntry> sized(Listed listed, Asked asked, int perNode, int cores) {
        boolean countsHold = perNode == 0 && asked.programs().size() > 1;
        if (listed.source() == Source.MACHINE_FILE
                ? !asked.rules().byNode()
                : countsHold && listed.source() == Source.HOST_FILE) {
            return listed.entries();
        }
        return HostEntry.neighboursJoined(listed.entries()).stream()
                .map(entry -> perNode > 0
                        ? entry.withSlots(perNode)
                        : countsHold && entry.hasCount() ? entry : entry.withOwnSlots(cores))
                .toList();
    }
}
