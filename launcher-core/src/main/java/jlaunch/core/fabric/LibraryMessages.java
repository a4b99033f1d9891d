package jlaunch.core.fabric;

import java.util.ArrayList;
import java.util.List;
import jlaunch.core.mpi.KnownMessage;
import jlaunch.core.mpi.MpiFamilies;

/** Explains the known messages of MPI and fabric libraries in a failed job's last lines of stderr. */
public final class LibraryMessages {
    private static final int MAX_EXPLANATIONS = 2;

    private static final String LOCKED_MEMORY =
            "the library could not lock memory. A scheduler's daemon often passes on"
                    + " a small limit; jlaunch --doctor, run inside the job, shows it and the fix.";

    private static final List<KnownMessage> OF_PSM = List.of(
            new KnownMessage(
                    "PSM opened the device but could not set up a context. The usual cause is a small locked-memory"
                            + " limit inside batch jobs, not permissions; run jlaunch --doctor inside the job.",
                    "Driver initialization failure on /dev/ipath"),
            new KnownMessage(
                    "the adapter's hardware contexts are used up, by other jobs on the node or by too many ranks.",
                    "No free InfiniPath contexts",
                    "No free contexts could be obtained",
                    "assign_context command failed"),
            new KnownMessage(
                    "PSM's device file is missing or may not be opened; jlaunch --doctor tells which.",
                    "PSM can't open",
                    "PSM2 can't open"),
            new KnownMessage(
                    "the port has a link, but no subnet manager has given it an address.",
                    "Can't get InfiniBand LID",
                    "Can't get HFI LID"));

    /** Of the layers below any library. They come last, since each has many causes. */
    private static final List<KnownMessage> GENERAL = List.of(
            new KnownMessage(
                    LOCKED_MEMORY,
                    "RLIMIT_MEMLOCK",
                    "max locked memory",
                    "allocate some locked memory",
                    "ibv_reg_mr",
                    "ibv_create_cq"),
            new KnownMessage(
                    "a peer stopped answering over the fabric: its rank died first, or a link between the nodes is bad.",
                    "RETRY EXCEEDED ERROR",
                    "Transport retry count exceeded"),
            new KnownMessage(
                    "libfabric has no provider that fits FI_PROVIDER and this node's devices. jlaunch --explain shows"
                            + " who set it; Intel MPI also needs FI_PROVIDER_PATH from its set-up script.",
                    "OFI addrinfo() failed",
                    "OFI fi_getinfo() failed"),
            new KnownMessage(
                    "UCX was told to use a device or transport that a node lacks; see UCX_NET_DEVICES and UCX_TLS in"
                            + " jlaunch --explain.",
                    "is not available, please use one or more of",
                    "no active messages transport"));

    private LibraryMessages() {}

    /** One line for each of the first few known messages; each quotes the words that it recognised. */
    public static List<String> explain(String stderr) {
        List<KnownMessage> messages = new ArrayList<>(OF_PSM);
        MpiFamilies.KNOWN.forEach(family -> messages.addAll(family.messages()));
        messages.addAll(GENERAL);
        return messages.stream()
                .flatMap(known -> known.signs().stream()
                        .filter(stderr::contains)
                        .limit(1)
                        .map(sign -> "\"" + sign + "\": " + known.explanation()))
                .limit(MAX_EXPLANATIONS)
                .toList();
    }
}
