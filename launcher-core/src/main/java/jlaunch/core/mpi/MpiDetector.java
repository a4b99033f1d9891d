package jlaunch.core.mpi;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.core.mpi.SharedLibraries.Loaded;

/**
 * Finds out which MPI library a program uses: from {@code --mpi}, else from its ELF dependencies, else as a guess from
 * the environment. Nothing is run.
 */
public final class MpiDetector {
    private static final List<String> LIBRARIES =
            List.of("libmpi", "libmpich", "libmpi_mt", "libmpi_dbg", "libmpi_abi");

    private MpiDetector() {}

    /**
     * Detects the library of the program at this path.
     *
     * @param mpiOption the value of {@code --mpi}: a family, and perhaps a version, as in {@code intel:2018}
     * @throws LaunchException if that names no family
     */
    public static MpiLibrary detect(
            String resolvedProgramPath, Environment rankEnvironment, Optional<String> mpiOption) {
        MpiLibrary found = fromProgram(resolvedProgramPath, rankEnvironment);
        if (mpiOption.isPresent()) {
            MpiSignature named = parse(mpiOption.get());
            boolean agrees = found.family() == named.family() || found.family() == MpiFamily.UNKNOWN;
            return new MpiLibrary(
                    named.family(),
                    agrees && named.major() == 0 ? found.major() : named.major(),
                    "--mpi " + mpiOption.get(),
                    agrees ? found.path() : Optional.empty(),
                    named.family() != MpiFamily.UNKNOWN,
                    agrees ? found.needed() : List.of());
        }
        return found.linked() ? found : guess(rankEnvironment, found);
    }

    /** The family of this name, in any letter case. */
    public static MpiFamily family(String name) {
        String key = CharMatcher.anyOf("-_ ").removeFrom(Ascii.toLowerCase(name));
        List<String> keys = new ArrayList<>();
        for (MpiFamily family : MpiFamily.values()) {
            if (family.key().equals(key)) {
                return family;
            }
            keys.add(family.key());
        }
        return switch (key) {
            case "impi", "intelmpi" -> MpiFamily.INTEL;
            case "ompi" -> MpiFamily.OPEN_MPI;
            default ->
                throw LaunchException.input(
                        Words.excerpt(name) + " is not an MPI family; the families are " + String.join(", ", keys));
        };
    }

    private static MpiSignature parse(String option) {
        int colon = option.indexOf(':');
        try {
            if (colon < 0) {
                return new MpiSignature(family(option), 0);
            }
            int major = MpiSignature.leadingNumber(option.substring(colon + 1));
            if (major == 0) {
                throw LaunchException.input(
                        Words.excerpt(option) + " has no version after its colon; write it as in intel:2018");
            }
            return new MpiSignature(family(option.substring(0, colon)), major);
        } catch (LaunchException e) {
            throw e.at("--mpi");
        }
    }

    private static MpiLibrary fromProgram(String program, Environment environment) {
        Optional<Loaded> loaded = SharedLibraries.load(program);
        if (loaded.isEmpty()) {
            return MpiLibrary.unknown("the program is a script, or cannot be read here");
        }
        List<String> needed = new ArrayList<>(loaded.get().needed());
        Optional<Loaded> library = new SharedLibraries(environment)
                .search(loaded.get(), name -> LIBRARIES.contains(SharedLibraries.stem(name)));
        if (library.isEmpty()) {
            return new MpiLibrary(
                    MpiFamily.UNKNOWN,
                    0,
                    "the program links no MPI library found here",
                    Optional.empty(),
                    false,
                    needed);
        }
        needed.addAll(library.get().needed());
        MpiSignature signature = MpiSignature.of(library.get());
        String path = library.get().path();
        return new MpiLibrary(
                signature.family(),
                signature.major(),
                "the program links " + path,
                Optional.of(path),
                signature.family() != MpiFamily.UNKNOWN,
                needed);
    }

    /** Reads what environment modules and vendors' set-up scripts leave behind. Touches no file. */
    private static MpiLibrary guess(Environment environment, MpiLibrary unknown) {
        for (String variable : List.of("I_MPI_ROOT", "LOADEDMODULES", "MPI_HOME", "MPI_ROOT", "LD_LIBRARY_PATH")) {
            Optional<String> value = environment.get(variable);
            if (value.isEmpty()) {
                continue;
            }
            for (String entry : Splitter.on(':').split(Ascii.toLowerCase(value.get()))) {
                MpiFamily family = variable.equals("I_MPI_ROOT") ? MpiFamily.INTEL : namedIn(entry);
                if (family != MpiFamily.UNKNOWN) {
                    String origin = "guessed from " + variable + ", as " + unknown.origin();
                    int major = family == MpiFamily.INTEL ? yearIn(entry) : 0;
                    return new MpiLibrary(family, major, origin, Optional.empty(), false, unknown.needed());
                }
            }
        }
        return unknown;
    }

    private static MpiFamily namedIn(String text) {
        if (text.contains("openmpi")) {
            return MpiFamily.OPEN_MPI;
        }
        if (text.contains("mvapich")) {
            return text.contains("mvapich2") ? MpiFamily.MVAPICH2 : MpiFamily.MVAPICH;
        }
        if (text.contains("impi") || text.contains("intelmpi") || text.contains("intel-mpi")) {
            return MpiFamily.INTEL;
        }
        return text.contains("mpich") ? MpiFamily.MPICH : MpiFamily.UNKNOWN;
    }

    /** Intel MPI's version in a path or a module's name. It was 4 or 5 before it became a year. */
    private static int yearIn(String text) {
        int name = text.lastIndexOf("mpi/");
        int early = name < 0 ? 0 : MpiSignature.leadingNumber(text.substring(name + "mpi/".length()));
        if (early == 4 || early == 5) {
            return early;
        }
        for (int at = text.indexOf("20"); at >= 0; at = text.indexOf("20", at + 1)) {
            int year = MpiSignature.leadingNumber(text.substring(at));
            if (year >= 2010 && year < 2100) {
                return year;
            }
        }
        return 0;
    }
}
