package jlaunch.it;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The six MPI libraries: Debian's two, and four from conda-forge that scripts/test installs. Each is at the same path
 * on this machine and on the nodes, and a compiled program finds its own library without any variable.
 */
public enum MpiLibrary {
    MPICH_4("mpich", true),
    OPEN_MPI_4("openmpi", true),
    MPICH_5("mpich", false),
    MVAPICH("mvapich", false),
    INTEL_MPI("impi", false),
    OPEN_MPI_5("openmpi", false);

    static final Path PREFIXES = Machine.CACHE.resolve("mpi");

    private final String family;
    private final boolean debian;

    MpiLibrary(String family, boolean debian) {
        this.family = family;
        this.debian = debian;
    }

    public Path prefix() {
        Path prefix = debian ? Path.of("/usr") : PREFIXES.resolve(family);
        if (!Files.isDirectory(prefix)) {
            throw new IllegalStateException(prefix + " is missing; scripts/test installs it");
        }
        return prefix;
    }

    /** The library's own mpiexec. */
    public Path launcher() {
        return prefix().resolve(debian ? "bin/mpiexec." + family : "bin/mpiexec");
    }

    public boolean isOpenMpi() {
        return family.equals("openmpi");
    }

    /** The program of resources/mpi/hello.c; {@link Hello} checks what it prints. */
    public Path hello() {
        return compile("mpi/hello.c");
    }

    /** Compiles, once, a C file named from src/it/resources, and returns the program's path. */
    public Path compile(String source, String... options) {
        return Stage.program(
                source,
                name().toLowerCase(Locale.ROOT),
                file -> Stream.concat(compiler(file).stream(), Stream.of(options))
                        .toList());
    }

    /** Compiles a C file against the libpmix of this Open MPI. Debian's headers serve both, as the ABI is one. */
    public Path compilePmixClient(String source) {
        String triplet =
                Machine.run("gcc", "-print-multiarch").succeeded().stdout().strip();
        return Stage.program(source, name().toLowerCase(Locale.ROOT), file -> {
            List<String> command = new ArrayList<>(List.of("gcc", file, "-l:libpmix.so.2"));
            command.add("-I/usr/lib/" + triplet + "/pmix2/include");
            if (!debian) {
                command.addAll(List.of("-L" + prefix().resolve("lib"), "-Wl,-rpath," + prefix().resolve("lib")));
            }
            return command;
        });
    }

    private List<String> compiler(String source) {
        if (debian) {
            return List.of("mpicc." + family, source);
        }
        // Intel's run-time package has no headers. It shares its ABI with MPICH and MVAPICH.
        Path headers = (this == INTEL_MPI ? MVAPICH : this).prefix().resolve("include");
        Path libraries = prefix().resolve("lib");
        return List.of("gcc", source, "-I" + headers, "-L" + libraries, "-Wl,-rpath," + libraries, "-lmpi");
    }
}
