package jlaunch.core.cli;

import java.util.List;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.control.binding.Dialect;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.Caller;
import jlaunch.core.mpi.InstalledMpi;
import jlaunch.core.mpi.MpiDetector;
import jlaunch.core.mpi.MpiFamilies;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.platform.linux.ProgramSearch;

/** Finds out whose launcher a command line was written for. */
final class StandIns {
    /** How far into a wrapper's arguments the program is looked for, as in {@code numactl -l env A=1 ./app}. */
    static final int WRAPPER_WORDS = 16;

    private StandIns() {}

    /** The line as the launcher reads it that jlaunch replaces: that of the program's library, else the installed one. */
    static CommandLine read(CommandLine line, Caller caller) {
        return ofPrograms(line, caller)
                .or(() -> InstalledMpi.of(caller.environment()).map(StandIns::of))
                .map(standIn -> {
                    CommandLine scoped = standIn.scoped(line);
                    Options global = scoped.global().readBy(standIn).withDefaults(standIn.defaults(line));
                    return new CommandLine(global, scoped.segments());
                })
                .orElse(line);
    }

    /** That of the first library that a program links, or else a program among the arguments. */
    static Optional<StandIn> ofPrograms(CommandLine line, Caller caller) {
        List<App> apps = line.segments().stream()
                .map(segment -> Apps.of(line.global(), segment, caller))
                .toList();
        Optional<String> named = line.global().value(Option.MPI);
        for (int word = 0; word < WRAPPER_WORDS; word++) {
            for (App app : apps) {
                Optional<MpiLibrary> library = linkedBy(app, word, caller, named);
                if (library.isPresent()) {
                    return library.map(StandIns::of);
                }
            }
        }
        return named.map(family -> MpiDetector.detect("", caller.environment(), named))
                .filter(library -> !library.family().equals(MpiFamilies.UNKNOWN))
                .map(StandIns::of);
    }

    static Optional<MpiLibrary> linkedBy(App app, int word, Caller caller, Optional<String> named) {
        if (word >= app.arguments().size()
                || (word > 0 && app.arguments().get(word).startsWith("-"))) {
            return Optional.empty();
        }
        ProgramSearch found = app.find(app.arguments().get(word), caller.directory());
        if (found.errno() != 0) {
            return Optional.empty();
        }
        Environment variables = caller.environment().with(app.variables());
        String path = ProgramSearch.resolve(app.directory(), found.path());
        return Optional.of(MpiDetector.detect(path, app.directory(), variables, named))
                .filter(library -> library.linked() && library.path().isPresent());
    }

    private static StandIn of(MpiLibrary library) {
        Dialect dialect = library.family().launcher(library.major());
        return switch (dialect) {
            case INTEL -> new IntelConventions(library);
            case OPEN_MPI_4, OPEN_MPI_5 -> new OpenMpiConventions(library, dialect == Dialect.OPEN_MPI_4);
            case HYDRA, JLAUNCH -> new HydraConventions(library);
        };
    }
}
