package jlaunch.core.mpi;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jlaunch.control.protocol.Fabric;
import jlaunch.core.mpi.SharedLibraries.Loaded;

/** UCX, through which several families reach the network. */
final class Ucx {
    private static final String TRANSPORTS = "UCX_TLS";
    private static final String DEVICES = "UCX_NET_DEVICES";

    /** All but the adapters' transports. It has to be a list: before 1.11, {@code ^ib} leaves UCX with none. */
    private static final String WITHOUT_ADAPTERS = "self,sm,tcp,cuda,rocm,ze";

    /** Symbols of libucs, whose file name is the same in every release. */
    private static final String NEW_IN_1_19 = "ucs_netlink_route_exists";

    private static final String NEW_IN_1_21 = "ucs_ifname_to_ndev_index";

    private Ucx() {}

    static void inspect(Inspection inspection) {
        inspect(inspection, inspection.dependency("libucp"));
    }

    /** Reads {@code ucx.conf} from the places where UCX does, in its order. */
    static void inspect(Inspection inspection, Optional<Loaded> libucp) {
        inspection.read("/etc/ucx/ucx.conf", "", false);
        if (libucp.isPresent()) {
            String directory = SharedLibraries.directoryOf(libucp.get().path());
            inspection.add(Layer.UCX, true);
            // Before 1.6 there were no modules, and the transports were linked in.
            inspection.add(
                    Layer.UCX_VERBS,
                    Inspection.exists(directory + "/ucx/libuct_ib.so.0") || !Inspection.exists(directory + "/ucx"));
            boolean recent = LibraryFile.defines(directory + "/libucs.so.0", NEW_IN_1_19);
            inspection.add(Layer.UCX_ANY_ROCE, recent);
            inspection.add(Layer.UCX_MODULE_LIST, recent);
            inspection.read(directory + "/../etc/ucx/ucx.conf", "", false);
        }
        inspection.readPersonal("ucx.conf", "");
        inspection.environment().get("UCX_CONFIG_DIR").ifPresent(own -> inspection.read(own + "/ucx.conf", "", true));
        inspection.read("ucx.conf", "", true);
    }

    /**
     * From 1.21, UCX waits 50 ms over each of the memory calls that it patches, in case a thread is inside. One that the
     * MPI library links does so before {@code main}, when a program without other libraries has only one thread.
     */
    static boolean waitsWhileLoaded(Inspection inspection) {
        return inspection
                .dependency("libucs")
                .filter(libucs -> LibraryFile.defines(libucs.path(), NEW_IN_1_21))
                .isPresent();
    }

    static void skipAbsent(MpiLibrary mpi, Hardware hardware, Variables variables) {
        if (mpi.linked()
                && mpi.installation().has(Layer.UCX_MODULE_LIST)
                && !hardware.gpus()
                && !hardware.unknownDevices()) {
            variables.set(
                    "UCX_MODULES",
                    hardware.hasAdapters() ? "^cuda,rocm,ze" : "^cuda,rocm,ze,ib,rdmacm",
                    "no node has a device for these, so UCX need not load them");
        }
        if (hardware.isPlain()) {
            variables.set(
                    "UCX_MEM_EVENTS", "no", "no node has a fabric adapter or a GPU, so UCX has no memory to track");
        }
    }

    /** Each rank would open every network interface, and ask the kernel about it some sixty times. */
    static void skipTcp(MpiLibrary mpi, Hardware hardware, Variables variables) {
        if (variables.hasAnyOf("UCX_TCP_")) { // It would warn that they are unused.
            return;
        }
        if (mpi.installation().has(Layer.UCX_MODULE_LIST)) {
            variables.set(TRANSPORTS, "^tcp", MpiFamily.NO_NETWORK, DEVICES);
        } else if (!hardware.hasAdapters()) {
            variables.set(TRANSPORTS, "self,sm", MpiFamily.NO_NETWORK, DEVICES);
        }
    }

    /** For a library with shared memory of its own, which leaves UCX's idle. Buffers are still added as they are needed. */
    static void spareSharedMemory(Variables variables) {
        if (admits(variables, "sm", "shm", "mm", "posix", "sysv")) {
            variables.set(
                    "UCX_MM_RX_BUFS_GROW",
                    "32",
                    "each rank would fill 8 MB of UCX's buffers, which this library seldom uses",
                    "UCX_RX_BUFS_GROW");
        }
    }

    /**
     * For the same, in a closed world: processes that meet must agree on this size. Since 1.16 it is 256, with a buffer for
     * each place, and before it was this.
     */
    static void shortenQueues(MpiLibrary mpi, Variables variables) {
        if (mpi.installation().has(Layer.UCX_MODULE_LIST)) {
            variables.set(
                    "UCX_MM_FIFO_SIZE",
                    "64",
                    "each rank would fill 4 MB of UCX's queues, which this world does not use",
                    "UCX_FIFO_SIZE",
                    TRANSPORTS,
                    "MPIR_CVAR_NOLOCAL",
                    "MPIR_CVAR_NO_LOCAL");
        }
    }

