package jlaunch.core.mpi;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import jlaunch.control.binding.Dialect;
import jlaunch.control.protocol.Fabric;

/** Intel MPI. Up to 2018 it has fabrics of its own; later it runs on libfabric, and through that on UCX. */
final class IntelMpi extends MpiFamily {
    static final String PROVIDER = "I_MPI_OFI_PROVIDER";

    private static final int FIRST_ON_LIBFABRIC = 2019;
    private static final String FABRICS = "I_MPI_FABRICS";
    private static final String OLD_ADAPTER = "I_MPI_OFA_ADAPTER_NAME";

    IntelMpi() {
        super("intel", "Intel MPI", "I_MPI_");
    }

    @Override
    String label(int major) {
        return super.label(major)
                + (major == FIRST_ON_LIBFABRIC ? " or later" : major == FIRST_ON_LIBFABRIC - 1 ? " or earlier" : "");
    }

    @Override
    List<String> otherKeys() {
        return List.of("impi", "intelmpi");
    }

    /** The file tells only the generation: 2019 is the first that derives from MPICH 3.3. */
    @Override
    OptionalInt recognise(LibraryFile file) {
        if (!file.isMpi()
                || !(file.defines("I_MPI_Check_image_status")
                        || file.isNear("libmpi_ilp64.so", "../libmpi_ilp64.so"))) {
            return OptionalInt.empty();
        }
        boolean old = file.mpichVersion().isEmpty()
                && file.isNear("libtmi.so", "../libtmi.so", "libmpigf.so", "../libmpigf.so");
        return OptionalInt.of(old ? FIRST_ON_LIBFABRIC - 1 : FIRST_ON_LIBFABRIC);
    }

    @Override
    OptionalInt guess(String text) {
        boolean named = text.contains("impi") || text.contains("intelmpi") || text.contains("intel-mpi");
        return named ? OptionalInt.of(versionIn(text)) : OptionalInt.empty();
    }

    @Override
    public Dialect launcher(int major) {
        return Dialect.INTEL;
    }

    @Override
    public String launcherVersion(MpiLibrary mpi) {
        return "the Intel(R) MPI Library's mpiexec";
    }

    @Override
    String infoProgram() {
        return "IMB-MPI1";
    }

    @Override
    Optional<String> rootVariable() {
        return Optional.of("I_MPI_ROOT");
    }

    /** It was 4 or 5 before it became a year. */
    @Override
    int versionIn(String text) {
        int name = text.lastIndexOf("mpi/");
        int early = name < 0 ? 0 : LibraryFile.leadingNumber(text.substring(name + "mpi/".length()));
        if (early == 4 || early == 5) {
            return early;
        }
        for (int at = text.indexOf("20"); at >= 0; at = text.indexOf("20", at + 1)) {
            int year = LibraryFile.leadingNumber(text.substring(at));
            if (year >= 2010 && year < 2100) {
                return year;
            }
        }
        return 0;
    }

    /** Its set-up script gives an old one away even behind a wrapper. */
    private boolean isOld(MpiLibrary mpi) {
        return mpi.family().equals(this) && mpi.major() != 0 && mpi.major() < FIRST_ON_LIBFABRIC;
    }

    @Override
    public Map<String, String> yieldVariables(MpiLibrary mpi) {
        return Map.of("I_MPI_WAIT_MODE", "1");
    }

    @Override
    void inspect(Inspection inspection) {
        super.inspect(inspection);
        inspection.add(
                Layer.INTEL_STARTUP_MODES,
                inspection
                        .library()
                        .filter(file -> LibraryFile.defines(file.path(), "MPI_Session_init"))
                        .isPresent());
    }

    @Override
    public void skipAbsent(Steering steering, Hardware hardware, Variables variables) {
        if (hardware.oneNode() && steering.mpi().installation().has(Layer.INTEL_STARTUP_MODES)) {
            variables.set("I_MPI_STARTUP_MODE", "pmi_shm", "there is no other node to exchange addresses with");
        }
        // The variable takes one provider and has no fall-back, so beside an adapter it cannot be guessed.
        if (!hardware.hasAdapters() && !hardware.gpus()) {
            variables.set(
                    PROVIDER,
                    "tcp",
                    "no node has a fabric adapter, so Intel MPI would end up choosing it",
                    FABRICS,
                    Libfabric.PROVIDER);
        }
    }

    /** It would also poll the idle network for every message. The last three rivals run on libfabric. */
    @Override
    public void skipNetwork(MpiLibrary mpi, Hardware hardware, Variables variables) {
        if (mpi.installation().has(Layer.INTEL_STARTUP_MODES)) {
            variables.set(
                    FABRICS,
                    "shm",
                    NO_NETWORK,
                    PROVIDER,
                    Libfabric.PROVIDER,
                    "I_MPI_SHM",
                    "I_MPI_THREAD_SPLIT",
                    "I_MPI_ASYNC_PROGRESS",
                    "I_MPI_COLL_EXTERNAL");
        }
    }

    @Override
    boolean mayUseUcx(MpiLibrary mpi) {
        return !isOld(mpi);
    }

