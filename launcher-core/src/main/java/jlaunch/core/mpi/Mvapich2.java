package jlaunch.core.mpi;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import jlaunch.control.protocol.Fabric;

/** MVAPICH 1 and 2, with their own network code and {@code MV2_*} variables. */
final class Mvapich2 extends MpiFamily {
    private static final String ADAPTERS = "MV2_IBA_HCA";
    private static final String ROCE = "MV2_USE_RoCE";
    private static final String IWARP = "MV2_USE_IWARP_MODE";

    Mvapich2() {
        super("mvapich2", "MVAPICH2", "MV2_");
    }

    @Override
    String label(int major) {
        return super.label(0);
    }

    @Override
    OptionalInt recognise(LibraryFile file) {
        boolean own = file.isMpi()
                && (file.defines("mv2_enable_affinity")
                        || file.defines("rdma_num_hcas")
                        || SharedLibraries.isAmong("libvapi", file.elf().needed()));
        return own
                        || (file.defines("MPIR_Version_string")
                                && file.mpichVersion().isEmpty()
                                && Mvapich.isInstalledWith(file))
                ? OptionalInt.of(2)
                : OptionalInt.empty();
    }

    @Override
    void inspect(Inspection inspection) {
        inspection.read("/etc/mvapich2.conf", "", false);
        inspection.readPersonal(".mvapich2.conf", "");
        inspection.environment().get("MV2_USER_CONFIG").ifPresent(file -> inspection.read(file, "", true));
    }

    @Override
    boolean mayUseUcx(MpiLibrary mpi) {
        return false;
    }

    @Override
    boolean mayUseLibfabric(MpiLibrary mpi) {
        return false;
    }

    @Override
    public Optional<String> obstacle(Steering steering, Variables variables) {
        boolean libfabricOnly = steering.fabric() == Fabric.EFA || steering.fabric() == Fabric.SLINGSHOT;
        return libfabricOnly ? lacksSupport(steering.mpi()) : Optional.empty();
    }

    @Override
    public void selectFabric(Steering steering, Variables variables) {
        if (steering.fabric() == Fabric.ROCE) {
            variables.set(ROCE, "1", steering.reason(), "MV2_USE_RDMAOE", IWARP);
        } else if (steering.fabric() == Fabric.IWARP) {
            variables.set(IWARP, "1", steering.reason(), ROCE);
        }
    }

    /** Old releases look for an adapter of a built-in name, so they are told of a single one too. */
    @Override
    public void selectPorts(MpiLibrary mpi, ChosenPorts ports, Variables variables) {
        if (ports.others() != ChosenPorts.Others.NONE || (ports.fitOneName() && mpi.linked())) {
            variables.set(ADAPTERS, String.join(":", ports.adapters()), ports.reason(), "MV2_NUM_HCAS");
            String number = Integer.toString(ports.first().number());
            if (ports.ports().stream().allMatch(port -> port.endsWith(":" + number))) {
                variables.set("MV2_DEFAULT_PORT", number, ports.reason(), ADAPTERS, "MV2_NUM_PORTS");
            }
        }
    }

    @Override
    public List<NamedDevices> namedDevices(MpiLibrary mpi, Variables variables) {
        return List.of(NamedDevices.of(ADAPTERS, ":,", variables));
    }

    @Override
    public Optional<AddressFile> addressFile(MpiLibrary mpi, Fabric fabric, Variables variables) {
        String variable = "MV2_RDMA_CM_CONF_FILE_PATH";
        String connectionManager = variables.given("MV2_USE_RDMA_CM");
        boolean reads = connectionManager.isEmpty()
                ? fabric == Fabric.IWARP && mpi.family().equals(this)
                : !connectionManager.equals("0");
        return reads && !variables.isGiven(variable)
                ? Optional.of(new AddressFile(
                        "mv2.conf",
                        variable,
                        "the node has no /etc/mv2.conf, so one with its address is supplied",
                        "MVAPICH2's RDMA connection manager",
                        "configure IP on the port (IPoIB), or unset MV2_USE_RDMA_CM"))
                : Optional.empty();
    }

    @Override
    public boolean alwaysOpensDevice() {
        return true;
    }

    @Override
    public List<String> cautions(Steering steering, int nodes, Variables variables) {
        if (steering.mpi().needs("libvapi")) {
            return List.of("the program was built for VAPI, which no current driver offers, and will fail with 'cannot"
                    + " query HCA'; no variable repairs that, so rebuild it with an MPI library for OpenFabrics verbs");
        }
        return steering.fabric() == Fabric.TCP && steering.mpi().linked()
                ? List.of("MVAPICH2 can use TCP only if it was built for it, and will otherwise fail in MPI_Init")
                : List.of();
    }

    @Override
    public List<KnownMessage> messages() {
        return List.of(
                new KnownMessage(
                        "MVAPICH found no adapter that it could use. jlaunch --doctor tells a missing driver from a"
                                + " denied device and a port that is down. If all is well, the program was built for"
                                + " VAPI and needs rebuilding.",
                        "cannot query HCA",
                        "Error getting HCA attributes",
                        "No IB device found"),
                new KnownMessage(
                        "MVAPICH2 asked for a peer's address that was never published; DNS has no part in it."
                                + " PMI_DEBUG=1 traces the keys.",
                        "PMI Lookup name failed"),
                new KnownMessage(
                        "MVAPICH2's RDMA connection manager needs each node's IPoIB address. jlaunch supplies the file"
                                + " if MV2_USE_RDMA_CM=1 is set before it starts and the port has an address.",
                        "mv2.conf"));
    }
}