    /** Whether a transport with one of these names may be opened. UCX warns of a variable for one that is not. */
    private static boolean admits(Variables variables, String... names) {
        String given = variables.given(TRANSPORTS);
        boolean excludes = given.startsWith("^");
        List<String> listed = Arrays.asList(given.substring(excludes ? 1 : 0).split(",", -1));
        return given.isEmpty() || listed.contains("all") || excludes == Collections.disjoint(listed, List.of(names));
    }

    static List<ExplicitChoice> explicitChoices(Variables variables) {
        List<String> devices = NamedDevices.of(DEVICES, ",", variables).names();
        if (!devices.isEmpty() && devices.stream().allMatch(Ucx::isInterface)) {
            return List.of(new ExplicitChoice(variables.quote(DEVICES), ExplicitChoice.TCP));
        }
        return ExplicitChoice.in(TRANSPORTS, Ucx::fabricsOf, variables);
    }

    /** A port is {@code mlx5_0:1}, though newer versions also take the adapter alone. */
    private static boolean isInterface(String device) {
        return !device.equals("all") && device.chars().allMatch(c -> Character.isLetterOrDigit(c) || c == '.');
    }

    private static Set<Fabric> fabricsOf(String transport) {
        if (transport.equals("tcp") || transport.equals("^ib")) {
            return ExplicitChoice.TCP;
        }
        boolean verbs = transport.equals("ib")
                || transport.startsWith("rc")
                || transport.startsWith("ud")
                || transport.startsWith("dc");
        return verbs ? ExplicitChoice.VERBS : Set.of();
    }

    static void select(Steering steering, Variables variables) {
        Installation built = steering.mpi().installation();
        boolean mayBeOld =
                steering.mpi().path().isEmpty() || (built.has(Layer.UCX_VERBS) && !built.has(Layer.UCX_ANY_ROCE));
        if (steering.fabric() == Fabric.ROCE && !steering.isMellanox() && mayBeOld) {
            variables.set(
                    "UCX_UD_VERBS_ETH_DGID_CHECK",
                    "n",
                    "UCX before 1.19 misreads this adapter's datagrams, and would drop them all",
                    "UCX_UD_ETH_DGID_CHECK",
                    "UCX_ETH_DGID_CHECK");
        }
        if (steering.needed() && steering.fabric() == Fabric.TCP) {
            variables.set(TRANSPORTS, WITHOUT_ADAPTERS, steering.reason(), DEVICES);
            variables.set(
                    "UCX_WARN_INVALID_CONFIG",
                    "n",
                    "UCX otherwise warns on stdout about the GPU transports that a node lacks",
                    TRANSPORTS,
                    DEVICES);
        }
    }

    /**
     * For a library that destroys its queue pairs without waiting for its peers to close theirs. To close an endpoint whose
     * last sends asked for no completion, the plain verbs transport sends once more, and a rank that comes to it late waits for
     * ever. Mellanox's own transport needs no peer for that.
     */
    static void closeWithoutPeers(Steering steering, Variables variables) {
        boolean mayHaveVerbs =
                steering.mpi().path().isEmpty() || steering.mpi().installation().has(Layer.UCX_VERBS);
        if (drivesByVerbs(steering.fabric())
                && !steering.isMellanox()
                && mayHaveVerbs
                && admits(variables, "ib", "rc", "rc_v", "rc_verbs")) {
            variables.set(
                    "UCX_RC_VERBS_TX_CQ_MODERATION",
                    "0",
                    "on this adapter MPI_Finalize could otherwise wait for a rank that has left",
                    "UCX_RC_TX_CQ_MODERATION",
                    "UCX_TX_CQ_MODERATION");
        }
    }

    /** Whether UCX drives the fabric through verbs. */
    static boolean drivesByVerbs(Fabric fabric) {
        return fabric == Fabric.INFINIBAND || fabric == Fabric.ROCE;
    }

    static void selectPorts(ChosenPorts ports, Variables variables) {
        if (ports.others() == ChosenPorts.Others.ACTIVE
                && !variables.given(TRANSPORTS).contains("tcp")) {
            variables.set(DEVICES, String.join(",", ports.ports()), ports.reason());
        }
    }

    static void useInterfaces(List<String> names, String reason, Variables variables) {
        variables.set(DEVICES, String.join(",", names), reason);
    }

    /** UCX also takes "all", exclusions, patterns and plain network interfaces, on which the probe has no word. */
    static NamedDevices namedDevices(Variables variables) {
        NamedDevices named = NamedDevices.of(DEVICES, ",", variables);
        boolean ports = named.names().stream()
                .allMatch(name -> name.contains(":") && !name.contains("*") && !name.startsWith("^"));
        return ports ? named : new NamedDevices(DEVICES, List.of(), false);
    }
}
