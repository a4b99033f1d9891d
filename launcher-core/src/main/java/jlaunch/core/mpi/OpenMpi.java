package jlaunch.core.mpi;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import jlaunch.api.Environment;
import jlaunch.control.binding.Dialect;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.NodePath;

/** Open MPI. It speaks PMIx, and picks one of its {@linkplain OpenMpiDriver drivers} by priority and parameters. */
final class OpenMpi extends MpiFamily {
    static final String MCA = "OMPI_MCA_";

    private static final String OPENIB_PORTS = MCA + "btl_openib_if_include";

    OpenMpi() {
        super("openmpi", "Open MPI", "OMPI_");
    }

    @Override
    List<String> otherKeys() {
        return List.of("ompi");
    }

    @Override
    OptionalInt recognise(LibraryFile file) {
        if (!file.defines("ompi_mpi_comm_world")) {
            return OptionalInt.empty();
        }
        int major = LibraryFile.leadingNumber(file.elf().constant("ompi_version_string"));
        return OptionalInt.of(major == 0 && file.elf().needed().contains("libopen-pal.so.80") ? 5 : major);
    }

    @Override
    void inspect(Inspection inspection) {
        OpenMpiFiles.inspect(inspection);
    }

    @Override
    public Optional<String> configuration(MpiLibrary mpi, Environment environment) {
        return OpenMpiFiles.configuration(mpi, new NotedVariables(environment));
    }

    @Override
    public Dialect launcher(int major) {
        return major > 0 && major < 5 ? Dialect.OPEN_MPI_4 : Dialect.OPEN_MPI_5;
    }

    @Override
    public String launcherVersion(MpiLibrary mpi) {
        return ("mpirun (Open MPI) "
                        + mpi.path()
                                .flatMap(path -> LibraryFile.ask(
                                        path, file -> Optional.of(file.elf().constant("ompi_version_string"))))
                                .filter(version -> LibraryFile.leadingNumber(version) > 0)
                                .orElse(mpi.major() == 0 ? "" : Integer.toString(mpi.major())))
                .strip();
    }

    @Override
    String infoProgram() {
        return "ompi_info";
    }

    @Override
    boolean mayOwnLauncher(String name) {
        return !name.contains("hydra") && !name.contains("mpich");
    }

    @Override
    public boolean speaksPmix() {
        return true;
    }

    @Override
    public boolean expectsTerminal() {
        return true;
    }

    @Override
    public void addEssentials(MpiLibrary mpi, Variables variables) {
        if (!mpi.linked()) { // It gets no terminal.
            // Not 1, for lines: glibc goes on buffering puts() if anything was printed before the change.
            String reason = "an Open MPI rank's last output survives its end";
            variables.set(MCA + "ess_base_stream_buffering", "0", reason);
            variables.set(MCA + "ompi_stream_buffering", "0", reason);
        }
        variables.set(MCA + "schizo", "ompi", "Open MPI 4 would otherwise run as singletons");
        variables.set(MCA + "orte_bound_at_launch", "1", "Open MPI 4 is not to bind the ranks itself");
        // Version 5 warns about the older name, and version 4 does not know the newer.
        for (String user : List.of("btl_vader", "btl_sm", "osc_sm", "osc_rdma")) {
            variables.set(
                    MCA + user + "_backing_directory",
                    new NodePath.SharedMemory(),
                    "Open MPI's shared memory goes with the job, also after a crash");
        }
    }

    @Override
    public Map<String, String> yieldVariables(MpiLibrary mpi) {
        return Map.of(MCA + "mpi_yield_when_idle", "1");
    }

    /** Only where its parameter files are known, since a variable would replace their exclusions. */
    @Override
    public void skipAbsent(Steering steering, Hardware hardware, Variables variables) {
        MpiLibrary mpi = steering.mpi();
        super.skipAbsent(steering, hardware, variables);
        if (mpi.path().isEmpty() || !mpi.linked() || hardware.unknownDevices()) {
            return;
        }
        List<String> mtl = new ArrayList<>();
        List<String> btl = new ArrayList<>(List.of("usnic"));
        if (!hardware.fabrics().contains(Fabric.PSM)) {
            mtl.add("psm");
        }
        if (!hardware.fabrics().contains(Fabric.PSM2)) {
            mtl.add("psm2");
        }
        if (!hardware.hasAdapters()
                || (hardware.hasOnlyVerbs() && !mpi.installation().mayHave(Layer.OFI_VERBS))) {
            mtl.add("ofi");
            btl.add("ofi");
        } else if (ucxCarriesAll(steering, variables)) {
            btl.add("ofi");
        }
        String reason = "these have no adapter to drive, so Open MPI need not load them";
        McaSelection pml = new McaSelection("pml", variables);
        if (!hardware.hasAdapters() && !hardware.gpus() && !asksForUcx(variables)) {
            pml.exclude(List.of("ucx"), reason);
            btl.addAll(List.of("openib", "uct"));
        }
        if (!pml.lists("cm") && !asksForLibfabric(variables)) {
            new McaSelection("mtl", variables).exclude(mtl, reason);
            new McaSelection("btl", variables).exclude(btl, reason);
        }
    }

