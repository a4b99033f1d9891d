package jlaunch.core.mpi;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;

/** The MPI families that jlaunch knows. */
public final class MpiFamilies {
    public static final MpiFamily MPICH = new Mpich();
    public static final MpiFamily MVAPICH = new Mvapich();
    public static final MpiFamily MVAPICH2 = new Mvapich2();
    public static final MpiFamily INTEL = new IntelMpi();
    public static final MpiFamily OPEN_MPI = new OpenMpi();

    /** In the order in which they are asked: a family stands before those that it could be mistaken for. */
    public static final List<MpiFamily> KNOWN = List.of(OPEN_MPI, INTEL, MVAPICH2, MVAPICH, MPICH);

    public static final MpiFamily UNKNOWN = new MpiFamily("unknown", "an unknown MPI", "") {
        @Override
        OptionalInt recognise(LibraryFile file) {
            return OptionalInt.empty();
        }
    };

    private MpiFamilies() {}

    /** The family of this name, in any letter case. */
    public static MpiFamily named(String name) {
        String key = CharMatcher.anyOf("-_ ").removeFrom(Ascii.toLowerCase(name));
        List<MpiFamily> families = new ArrayList<>(KNOWN.reversed());
        families.add(UNKNOWN);
        List<String> keys = new ArrayList<>();
        for (MpiFamily family : families) {
            if (family.key().equals(key) || family.otherKeys().contains(key)) {
                return family;
            }
            keys.add(family.key());
        }
        throw LaunchException.input(
                Words.excerpt(name) + " is not an MPI family; the families are " + String.join(", ", keys));
    }
}
