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
 * @param needed the shared libraries that the program names, and then those that its MPI library does
 */
public record MpiLibrary(
        MpiFamily family,
        int major,
        String origin,
        Optional<String> path,
        boolean linked,
        List<String> needed,
        Installation installation) {

    /** A library whose files are not known. */
    public MpiLibrary(MpiFamily family, int major, String origin, boolean linked) {
        this(family, major, origin, Optional.empty(), linked, List.of(), Installation.UNKNOWN);
    }

    public static MpiLibrary unknown(String origin) {
        return new MpiLibrary(MpiFamilies.UNKNOWN, 0, origin, false);
    }

    public MpiLibrary with(Installation found) {
        return new MpiLibrary(family, major, origin, path, linked, needed, found);
    }

    /** Whether the program is certain to use this family. */
    public boolean is(MpiFamily other) {
        return linked && family.equals(other);
    }

    /** The families that the program may turn out to use. A guess rules none out. */
    public List<MpiFamily> candidates() {
        return linked ? List.of(family) : MpiFamilies.KNOWN;
    }

    /** Whether the ranks are certain to call a PMIx server. */
    public boolean speaksPmix() {
        return linked && family.speaksPmix();
    }

    /** Whether they are not known to do without one. */
    public boolean maySpeakPmix() {
        return !linked || family.speaksPmix() || needs("libpmix");
    }

    /** Whether it names a shared library such as {@code libfabric}, in any version. */
    public boolean needs(String library) {
        return SharedLibraries.isAmong(library, needed);
    }

    /** For people: "Open MPI 5". */
    public String label() {
        return family.label(major);
    }
}