    /** Version 4 does so only to choose an adapter, as it is told where the ranks are bound. */
    @Override
    public boolean loadsTopology(MpiLibrary mpi, Hardware hardware) {
        return mpi.major() != 4 || hardware.hasAdapters();
    }

    /** Whether UCX takes the one-sided operations too. The ofi btl is then idle, and sleeps a second as it closes. */
    private static boolean ucxCarriesAll(Steering steering, Variables variables) {
        return steering.mpi().major() >= 5
                && driver(steering, false, variables).orElse(null) == OpenMpiDriver.UCX
                && OpenMpiDriver.favoursUcx(steering, variables)
                && !variables.isGiven(MCA + "osc");
    }

    /** With these, Open MPI takes UCX without an adapter too. */
    private static boolean asksForUcx(Variables variables) {
        return variables.isGiven(MCA + "pml_ucx_tls") || variables.isGiven(MCA + "opal_common_ucx_tls");
    }

    private static boolean asksForLibfabric(Variables variables) {
        for (String owner : List.of("mtl_ofi", "btl_ofi", "opal_common_ofi")) {
            if (variables.isGiven(MCA + owner + "_provider_include")
                    || variables.isGiven(MCA + owner + "_provider_exclude")) {
                return true;
            }
        }
        return false;
    }

    @Override
    public List<ExplicitChoice> explicitChoices(MpiLibrary mpi, Variables variables) {
        McaSelection pml = new McaSelection("pml", variables);
        List<ExplicitChoice> choices = new ArrayList<>();
        if (pml.lists("ucx")) {
            choices.addAll(Ucx.explicitChoices(variables));
        }
        if (pml.admits("cm")) {
            choices.addAll(ExplicitChoice.in(
                    MCA + "mtl", name -> name.startsWith("psm") ? Libfabric.fabricsOf(name) : Set.of(), variables));
        }
        if (pml.admits("ob1")) {
            for (ExplicitChoice choice : ExplicitChoice.in(MCA + "btl", OpenMpi::fabricsOfBtl, variables)) {
                // Another layer may outrank the TCP that it names.
                if (!choice.fabrics().contains(Fabric.TCP) || !pml.admits("ucx")) {
                    choices.add(choice);
                }
            }
        }
        return choices;
    }

    private static Set<Fabric> fabricsOfBtl(String name) {
        return name.equals("openib") ? ExplicitChoice.VERBS : name.equals("tcp") ? ExplicitChoice.TCP : Set.of();
    }

    /** Whether somebody has chosen a transport below the top layer, which choosing that layer could contradict. */
    private static boolean hasTransport(Variables variables) {
        McaSelection btl = new McaSelection("btl", variables);
        return btl.lists("openib") || btl.lists("tcp") || new McaSelection("mtl", variables).isList();
    }

    private static Optional<OpenMpiDriver> driver(Steering steering, boolean asked, Variables variables) {
        return OpenMpiDriver.of(steering).stream()
                .filter(driver -> driver.obstacle(steering, asked, variables).isEmpty())
                .findFirst();
    }

    @Override
    public Optional<String> obstacle(Steering steering, Variables variables) {
        boolean asked = steering.asked() && !hasTransport(variables);
        if (driver(steering, asked, variables).isPresent()) {
            return Optional.empty();
        }
        List<OpenMpiDriver> drivers = OpenMpiDriver.of(steering);
        if (drivers.isEmpty()) {
            return lacksSupport(steering.mpi());
        }
        return asked == steering.asked()
                ? drivers.getFirst().obstacle(steering, asked, variables)
                : Optional.of("Open MPI's btl or mtl parameter chooses another transport");
    }

    @Override
    public void selectFabric(Steering steering, Variables variables) {
        if (steering.mpi().linked()) { // Otherwise the other families do it, and Intel MPI has more providers.
            super.selectFabric(steering, variables);
        }
        if (steering.fabric() != Fabric.TCP) {
            selectDriver(steering, variables);
        } else if (steering.needed()) {
            selectTcp(steering.reason(), variables);
        }
    }

