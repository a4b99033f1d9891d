package jlaunch.core.cli;

import java.io.File;
import java.util.List;
import java.util.stream.Stream;
import jlaunch.api.Environment;
import jlaunch.core.cli.HostOptions.Asked;
import jlaunch.core.cli.Options.Given;
import jlaunch.core.map.HostEntry;
import jlaunch.core.map.MapRequest;
import jlaunch.core.mpi.MpiLibrary;

/** MPICH's and MVAPICH's Hydra: a host has the slots that its line states, or one, also inside a job. */
final class HydraConventions extends StandIn {
    private static final String FILE = "mpiexec.hydra.conf";

    HydraConventions(MpiLibrary library) {
        super(library, List.of("I_MPI_*", "OMPI_*", "PRTE_*"));
    }

    @Override
    boolean fillsBareHosts(HostOptions.Source source) {
        return false;
    }

    /** It reads one file at most. */
    @Override
    List<Given> defaults(CommandLine line) {
        Environment environment = line.global().environment();
        if (OptionFiles.namedForHydra(environment).isPresent()
                || line.segments().stream().anyMatch(CommandLine.Segment::fromFile)) {
            return List.of();
        }
        return Stream.concat(
                        environment.get("HOME").map(home -> home + "/." + FILE).stream(),
                        library.family().configuration(library, environment).map(etc -> etc + "/" + FILE).stream())
                .filter(path -> new File(path).exists())
                .findFirst()
                .map(OptionFiles::defaults)
                .orElse(List.of());
    }

    /** Its {@code -machine} takes a list, where Intel's takes a file. */
    @Override
    CommandLine scoped(CommandLine line) {
        List<Given> global = line.global().all().stream()
                .map(given -> given.spelled().endsWith("-machine")
                        ? new Given(Option.HOSTS, given.spelled(), given.values())
                        : given)
                .toList();
        return new CommandLine(line.global().replacing(global), line.segments());
    }

    @Override
    MapRequest map(Asked asked) {
        int perNode = asked.rules().perNode();
        if (perNode == 0 || !asked.namesHosts()) {
            return sharingHosts(asked, HostOptions.Listed::entries);
        }
        return sharingHosts(
                        asked,
                        listed -> HostEntry.neighboursJoined(listed.entries()).stream()
                                .map(entry -> entry.withSlots(perNode))
                                .toList())
                .withRules(asked.rules().dealing(0, asked.rules().byNode()));
    }
}
