package jlaunch.core.mpi;

/** A part that an MPI library can be built with, and that drives a network, sets one up, or waits for one. */
public enum Layer {
    UCX,
    /** UCX's module for verbs devices, which many packages leave out. */
    UCX_VERBS,
    /** That module as of UCX 1.19. Before, it drops the datagrams of any RoCE v2 adapter but Mellanox's. */
    UCX_ANY_ROCE,
    /** A UCX that can be told which of its modules to load; known of 1.19 and later. */
    UCX_MODULE_LIST,
    /** libfabric. */
    OFI,
    /** Its provider for verbs devices. */
    OFI_VERBS,
    /** Open MPI's own driver for verbs devices, up to version 4. */
    OPENIB,
    /** That driver's way to connect Ethernet ports. */
    OPENIB_RDMACM,
    /** Intel MPI's choice of a way to exchange addresses; known of the releases that have MPI 4's calls. */
    INTEL_STARTUP_MODES,
    /** MPICH's own yielding while it waits, as of version 5. */
    MPICH_YIELD,
    PSM,
    PSM2
}
