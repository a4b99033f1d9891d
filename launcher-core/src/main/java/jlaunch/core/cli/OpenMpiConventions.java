package jlaunch.core.cli;

import com.google.common.base.CharMatcher;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.core.cli.CommandLine.Segment;
import jlaunch.core.cli.HostOptions.Asked;
import jlaunch.core.cli.HostOptions.Listed;
import jlaunch.core.cli.HostOptions.Source;
import jlaunch.core.cli.Options.Given;
import jlaunch.core.map.HostEntry;
import jlaunch.core.map.MapRequest;
import jlaunch.core.map.MapRequest.Numbering;
import jlaunch.core.map.MapRequest.Placing;
import jlaunch.core.mpi.Installation;
import jlaunch.core.mpi.MpiLibrary;

/**
 * Open MPI's mpirun. Hosts have slots, which may be exceeded only on request: a file's host without a count has its
 * cores, and one after {@code -H} has one.
 */
final class OpenMpiConventions extends StandIn {
    private final boolean version4;

    OpenMpiConventions(MpiLibrary library, boolean version4) {
        super(library, List.of("I_MPI_*", "HYDRA_*", "MPICH_*", "MPIR_*", version4 ? "PRTE_*" : "ORTE_*"));
        this.version4 = version4;
    }

    @Override
    boolean fillsBareHosts(Source source) {
        return true;
    }

    @Override
    Numbering spanNumbering() {
        return version4 ? Numbering.HOST_BY_HOST : Numbering.ACROSS_HOSTS;
    }

    /** Those of the parameter files come first, so that the caller's win. */
    @Override
    Environment variables(Environment environment) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (boolean personal : List.of(false, true)) {
            library.installation().parameters().forEach((name, parameter) -> {
                if (parameter.personal() == personal && !environment.has(name)) {
                    variables.put(name, checked(name, parameter));
                }
            });
        }
        variables.putAll(environment.asMap());
        return super.variables(Environment.of(variables));
    }

    private static String checked(String name, Installation.Parameter parameter) {
        String value = CharMatcher.is('"').trimFrom(parameter.value());
        try {
            PeerSettings.check(name, value);
        } catch (LaunchException e) {
            throw e.at(parameter.file());
        }
        return value;
    }

    /** The installation's own host file, which as a rule holds nothing but comments. */
    @Override
    List<Given> defaults(CommandLine line) {
        List<Given> defaults = new ArrayList<>();
        library.family()
                .configuration(library, line.global().environment())
                .map(etc -> etc + (version4 ? "/openmpi" : "/prte") + "-default-hostfile")
                .filter(path -> new File(path).canRead())
                .ifPresent(path -> TextFile.read("host file", path).forEachLine(_ -> {
                    defaults.clear();
                    defaults.add(new Given(Option.HOST_FILE, path, List.of(path)));
                }));
        return defaults;
    }

    /** {@code -x} is for one program, even the first, and a program's {@code PWD} is its directory. */
    @Override
    CommandLine scoped(CommandLine line) {
        List<Given> global = new ArrayList<>(line.global().all());
        List<Segment> segments = new ArrayList<>();
        for (Segment segment : line.segments()) {
            List<Given> first = new ArrayList<>();
            if (segments.isEmpty() && line.segments().size() > 1 && !segment.fromFile()) {
                first.addAll(line.global().every(Option.EXPORT));
                global.removeAll(first);
            }
            segment.options()
                    .value(Option.DIRECTORY)
                    .ifPresent(directory -> first.add(
                            new Given(Option.ENV, "-wdir", List.of("PWD", new File(directory).getAbsolutePath()))));
            segments.add(segment.with(segment.options().over(first)));
        }
        return new CommandLine(line.global().replacing(global), segments);
    }

    @Override
    MapRequest map(Asked asked) {
        int cores = asked.threadsAsCores() ? threads() : cores();
        MapRequest.Rules rules = asked.rules()
                .oversubscribing(asked.saysOversubscribe())
                .withPlacing(version4 ? Placing.SORTED_SLOTS : Placing.SLOTS, cores);
        return sharingHosts(asked, listed -> sized(listed, asked.threadsAsCores(), cores))
                .withRules(rules);
    }

    private static List<HostEntry> sized(Listed listed, boolean threads, int cores) {
        return HostEntry.oncePerHost(listed.entries()).stream()
                .map(entry -> entry.hasCount() || listed.source() == Source.LIST
                        ? entry
                        : entry.withCountedSlots(threads, cores))
                .toList();
    }
}