    @Override
    boolean mayUseLibfabric(MpiLibrary mpi) {
        return !isOld(mpi);
    }

    @Override
    public List<ExplicitChoice> explicitChoices(MpiLibrary mpi, Variables variables) {
        List<ExplicitChoice> choices = new ArrayList<>();
        if (isOld(mpi) || !mpi.family().equals(this)) {
            choices.addAll(ExplicitChoice.in(FABRICS, IntelMpi::oldFabricsOf, variables));
        }
        if (!isOld(mpi)) {
            choices.addAll(Libfabric.explicitChoices(PROVIDER, variables));
            choices.addAll(Libfabric.explicitChoices(Libfabric.PROVIDER, variables));
        }
        return choices;
    }

    private static Set<Fabric> oldFabricsOf(String name) {
        return switch (name) {
            case "ofa", "dapl" -> ExplicitChoice.VERBS;
            case "tmi" -> Set.of(Fabric.PSM, Fabric.PSM2);
            case "tcp" -> ExplicitChoice.TCP;
            default -> Set.of();
        };
    }

    @Override
    public Optional<String> obstacle(Steering steering, Variables variables) {
        Fabric fabric = steering.fabric();
        boolean lacks =
                isOld(steering.mpi()) ? fabric == Fabric.EFA || fabric == Fabric.SLINGSHOT : fabric == Fabric.PSM;
        return lacks ? lacksSupport(steering.mpi()) : Optional.empty();
    }

    @Override
    public void selectFabric(Steering steering, Variables variables) {
        if (isOld(steering.mpi())) {
            selectOldFabric(steering, variables);
            return;
        }
        String providers = switch (steering.fabric()) {
            case INFINIBAND, ROCE -> steering.isMellanox() ? "mlx,verbs" : "psm3,verbs";
            case PSM2 -> steering.mpi().linked() ? "psm2" : Libfabric.providers(Fabric.PSM2);
            default -> Libfabric.providers(steering.fabric());
        };
        Libfabric.select(steering, providers, variables);
        Ucx.select(steering, variables);
    }

    /** Left alone, it tries DAPL first and ends on TCP without a word. Naming a fabric also turns that off. */
    private static void selectOldFabric(Steering steering, Variables variables) {
        String name = switch (steering.fabric()) {
            case PSM, PSM2 -> "tmi";
            case INFINIBAND -> "ofa";
            case ROCE, IWARP -> "dapl";
            case EFA, SLINGSHOT, TCP -> "tcp";
        };
        variables.set(FABRICS, "shm:" + name, steering.reason(), "I_MPI_FABRICS_LIST", "I_MPI_DEVICE");
        if (steering.fabric().isPsm()) {
            variables.set("I_MPI_TMI_PROVIDER", steering.fabric().key(), steering.reason());
        }
    }

    @Override
    public void selectPorts(MpiLibrary mpi, ChosenPorts ports, Variables variables) {
        super.selectPorts(mpi, ports, variables);
        if (isOld(mpi) && ports.others() != ChosenPorts.Others.NONE && ports.fitOneName()) {
            variables.set(OLD_ADAPTER, ports.adapters().getFirst(), ports.reason(), "I_MPI_OFA_NUM_ADAPTERS");
        }
    }

    @Override
    public void useInterfaces(MpiLibrary mpi, Fabric fabric, List<String> names, String reason, Variables variables) {
        super.useInterfaces(mpi, fabric, names, reason, variables);
        if (isOld(mpi)) {
            variables.set("I_MPI_TCP_NETMASK", names.getFirst(), reason);
        }
    }

    @Override
    public List<NamedDevices> namedDevices(MpiLibrary mpi, Variables variables) {
        return isOld(mpi) ? List.of(NamedDevices.of(OLD_ADAPTER, ",", variables)) : super.namedDevices(mpi, variables);
    }

    @Override
    public List<String> selectors() {
        return List.of(FABRICS, Libfabric.PROVIDER);
    }

    @Override
    public List<String> cautions(Steering steering, int nodes, Variables variables) {
        MpiLibrary mpi = steering.mpi();
        String value = variables.given(FABRICS);
        String network = Ascii.toLowerCase(value.substring(value.indexOf(':') + 1));
        String kept = variables.quote(FABRICS) + " is kept, but ";
        if (mpi.linked() && !isOld(mpi) && !oldFabricsOf(network).isEmpty()) {
            return List.of(kept + mpi.label() + " ignores it and takes shm:ofi; choose with --fabric instead");
        }
        return isOld(mpi) && network.equals("shm") && nodes > 1
                ? List.of(kept + "shared memory cannot join " + nodes + " nodes")
                : List.of();
    }

    @Override
    public List<KnownMessage> messages() {
        return List.of(new KnownMessage(
                "an adapter reported an access error on a queue pair. This is seen when nodes differ in adapter,"
                        + " firmware or limits, which jlaunch --doctor shows. With Intel MPI up to 2018, try"
                        + " I_MPI_FABRICS=shm:dapl; a site rule can choose that whenever such nodes take part.",
                "Got FATAL event 3"));
    }
}
