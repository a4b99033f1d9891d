package jlaunch.core.fabric;

import java.util.List;

/** Explains the known messages of MPI and fabric libraries in a failed job's last lines of stderr. */
public final class LibraryMessages {
    private static final int MAX_EXPLANATIONS = 2;

    private record Known(String explanation, List<String> signs) {
        Known(String explanation, String... signs) {
            this(explanation, List.of(signs));
        }
    }

    private static final String LOCKED_MEMORY =
            "the library could not lock memory. A scheduler's daemon often passes on"
                    + " a small limit; jlaunch --doctor, run inside the job, shows it and the fix.";

    /** The more exact causes come first. */
    private static final List<Known> KNOWN = List.of(
            new Known(
                    "PSM opened the device but could not set up a context. The usual cause is a small locked-memory"
                            + " limit inside batch jobs, not permissions; run jlaunch --doctor inside the job.",
                    "Driver initialization failure on /dev/ipath"),
            new Known(
                    "the adapter's hardware contexts are used up, by other jobs on the node or by too many ranks.",
                    "No free InfiniPath contexts",
                    "No free contexts could be obtained",
                    "assign_context command failed"),
            new Known(
                    "PSM's device file is missing or may not be opened; jlaunch --doctor tells which.",
                    "PSM can't open",
                    "PSM2 can't open"),
            new Known(
                    "the port has a link, but no subnet manager has given it an address.",
                    "Can't get InfiniBand LID",
                    "Can't get HFI LID"),
            new Known(
                    "an adapter reported an access error on a queue pair. This is seen when nodes differ in adapter,"
                            + " firmware or limits, which jlaunch --doctor shows. With Intel MPI up to 2018, try"
                            + " I_MPI_FABRICS=shm:dapl; a site rule can choose that whenever such nodes take part.",
                    "Got FATAL event 3"),
            new Known(
                    "Open MPI could not use one port: it is in Ethernet mode, or locked memory is short. Name the MPI"
                            + " port under 'ports' in the site file; jlaunch --doctor lists the ports.",
                    "No OpenFabrics connection schemes"),
            new Known(
                    "MVAPICH found no adapter that it could use. jlaunch --doctor tells a missing driver from a denied"
                            + " device and a port that is down. If all is well, the program was built for VAPI and"
                            + " needs rebuilding.",
                    "cannot query HCA",
                    "Error getting HCA attributes",
                    "No IB device found"),
            new Known(
                    "MVAPICH2 asked for a peer's address that was never published; DNS has no part in it. PMI_DEBUG=1"
                            + " traces the keys.",
                    "PMI Lookup name failed"),
            new Known(
                    "MVAPICH2's RDMA connection manager needs each node's IPoIB address. jlaunch supplies the file if"
                            + " MV2_USE_RDMA_CM=1 is set before it starts and the port has an address.",
                    "mv2.conf"),
            new Known(
                    LOCKED_MEMORY,
                    "RLIMIT_MEMLOCK",
                    "max locked memory",
                    "allocate some locked memory",
                    "ibv_reg_mr",
                    "ibv_create_cq"),
            new Known(
                    "a peer stopped answering over the fabric: its rank died first, or a link between the nodes is bad.",
                    "RETRY EXCEEDED ERROR",
                    "Transport retry count exceeded"),
            new Known(
                    "libfabric has no provider that fits FI_PROVIDER and this node's devices. jlaunch --explain shows"
                            + " who set it; Intel MPI also needs FI_PROVIDER_PATH from its set-up script.",
                    "OFI addrinfo() failed",
                    "OFI fi_getinfo() failed"),
            new Known(
                    "UCX was told to use a device or transport that a node lacks; see UCX_NET_DEVICES and UCX_TLS in"
                            + " jlaunch --explain.",
                    "is not available, please use one or more of",
                    "no active messages transport"));

    private LibraryMessages() {}

    /** One line for each of the first few known messages; each quotes the words that it recognised. */
    public static List<String> explain(String stderr) {
        return KNOWN.stream()
                .flatMap(known -> known.signs.stream()
                        .filter(stderr::contains)
                        .limit(1)
                        .map(sign -> "\"" + sign + "\": " + known.explanation))
                .limit(MAX_EXPLANATIONS)
                .toList();
    }
}
