package jlaunch.core.mpi;

import java.util.List;
import java.util.Optional;

/**
 * The MPI library that a program will load.
 *
 * @param major 0 if unknown. Where only Intel MPI's generation is known, 2018 or 2019 stands for it.
 * @param origin how this is known, for {@code --explain}
 * @param path the library's file
 * @param linked true if known from the program's dependencies or {@code --mpi}; false if guessed from the environment
 * @param needed the shared libraries that the program and its MPI library name
 */
public record MpiLibrary(
        MpiFamily family, int major, String origin, Optional<String> path, boolean linked, List<String> needed) {

    /** The first Intel MPI that runs on libfabric alone. */
    public static final int INTEL_OFI = 2019;

    public MpiLibrary(MpiFamily family, int major, String origin, Optional<String> path, boolean linked) {
        this(family, major, origin, path, linked, List.of());
    }

    public static MpiLibrary unknown(String origin) {
        return new MpiLibrary(MpiFamily.UNKNOWN, 0, origin, Optional.empty(), false);
    }

    /** Whether the program is certain to use this family. */
    public boolean is(MpiFamily other) {
        return linked && family == other;
    }

    /** Whether it names a shared library such as {@code libfabric}, in any version. */
    public boolean needs(String library) {
        for (String name : needed) {
            if (name.startsWith(library + ".so")) {
                return true;
            }
        }
        return false;
    }

    /** For people: "Open MPI 5". */
    public String label() {
        if (family == MpiFamily.INTEL && (major == INTEL_OFI || major == INTEL_OFI - 1)) {
            return family.label() + " " + major + (major == INTEL_OFI ? " or later" : " or earlier");
        }
        return major == 0 || family == MpiFamily.MVAPICH2 ? family.label() : family.label() + " " + major;
    }
}
