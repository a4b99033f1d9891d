package jlaunch.core.fabric;

import jlaunch.control.protocol.Fabric;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.mpi.Transports;
import jlaunch.core.mpi.Transports.Layer;

/** What the program's MPI library can drive, and whose variables it may read. A guess rules nothing out. */
record Library(MpiLibrary mpi, Transports transports) {
    boolean mayBe(MpiFamily family) {
        return !mpi.linked() || mpi.family() == family;
    }

    /** Intel MPI up to 2018, with fabrics of its own. Its set-up script gives it away even behind a wrapper. */
    boolean isOldIntel() {
        return mpi.family() == MpiFamily.INTEL && mpi.major() != 0 && mpi.major() < MpiLibrary.INTEL_OFI;
    }

    boolean mayBeNewIntel() {
        return mayBe(MpiFamily.INTEL) && !isOldIntel();
    }

    boolean isMpich() {
        return mpi.is(MpiFamily.MPICH) || mpi.is(MpiFamily.MVAPICH);
    }

    boolean mayUseLibfabric() {
        return !mpi.is(MpiFamily.MVAPICH2) && !(mpi.linked() && isOldIntel()) && transports.mayHave(Layer.OFI);
    }

    /** Intel MPI reaches UCX through its {@code mlx} provider. */
    boolean mayUseUcx() {
        return !mpi.is(MpiFamily.MVAPICH2) && !(mpi.linked() && isOldIntel()) && transports.mayHave(Layer.UCX);
    }

    boolean mayUseOpenib() {
        return mayBe(MpiFamily.OPEN_MPI) && transports.mayHave(Layer.OPENIB) && !(mpi.linked() && mpi.major() >= 5);
    }

    boolean canDrive(Fabric fabric) {
        if (!mpi.linked() || fabric == Fabric.TCP) {
            return true;
        }
        boolean libfabricOnly = fabric == Fabric.EFA || fabric == Fabric.SLINGSHOT;
        return switch (mpi.family()) {
            case INTEL -> isOldIntel() ? !libfabricOnly : fabric != Fabric.PSM;
            case MVAPICH2 -> !libfabricOnly;
            case OPEN_MPI -> openMpiCanDrive(fabric);
            case MPICH, MVAPICH, UNKNOWN -> true;
        };
    }

    private boolean openMpiCanDrive(Fabric fabric) {
        return switch (fabric) {
            case PSM -> mpi.major() < 5 && transports.mayHave(Layer.PSM);
            case PSM2 -> transports.mayHave(Layer.PSM2) || mayUseLibfabric();
            case INFINIBAND, ROCE -> mayUseUcx() || mayUseOpenib() || mayUseLibfabric();
            case IWARP -> mayUseOpenib() || mayUseLibfabric();
            case EFA, SLINGSHOT, TCP -> mayUseLibfabric();
        };
    }
}
