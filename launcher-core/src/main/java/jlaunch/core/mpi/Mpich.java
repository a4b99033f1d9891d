package jlaunch.core.mpi;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import jlaunch.control.protocol.Fabric;

/** MPICH, whose launcher is Hydra. It reaches a fabric through UCX or libfabric, whichever it was built with. */
class Mpich extends MpiFamily {
    private static final String NETMOD = "MPIR_CVAR_CH4_NETMOD";

    Mpich() {
        this("mpich", "MPICH", "MPIR_CVAR_");
    }

    Mpich(String key, String label, String prefix) {
        super(key, label, prefix);
    }

    /** Version 5 hides its number, but is the first with the calls of MPI 5. */
    @Override
    OptionalInt recognise(LibraryFile file) {
        if (!file.isMpi()) {
            return OptionalInt.empty();
        }
        int major = LibraryFile.leadingNumber(file.mpichVersion());
        return OptionalInt.of(major == 0 && file.defines("MPI_Abi_get_fortran_info") ? 5 : major);
    }

    @Override
    void inspect(Inspection inspection) {
        super.inspect(inspection);
        inspection.read("/etc/mpich.conf", "", false);
        if (equals(MpiFamilies.MPICH)) {
            MpiLibrary mpi = inspection.mpi();
            MpiLibrary likely = mpi.linked() && mpi.major() > 0 ? mpi : inspection.linkedBy(infoProgram());
            inspection.add(Layer.MPICH_YIELD, likely.is(this) && likely.major() >= 5);
        }
    }

    @Override
    public boolean repeatsProcessMapping() {
        return true;
    }

    @Override
    public void addEssentials(MpiLibrary mpi, Variables variables) {
        if (!mpi.linked() && !mpi.needs("libpmix")) {
            variables.set("MPIR_CVAR_PMI_VERSION", "1", "MPICH 5 will not choose between PMI and PMIx by itself");
        }
    }

    /**
     * Version 5 yields by itself, which is five times as fast as the heavy yield's sleep; but in a node's collectives only if
     * it is throttled. Older versions spin in those. {@code MPIR_CVAR_POSIX_NUM_COLLS_THRESHOLD} would avoid them, but hangs
     * a world that connects to one without it.
     */
    @Override
    public Map<String, String> yieldVariables(MpiLibrary mpi) {
        return mpi.installation().has(Layer.MPICH_YIELD)
                ? Map.of(
                        "MPIR_CVAR_CH4_PROGRESS_THROTTLE", "1",
                        "MPIR_CVAR_CH4_PROGRESS_THROTTLE_NO_PROGRESS_COUNT", "8",
                        "MPIR_CVAR_POSIX_POLL_FREQUENCY", "100")
                : Map.of("MPIR_CVAR_ENABLE_HEAVY_YIELD", "1");
    }

    @Override
    public void skipAbsent(Steering steering, Hardware hardware, Variables variables) {
        super.skipAbsent(steering, hardware, variables);
        if (steering.mpi().linked() && takesUcx(steering.mpi(), variables)) {
            Ucx.spareSharedMemory(variables);
        }
    }

    @Override
    public void skipNetwork(MpiLibrary mpi, Hardware hardware, Variables variables) {
        if (takesUcx(mpi, variables)) {
            Ucx.skipTcp(mpi, hardware, variables);
            Ucx.shortenQueues(mpi, variables);
        }
    }

    /** A build with both layers lists UCX first, as the packaged ones do, and takes the first. */
    private static boolean takesUcx(MpiLibrary mpi, Variables variables) {
        return mpi.installation().has(Layer.UCX) && !variables.given(NETMOD).equalsIgnoreCase("ofi");
    }

    @Override
    public List<ExplicitChoice> explicitChoices(MpiLibrary mpi, Variables variables) {
        List<ExplicitChoice> choices = new ArrayList<>();
        if (!takesUcx(mpi, variables)) {
            choices.addAll(Libfabric.explicitChoices(Libfabric.PROVIDER, variables));
        }
        if (!mpi.linked() || takesUcx(mpi, variables)) {
            choices.addAll(Ucx.explicitChoices(variables));
        }
        return choices;
    }

    private static boolean ucxDrives(Installation built, Fabric fabric) {
        return fabric == Fabric.TCP || (Ucx.drivesByVerbs(fabric) && built.has(Layer.UCX_VERBS));
    }

    /** A libfabric can also be compiled into MPICH, which then links what its providers need. */
    private static boolean libfabricDrives(Steering steering) {
        Installation built = steering.mpi().installation();
        boolean verbs = built.has(Layer.OFI)
                ? built.has(Layer.OFI_VERBS)
                : steering.mpi().needs("libibverbs");
        return (built.has(Layer.OFI) || !built.has(Layer.UCX))
                && (verbs || !steering.fabric().isVerbs());
    }

    @Override
    public Optional<String> obstacle(Steering steering, Variables variables) {
        MpiLibrary mpi = steering.mpi();
        Fabric fabric = steering.fabric();
        if (mpi.path().isEmpty()) {
            return Optional.empty();
        }
        // UCX runs on these too, through verbs and not at full speed.
        boolean slowly = (fabric == Fabric.PSM2 || fabric == Fabric.EFA)
                && mpi.installation().has(Layer.UCX_VERBS);
        boolean ucx = slowly || ucxDrives(mpi.installation(), fabric);
        boolean libfabric = libfabricDrives(steering);
        if (!ucx && !libfabric) {
            return lacksSupport(mpi);
        }
        boolean ruledOut = variables.isGiven(NETMOD) && !(takesUcx(mpi, variables) ? ucx : libfabric);
        return ruledOut
                ? Optional.of(variables.quote(NETMOD) + " chooses a layer that has no support for it")
                : Optional.empty();
    }

    /** Naming a layer that the build lacks would abort it. */
    @Override
    public void selectFabric(Steering steering, Variables variables) {
        super.selectFabric(steering, variables);
        Installation built = steering.mpi().installation();
        if (built.has(Layer.UCX) && built.has(Layer.OFI) && !ucxDrives(built, steering.fabric())) {
            variables.set(NETMOD, "ofi", "libfabric drives " + steering.fabric().label() + ", and this UCX does not");
        }
        if (takesUcx(steering.mpi(), variables) || steering.mpi().path().isEmpty()) {
            Ucx.closeWithoutPeers(steering, variables);
        }
    }

    /** For a build with the older ch3 device, which takes an interface or a host name but not both. */
    @Override
    public void useInterfaces(MpiLibrary mpi, Fabric fabric, List<String> names, String reason, Variables variables) {
        super.useInterfaces(mpi, fabric, names, reason, variables);
        if (!mpi.installation().has(Layer.UCX) && !mpi.installation().has(Layer.OFI)) {
            variables.set(
                    "MPIR_CVAR_NEMESIS_TCP_NETWORK_IFACE",
                    names.getFirst(),
                    reason,
                    "MPIR_CVAR_NETWORK_IFACE",
                    "MPIR_CVAR_CH3_INTERFACE_HOSTNAME",
                    "MPIR_CVAR_INTERFACE_HOSTNAME");
        }
    }

    @Override
    public List<String> cautions(Steering steering, int nodes, Variables variables) {
        Installation built = steering.mpi().installation();
        return built.has(Layer.UCX) && !built.has(Layer.OFI) && nodes > 1 && steering.fabric() == Fabric.PSM2
                ? List.of("this build of " + steering.mpi().label() + " links UCX and no libfabric, so it cannot use "
                        + steering.fabric().label() + " at full speed, and may take TCP")
                : List.of();
    }
}