    private static void selectTcp(String reason, Variables variables) {
        McaSelection pml = new McaSelection("pml", variables);
        if (pml.lists("ucx")) {
            String why = "Open MPI is told to use UCX, which it otherwise refuses to run over TCP";
            variables.set(MCA + "pml_ucx_tls", "any", why, MCA + "opal_common_ucx_tls");
            variables.set(OpenMpiDriver.UCX_DEVICES, "any", why, MCA + "opal_common_ucx_devices");
        } else if (!new McaSelection("mtl", variables).isList()) {
            pml.choose("ob1", reason);
            new McaSelection("osc", variables).exclude(List.of("ucx"), reason);
        }
        new McaSelection("btl", variables).exclude(List.of("openib", "uct", "ofi", "usnic"), reason);
    }

    private static void selectDriver(Steering steering, Variables variables) {
        boolean free = !hasTransport(variables);
        Optional<OpenMpiDriver> unasked = driver(steering, false, variables);
        Optional<OpenMpiDriver> driver = unasked.or(() -> driver(steering, steering.asked() && free, variables));
        if (driver.isEmpty()) {
            return;
        }
        boolean known = steering.mpi().installation().has(driver.get().layer());
        boolean push = free && (steering.needed() || unasked.isEmpty());
        if (push && known) {
            driver.get().select(steering, variables);
        } else if (push) { // Of an unknown build, only what would outrank the fabric can be excluded.
            new McaSelection("pml", variables)
                    .exclude(List.of(steering.fabric().isVerbs() ? "cm" : "ucx"), steering.reason());
            if (steering.asked() && steering.fabric().isVerbs() && !steering.isMellanox()) {
                variables.set(OpenMpiDriver.UCX_DEVICES, "any", steering.reason());
            }
        }
        if (driver.get() == OpenMpiDriver.OPENIB && known && steering.fabric() == Fabric.INFINIBAND) {
            variables.set(MCA + "btl_openib_allow_ib", "1", "Open MPI 4 otherwise leaves InfiniBand to UCX");
        }
    }

    @Override
    public void selectPorts(MpiLibrary mpi, ChosenPorts ports, Variables variables) {
        super.selectPorts(mpi, ports, variables);
        if (ports.others() == ChosenPorts.Others.ACTIVE && OpenMpiDriver.OPENIB.mayBeIn(mpi)) {
            variables.set(
                    OPENIB_PORTS,
                    String.join(",", ports.ports()),
                    ports.reason(),
                    MCA + "btl_openib_if_exclude",
                    MCA + "btl_openib_ipaddr_include",
                    MCA + "btl_openib_ipaddr_exclude");
        }
    }

    @Override
    public void useInterfaces(MpiLibrary mpi, Fabric fabric, List<String> names, String reason, Variables variables) {
        variables.set(MCA + "btl_tcp_if_include", String.join(",", names), reason, MCA + "btl_tcp_if_exclude");
        if (new McaSelection("pml", variables).isList()) { // Otherwise it runs neither UCX nor libfabric over TCP.
            super.useInterfaces(mpi, fabric, names, reason, variables);
        }
    }

    @Override
    public void addJobKey(MpiLibrary mpi, Set<Fabric> installed, String jobKey, Variables variables) {
        super.addJobKey(mpi, installed, jobKey, variables);
        if (installed.contains(Fabric.PSM) || installed.contains(Fabric.PSM2)) {
            variables.setKey(
                    MCA + "orte_precondition_transports",
                    jobKey,
                    key -> key.substring(0, 16) + "-" + key.substring(16),
                    Libfabric.KEY_REASON);
        }
    }

    @Override
    public List<NamedDevices> namedDevices(MpiLibrary mpi, Variables variables) {
        List<NamedDevices> named = new ArrayList<>(super.namedDevices(mpi, variables));
        if (OpenMpiDriver.OPENIB.mayBeIn(mpi)) {
            named.add(NamedDevices.of(OPENIB_PORTS, ",", variables));
        }
        return named;
    }

    @Override
    public List<String> selectors() {
        return List.of(MCA + "pml", MCA + "mtl", MCA + "btl");
    }

    @Override
    public List<KnownMessage> messages() {
        return List.of(new KnownMessage(
                "Open MPI could not use one port: it is in Ethernet mode, or locked memory is short. Name the MPI"
                        + " port under 'ports' in the site file; jlaunch --doctor lists the ports.",
                "No OpenFabrics connection schemes"));
    }
}
