package jlaunch.core.mpi;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.core.mpi.SharedLibraries.Loaded;

/**
 * Finds out which MPI library a program uses: from {@code --mpi}, else from its ELF dependencies, else as a guess from
 * the environment. Nothing is run.
 */
public final class MpiDetector {
    static final List<String> LIBRARIES = List.of("libmpi", "libmpich", "libmpi_mt", "libmpi_dbg", "libmpi_abi");

    /** Where environment modules and sites' scripts name a library. */
    private static final List<String> HINTS = List.of("LOADEDMODULES", "MPI_HOME", "MPI_ROOT", "LD_LIBRARY_PATH");

    private record Identity(MpiFamily family, int major) {}

    private MpiDetector() {}

    /** For ranks that start in this process's directory. */
    public static MpiLibrary detect(String program, Environment rankEnvironment, Optional<String> mpiOption) {
        return detect(program, ".", rankEnvironment, mpiOption);
    }

    /**
     * Detects the library of the program at this path, and reads all that planning needs from its files.
     *
     * @param directory the ranks' working directory
     * @param mpiOption the value of {@code --mpi}: a family, and perhaps a version, as in {@code intel:2018}
     * @throws LaunchException if that names no family
     */
    public static MpiLibrary detect(
            String program, String directory, Environment rankEnvironment, Optional<String> mpiOption) {
        NotedVariables variables = new NotedVariables(rankEnvironment);
        Optional<Loaded> loaded = SharedLibraries.load(program);
        Optional<Loaded> library = libraryOf(loaded, variables);
        MpiLibrary mpi = fromFiles(loaded, library);
        if (mpiOption.isPresent()) {
            mpi = named(mpiOption.get(), mpi);
        } else if (!mpi.linked()) {
            mpi = guess(variables, mpi);
        }
        boolean loadsIt = mpi.linked() && mpi.path().isPresent();
        return mpi.with(Inspection.of(mpi, loaded, loadsIt ? library : Optional.empty(), variables, directory));
    }

    private static MpiLibrary named(String option, MpiLibrary found) {
        Identity named = parse(option);
        boolean agrees = found.family().equals(named.family()) || found.family().equals(MpiFamilies.UNKNOWN);
        return new MpiLibrary(
                named.family(),
                agrees && named.major() == 0 ? found.major() : named.major(),
                "--mpi " + option,
                agrees ? found.path() : Optional.empty(),
                !named.family().equals(MpiFamilies.UNKNOWN),
                agrees ? found.needed() : List.of(),
                Installation.UNKNOWN);
    }

    private static Identity parse(String option) {
        int colon = option.indexOf(':');
        try {
            if (colon < 0) {
                return new Identity(MpiFamilies.named(option), 0);
            }
            int major = LibraryFile.leadingNumber(option.substring(colon + 1));
            if (major == 0) {
                throw LaunchException.input(
                        Words.excerpt(option) + " has no version after its colon; write it as in intel:2018");
            }
            return new Identity(MpiFamilies.named(option.substring(0, colon)), major);
        } catch (LaunchException e) {
            throw e.at("--mpi");
        }
    }

    static Optional<Loaded> libraryOf(Optional<Loaded> program, NotedVariables variables) {
        return program.flatMap(root ->
                new SharedLibraries(variables).search(root, name -> LIBRARIES.contains(SharedLibraries.stem(name))));
    }

    static MpiLibrary fromFiles(Optional<Loaded> program, Optional<Loaded> library) {
        if (program.isEmpty()) {
            return MpiLibrary.unknown("the program is a script, or cannot be read here");
        }
        List<String> needed = new ArrayList<>(program.get().needed());
        library.ifPresent(file -> needed.addAll(file.needed()));
        Optional<String> path = library.map(Loaded::path);
        Identity identity = path.flatMap(file -> LibraryFile.ask(file, MpiDetector::recognise))
                .orElse(new Identity(MpiFamilies.UNKNOWN, 0));
        return new MpiLibrary(
                identity.family(),
                identity.major(),
                "the program links " + path.orElse("no MPI library found here"),
                path,
                !identity.family().equals(MpiFamilies.UNKNOWN),
                needed,
                Installation.UNKNOWN);
    }

    private static Optional<Identity> recognise(LibraryFile file) {
        for (MpiFamily family : MpiFamilies.KNOWN) {
            OptionalInt major = family.recognise(file);
            if (major.isPresent()) {
                return Optional.of(new Identity(family, major.getAsInt()));
            }
        }
        return Optional.empty();
    }

    /** Reads what vendors' set-up scripts and environment modules leave behind. */
    private static MpiLibrary guess(NotedVariables environment, MpiLibrary unknown) {
        for (MpiFamily family : MpiFamilies.KNOWN) {
            Optional<String> root = family.rootVariable().flatMap(environment::get);
            if (root.isPresent()) {
                int major = family.versionIn(Ascii.toLowerCase(root.get()));
                return guessed(family, major, family.rootVariable().orElseThrow(), unknown);
            }
        }
        for (String variable : HINTS) {
            for (String entry : Splitter.on(':')
                    .split(Ascii.toLowerCase(environment.get(variable).orElse("")))) {
                for (MpiFamily family : MpiFamilies.KNOWN) {
                    OptionalInt major = family.guess(entry);
                    if (major.isPresent()) {
                        return guessed(family, major.getAsInt(), variable, unknown);
                    }
                }
            }
        }
        return unknown;
    }

    private static MpiLibrary guessed(MpiFamily family, int major, String variable, MpiLibrary unknown) {
        String origin = "guessed from " + variable + ", as " + unknown.origin();
        return new MpiLibrary(family, major, origin, Optional.empty(), false, unknown.needed(), Installation.UNKNOWN);
    }
}
