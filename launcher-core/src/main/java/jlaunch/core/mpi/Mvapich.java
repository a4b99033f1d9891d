package jlaunch.core.mpi;

import java.util.OptionalInt;

/** MVAPICH 3 and later, which start and reach the network as MPICH does. */
final class Mvapich extends Mpich {
    Mvapich() {
        super("mvapich", "MVAPICH", "MVP_");
    }

    /** It exports no symbol of its own. */
    static boolean isInstalledWith(LibraryFile file) {
        return file.isMpi() && (file.isNear("../bin/mpiname", "pkgconfig/mvapich.pc") || file.pathContains("mvapich"));
    }

    @Override
    OptionalInt recognise(LibraryFile file) {
        return isInstalledWith(file) ? OptionalInt.of(0) : OptionalInt.empty();
    }
}
