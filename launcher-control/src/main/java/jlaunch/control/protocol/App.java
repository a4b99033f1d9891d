package jlaunch.control.protocol;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.HostSlots;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.ProgramSearch;

/**
 * One program of a world, run by the next {@code ranks} ranks.
 *
 * @param directory absolute
 * @param searchPath where a program with no slash in its name is looked for, in order
 * @param variables set with {@code -genv} and {@code -env}
 * @param inheritOnly the only variables of the caller to pass on, if not all
 */
public record App(
        int ranks,
        List<String> arguments,
        String directory,
        List<String> searchPath,
        Map<String, String> variables,
        Optional<List<String>> inheritOnly) {

    public App withRanks(int count) {
        return new App(count, arguments, directory, searchPath, variables, inheritOnly);
    }

    public App withArguments(List<String> others) {
        return new App(ranks, others, directory, searchPath, variables, inheritOnly);
    }

    public App inDirectory(String other) {
        return new App(ranks, arguments, other, searchPath, variables, inheritOnly);
    }

    /**
     * Finds the program on this machine: as a shell in the app's directory would; failing that in the app's directory,
     * because Open MPI's users leave out "./"; and then in the caller's.
     */
    public ProgramSearch findProgram(String callersDirectory) {
        return find(arguments.getFirst(), callersDirectory);
    }

    /** Likewise another program, such as one that a wrapper is given. */
    public ProgramSearch find(String name, String callersDirectory) {
        ProgramSearch found = ProgramSearch.find(name, searchPath, directory);
        if (found.errno() != Errno.ENOENT || name.startsWith("/") || name.isEmpty()) {
            return found;
        }
        for (String other : List.of(directory, callersDirectory)) {
            ProgramSearch beside = ProgramSearch.find(other + "/" + name, List.of(), directory);
            if (beside.errno() == 0) {
                return beside;
            }
        }
        return found;
    }

    void write(Encoder out) {
        out.number(ranks).strings(arguments).string(directory);
        out.strings(searchPath).map(variables).flag(inheritOnly.isPresent());
        inheritOnly.ifPresent(out::strings);
    }

    static App read(Decoder in) {
        return new App(
                in.number(1, HostSlots.MAX_RANKS),
                in.strings(),
                in.string(),
                in.strings(),
                in.map(),
                in.flag() ? Optional.of(in.strings()) : Optional.empty());
    }
}
