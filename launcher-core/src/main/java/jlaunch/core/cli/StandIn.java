package jlaunch.core.cli;

import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import jlaunch.api.Environment;
import jlaunch.control.binding.Dialect;
import jlaunch.control.protocol.RankEnvironment;
import jlaunch.core.cli.HostOptions.Asked;
import jlaunch.core.cli.HostOptions.Listed;
import jlaunch.core.cli.Options.Given;
import jlaunch.core.map.HostEntry;
import jlaunch.core.map.MapRequest;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.platform.linux.Affinity;
import jlaunch.platform.linux.Proc;

/** The conventions of an MPI library's own launcher, which hold when jlaunch is called by that launcher's name. */
abstract class StandIn extends Conventions {
    private static final String CPUS = "/sys/devices/system/cpu/";

    final MpiLibrary library;
    private final List<String> foreignVariables;

    /** {@code foreignVariables} are the patterns of other launchers' variables, which this one does not read. */
    StandIn(MpiLibrary library, List<String> foreignVariables) {
        super(Optional::empty);
        this.library = library;
        this.foreignVariables = foreignVariables;
    }

    @Override
    final Dialect dialect() {
        return library.family().launcher(library.major());
    }

    /** The options in the launcher's own files. */
    List<Given> defaults(CommandLine line) {
        return List.of();
    }

    /** The line with each option where this launcher takes it to belong. */
    abstract CommandLine scoped(CommandLine line);

    /** Whether it gives a host without a count more than one rank in turn. */
    abstract boolean fillsBareHosts(HostOptions.Source source);

    @Override
    Optional<MpiLibrary> replaced() {
        return Optional.of(library);
    }

    @Override
    Environment variables(Environment environment) {
        return environment.keep(name -> !RankEnvironment.matches(foreignVariables, name));
    }

    /** For all of them, a program without hosts runs on those that the other programs have named. */
    static MapRequest sharingHosts(Asked asked, Function<Listed, List<HostEntry>> sizing) {
        MapRequest request = map(asked, sizing);
        List<MapRequest.Program> named = request.programs().stream()
                .filter(program -> !program.hosts().isEmpty())
                .toList();
        if (!request.hosts().isEmpty() || named.size() == request.programs().size()) {
            return request;
        }
        MapRequest shared = request.withHosts(request.withPrograms(named, 0).allHosts());
        return named.size() == 1 ? shared.mapProgramsHosts(_ -> List.of()) : shared;
    }

    /** How many hardware threads this process may use. */
    static int threads() {
        return Affinity.own().cardinality();
    }

    /** How many cores this process may use. */
    static int cores() {
        BitSet allowed = Affinity.own();
        if (Proc.text(CPUS + "smt/active").strip().equals("0")) {
            return allowed.cardinality();
        }
        Set<String> cores = new HashSet<>();
        allowed.stream().forEach(cpu -> {
            String siblings = Proc.text(CPUS + "cpu" + cpu + "/topology/thread_siblings_list");
            cores.add(siblings.isEmpty() ? Integer.toString(cpu) : siblings);
        });
        return cores.size();
    }
}
