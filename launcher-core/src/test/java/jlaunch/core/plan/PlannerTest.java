package jlaunch.core.plan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static jlaunch.control.protocol.FabricReport.PortState.ACTIVE;
import static jlaunch.core.fabric.Cluster.adapter;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import jlaunch.api.Environment;
import jlaunch.api.TaskShape;
import jlaunch.api.Words;
import jlaunch.control.binding.NodeShare;
import jlaunch.control.binding.Reservation;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport;
import jlaunch.control.protocol.NodeReport;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.control.protocol.RankIdentity;
import jlaunch.control.protocol.RankMap;
import jlaunch.control.protocol.Subtree;
import jlaunch.core.cli.CommandLine;
import jlaunch.core.cli.Options;
import jlaunch.core.cli.Requests;
import jlaunch.core.cli.Typed;
import jlaunch.core.cluster.ClusterRequest;
import jlaunch.core.cluster.Grant;
import jlaunch.core.fabric.Cluster;
import jlaunch.core.map.ProcessMap;
import jlaunch.core.mpi.Installation;
import jlaunch.core.mpi.Installation.Parameter;
import jlaunch.core.mpi.Layer;
import jlaunch.core.mpi.MpiFamilies;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.site.Site;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The settings of a launch of two ranks on each of some nodes. */
class PlannerTest {
    private static final String GRACE = "UCX_MEM_BISTRO_GRACE_DURATION";
    private static final String THREADS = "OMP_NUM_THREADS";
    private static final FabricReport MELLANOX = report(new Cluster(), adapter("mlx5_0", Fabric.INFINIBAND, ACTIVE));
    private static final FabricReport OMNI_PATH = report(new Cluster(), adapter("hfi1_0", Fabric.PSM2, ACTIVE));

    private final Map<String, Parameter> files = new TreeMap<>();
    private boolean closedWorld;
    private MpiLibrary mpi = linked(MpiFamilies.OPEN_MPI, 5);
    private Optional<TaskShape> job = Optional.empty();
    private boolean gpu;
    private int cpus = 2;
    private int port;
    private Reservation reservation = Reservation.NONE;
    private final Map<NodeReport, NodeReport> reports = new HashMap<>();

    private static FabricReport report(Cluster cluster, FabricReport.Adapter... adapters) {
        return cluster.nodes("n", adapters).request().nodes().getFirst().report();
    }

    private MpiLibrary linked(MpiFamily family, int major) {
        Set<Layer> layers = Set.of(
                Layer.UCX,
                Layer.UCX_VERBS,
                Layer.UCX_MODULE_LIST,
                Layer.OFI,
                Layer.OFI_VERBS,
                Layer.PSM2,
                Layer.INTEL_STARTUP_MODES);
        Installation built = new Installation(
                layers, true, files, Optional.of("/lib/libhwloc.so.15"), Optional.empty(), true, closedWorld);
        return new MpiLibrary(family, major, "linked", Optional.of("/lib/libmpi.so"), true, List.of(), built);
    }

    /** Those of the first node. */
    private Map<String, String> settings(String options, FabricReport... nodes) {
        Map<String, String> values = new TreeMap<>();
        plan(Typed.request(options + " app"), nodes)
                .settings()
                .on(0)
                .forEach(setting -> values.put(setting.name(), setting.value()));
        return values;
    }

    private LaunchPlan plan(LaunchRequest request, FabricReport... nodes) {
        return plan(request, new Look(mpi), nodes);
    }

    private LaunchPlan plan(LaunchRequest request, Look look, FabricReport... nodes) {
        NodeShare share = new NodeShare(reservation, List.of(), List.of(), job.orElse(TaskShape.PLAIN));
        RankMap.Builder ranks = new RankMap.Builder();
        List<Grant.Member> members = new ArrayList<>();
        for (FabricReport fabric : nodes) {
            String host = "n" + members.size();
            ranks.add(members.size(), 2);
            members.add(new Grant.Member(
                    members.size(),
                    host,
                    reported(new NodeReport(host, host, cpus, gpu, fabric)),
                    share,
                    false,
                    0,
                    2,
                    Optional.empty()));
        }
        List<String> hosts = members.stream().map(Grant.Member::host).toList();
        ProcessMap map = new ProcessMap(hosts, ranks.build(), List.of(2 * nodes.length));
        Grant grant = new Grant(
                map,
                members,
                "none",
                "fork",
                job.isPresent(),
                List.of(),
                new RankIdentity(Map.of(), "n0", port),
                2 * nodes.length,
                nodes.length);
        return new Planner().plan(request, look, grant, 0, Optional.empty(), new Planner.Wiring(false, false, false));
    }

    /** A node has one report for as long as nothing changes. */
    private NodeReport reported(NodeReport report) {
        return reports.computeIfAbsent(report, _ -> report);
    }

    private LaunchPlan task(LaunchRequest line, Look look, int... slots) {
        reservation = new Reservation(slots, 8, true, new int[0], 0);
        return plan(line.forTask(Integer.toString(slots[0]), line.output()), look, MELLANOX);
    }

    @Test
    void likeTasksShareTheirSettingsAndAreASeriesUntilTheirProgramIsLookedAtAgain() {
        LaunchRequest line = Typed.request("app");
        Look look = new Look(mpi);
        LaunchPlan first = task(line, look, 0, 1);
        LaunchPlan second = task(line, look, 2, 3);
        LaunchPlan third = task(line, look, 4, 5);
        LaunchPlan later = task(line, look.again(), 0, 1);

        assertThat(List.of(second, third, later))
                .allMatch(plan -> plan.settings().equals(first.settings()));
        assertThat(first.series()).isEmpty();
        assertThat(second.series()).isNotEmpty().isEqualTo(third.series());
        assertThat(later.series()).isNotEmpty().isNotEqualTo(third.series());
        assertThat(third.world().name()).isNotEqualTo(second.world().name());
        assertThat(third.setup(0).share().slots()).containsExactly(4, 5);
    }

    @Test
    void otherOptionsMoreSlotsAndOtherNodesGetSettingsOfTheirOwn() {
        job = Optional.of(TaskShape.PLAIN.withCpus(16));
        cpus = 32;
        LaunchRequest line = Typed.request("app");
        Look look = new Look(mpi);

        assertThat(task(line, look, 0, 1).setup(0).settings()).containsEntry(THREADS, "2");
        assertThat(task(line, look, 0, 1, 2, 3).setup(0).settings()).containsEntry(THREADS, "4");
        cpus = 16;
        assertThat(task(line, look, 0, 1, 2, 3).setup(0).settings()).doesNotContainKey(THREADS);
        assertThat(task(Typed.request("--cpus-per-rank 3 app"), look, 0, 1, 2, 3)
                        .setup(0)
                        .settings())
                .containsEntry(THREADS, "3");
        assertThat(plan(line, look, MELLANOX).series()).isEmpty();
        assertThat(plan(line, look, MELLANOX, MELLANOX).series()).isEmpty();
    }

    @Test
    void ranksYieldAndShareASessionWhereTheirOwnSlotsHaveTooFewCpus() {
        String yielding = "OMPI_MCA_mpi_yield_when_idle";
        cpus = 4;
        NodeSetup crowded = task(Typed.request("app"), new Look(mpi), 0, 1).setup(0);
        NodeSetup roomy = task(Typed.request("app"), new Look(mpi), 0, 1, 2, 3).setup(0);
        job = Optional.of(TaskShape.PLAIN.withCpus(4));
        NodeSetup scheduled = task(Typed.request("app"), new Look(mpi), 0, 1).setup(0);

        assertThat(List.of(crowded, roomy, scheduled))
                .extracting(setup -> setup.settings().containsKey(yielding))
                .containsExactly(true, false, true);
        assertThat(List.of(crowded, roomy, scheduled))
                .extracting(NodeSetup::oneSession)
                .containsExactly(true, false, false);
    }

    @Test
    void ranksThatOutnumberTheirCpusGetOneThreadUnlessTheUserHasSaidHowToBindThem() {
        assertThat(settings("", FabricReport.NONE)).doesNotContainKey(THREADS);

        cpus = 1;
        assertThat(settings("", FabricReport.NONE)).containsEntry(THREADS, "1");
        for (String options : List.of("-bind-to none", "-bind-to socket", "-genv OMP_NUM_THREADS 2")) {
            assertThat(settings(options, FabricReport.NONE)).as(options).doesNotContainKey(THREADS);
        }

        cpus = 4;
        assertThat(task(Typed.request("app"), new Look(mpi), 0, 1).setup(0).settings())
                .containsEntry(THREADS, "1");
    }

    @Test
    void spawnedRanksDivideTheCpusByTheirThreads() {
        cpus = 9;
        LaunchRequest parents = Typed.request("app");
        LaunchRequest spawn = parents.withApps(
                parents.apps(), parents.map().withPrograms(parents.map().programs(), 1));

        assertThat(plan(parents, FabricReport.NONE).setup(0).settings()).doesNotContainKey(THREADS);
        assertThat(plan(spawn, FabricReport.NONE).setup(0).settings()).containsEntry(THREADS, "4");
    }

    @Test
    void noTwoLaunchesShareAKeyOrAPort() {
        LaunchRequest line = Typed.request("app");
        Look look = new Look(mpi);
        String key = "OMPI_MCA_orte_precondition_transports";
        LaunchPlan first = plan(line, look, OMNI_PATH);
        LaunchPlan second = plan(line, look, OMNI_PATH);
        assertThat(second.settings()).isSameAs(first.settings());
        assertThat(second.setup(0).settings()).doesNotContainKey(key);
        assertThat(second.setup(0).keys().get(key))
                .matches("\\p{XDigit}{16}-\\p{XDigit}{16}")
                .isNotEqualTo(first.setup(0).keys().get(key));

        for (port = 1; port < 3; port++) {
            assertThat(task(line, look, 0).setup(0).settings()).containsEntry("MASTER_PORT", Integer.toString(port));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-genvexcl TOKEN", "-genvlist PASSED", "-genvnone -x PASSED"})
    void anExcludedValueIsInNoMessageForAProxyOrARelay(String options) {
        Map<String, String> variables = Map.of("PASSED", "public-value", "TOKEN", "private-value");
        Environment environment = Environment.of(variables);
        LaunchRequest request = Typed.request(options + " app", variables);
        Options typed =
                CommandLine.parse(Words.of(options + " app"), environment).global();
        Subtree.Way way = Requests.cluster(typed, environment, Site.NONE, "/jlaunch", List.of(), false)
                .way()
                .apply(new ClusterRequest.Start("ssh", Optional.empty(), List.of()));
        Subtree all = new Subtree(0, List.of("n0", "n1"), Map.of(), Map.of(), environment, way);

        assertThat(new Command.Start(1, plan(request, MELLANOX).world()).encode())
                .asString(ISO_8859_1)
                .contains("public-value")
                .doesNotContain("private-value");
        assertThat(new Command.Adopt(all.part(1, 2, Optional.empty()), false).encode())
                .asString(ISO_8859_1)
                .doesNotContain("private-value");
        assertThat(all.environment().get("TOKEN")).as("for the local ssh").contains("private-value");
    }

    @Test
    void withoutHardwareEveryDriverIsSkipped() {
        assertThat(settings("", FabricReport.NONE))
                .containsEntry("OMPI_MCA_pml", "^ucx")
                .containsEntry("OMPI_MCA_mtl", "^psm,psm2,ofi")
                .containsEntry("OMPI_MCA_btl", "^usnic,ofi,openib,uct")
                .containsKeys("UCX_MEM_EVENTS", "HWLOC_XMLFILE")
                .doesNotContainKey(GRACE);
    }

    @Test
    void anInfiniBandNodeSkipsOnlyWhatItLacks() {
        assertThat(settings("", MELLANOX, MELLANOX))
                .containsEntry("OMPI_MCA_mtl", "^psm,psm2")
                .containsEntry("OMPI_MCA_btl", "^usnic,ofi")
                .containsKeys(GRACE, "HWLOC_XMLFILE")
                .doesNotContainKeys("OMPI_MCA_pml", "UCX_MEM_EVENTS");
        assertThat(settings("--no-tuning", MELLANOX, MELLANOX))
                .doesNotContainKeys("OMPI_MCA_mtl", "OMPI_MCA_btl", GRACE, "HWLOC_XMLFILE");
    }

    @Test
    void ucxLoadsOnlyTheModulesOfDevicesThatSomeNodeHas() {
        assertThat(settings("", FabricReport.NONE)).containsEntry("UCX_MODULES", "^cuda,rocm,ze,ib,rdmacm");
        assertThat(settings("", FabricReport.NONE, MELLANOX)).containsEntry("UCX_MODULES", "^cuda,rocm,ze");
        gpu = true;
        assertThat(settings("", FabricReport.NONE)).doesNotContainKey("UCX_MODULES");
    }

    @Test
    void intelMpiOnOneNodeExchangesNoAddressesThroughTheNetwork() {
        mpi = linked(MpiFamilies.INTEL, 2021);

        assertThat(settings("", MELLANOX)).containsEntry("I_MPI_STARTUP_MODE", "pmi_shm");
        assertThat(settings("", MELLANOX, MELLANOX)).doesNotContainKey("I_MPI_STARTUP_MODE");
    }

    @Test
    void aClosedWorldOnOneNodeOpensNoNetwork() {
        closedWorld = true;
        mpi = linked(MpiFamilies.INTEL, 2021);
        assertThat(settings("", FabricReport.NONE))
                .containsEntry("I_MPI_FABRICS", "shm")
                .doesNotContainKey("I_MPI_OFI_PROVIDER");
        assertThat(settings("", MELLANOX)).containsEntry("I_MPI_FABRICS", "shm");
        mpi = linked(MpiFamilies.MPICH, 5);
        assertThat(settings("", MELLANOX)).containsEntry("UCX_TLS", "^tcp").containsEntry("UCX_MM_FIFO_SIZE", "64");
        assertThat(settings("", MELLANOX, MELLANOX)).doesNotContainKey("UCX_MM_FIFO_SIZE");
        assertThat(settings("-genv UCX_TCP_PORT_RANGE 7000-7100", MELLANOX)).doesNotContainKey("UCX_TLS");
    }

    @ParameterizedTest
    @ValueSource(strings = {"intel", "mpich"})
    void theNetworkStaysWhereverAMessageMightTakeIt(String family) {
        String[] names = {"I_MPI_FABRICS", "UCX_TLS"};
        mpi = linked(MpiFamilies.named(family), 2021);
        assertThat(settings("", MELLANOX)).as("a program that may connect").doesNotContainKeys(names);

        closedWorld = true;
        mpi = linked(MpiFamilies.named(family), 2021);
        assertThat(settings("", MELLANOX, MELLANOX)).doesNotContainKeys(names);
        assertThat(settings("--no-tuning", MELLANOX)).doesNotContainKeys(names);
        assertThat(settings("-genv FI_PROVIDER verbs -genv UCX_NET_DEVICES mlx5_0:1", MELLANOX))
                .doesNotContainKeys(names);
        gpu = true;
        assertThat(settings("", MELLANOX)).doesNotContainKeys(names);
    }

    @Test
    void openMpi4GetsTheTopologyOnlyBesideAnAdapter() {
        mpi = linked(MpiFamilies.OPEN_MPI, 4);

        assertThat(settings("", FabricReport.NONE))
                .containsKey("HWLOC_PLUGINS_PATH")
                .doesNotContainKey("HWLOC_XMLFILE");
        assertThat(settings("", MELLANOX)).containsKey("HWLOC_XMLFILE");
    }

    @Test
    void libfabricStaysWhereItMayCarryMessages() {
        assertThat(settings("", OMNI_PATH, OMNI_PATH))
                .containsEntry("OMPI_MCA_mtl", "^psm")
                .containsEntry("OMPI_MCA_btl", "^usnic");
        assertThat(settings("--mca osc rdma", MELLANOX, MELLANOX)).containsEntry("OMPI_MCA_btl", "^usnic");
        assertThat(settings("--mca pml cm", FabricReport.NONE)).doesNotContainKey("OMPI_MCA_mtl");
    }

    @Test
    void oneNodeWithADeviceThatIsNotKnownKeepsEveryTransport() {
        FabricReport bxi = report(new Cluster().otherDevice("bxi"));

        assertThat(settings("", FabricReport.NONE, bxi))
                .doesNotContainKeys("OMPI_MCA_pml", "OMPI_MCA_mtl", "OMPI_MCA_btl", "UCX_MEM_EVENTS");
        mpi = linked(MpiFamilies.INTEL, 2021);
        assertThat(settings("", FabricReport.NONE, bxi)).doesNotContainKey("I_MPI_OFI_PROVIDER");
        assertThat(settings("", FabricReport.NONE)).containsEntry("I_MPI_OFI_PROVIDER", "tcp");
    }

    @Test
    void theShareOfPsmContextsFollowsTheCpusGrantedAndNotTheTasks() {
        String most = "PSM2_MAX_CONTEXTS_PER_JOB";
        cpus = 96;
        job = Optional.of(TaskShape.PLAIN.withCpus(48));
        assertThat(settings("", OMNI_PATH)).doesNotContainKey(most);

        job = Optional.of(TaskShape.PLAIN.withCpus(12));
        assertThat(settings("", OMNI_PATH)).containsEntry(most, "4");

        cpus = 12; // Confined, and so those CPUs are hardware threads.
        assertThat(settings("", OMNI_PATH)).containsEntry(most, "2");
    }

    @Test
    void aGpuKeepsUcxAndTheRanksOwnDiscovery() {
        gpu = true;

        assertThat(settings("", FabricReport.NONE))
                .containsKey("OMPI_MCA_mtl")
                .doesNotContainKeys("OMPI_MCA_pml", "UCX_MEM_EVENTS", GRACE, "HWLOC_XMLFILE");
    }

    @Test
    void aParameterFileIsAddedToButNeverContradicted() {
        files.put("OMPI_MCA_mtl", new Parameter("^portals4", "/etc/mca.conf", false));
        files.put("OMPI_MCA_pml", new Parameter("ucx", "/etc/mca.conf", false));
        files.put("OMPI_MCA_mpi_yield_when_idle", new Parameter("0", "/home/u/mca.conf", true));
        cpus = 1;

        assertThat(settings("", FabricReport.NONE))
                .containsEntry("OMPI_MCA_mtl", "^psm,psm2,ofi,portals4")
                .doesNotContainKeys("OMPI_MCA_pml", "OMPI_MCA_mpi_yield_when_idle");
    }

    @Test
    void aFallBackIsNotUndoneByTheStartUpSettings() {
        assertThat(settings("", MELLANOX, FabricReport.NONE))
                .containsEntry("OMPI_MCA_pml", "ob1")
                .containsEntry("OMPI_MCA_btl", "^openib,uct,ofi,usnic");
    }

    @Test
    void aHiddenLibraryGetsWhatEachFamilyNeedsAndALinkedOneOnlyItsOwn() {
        cpus = 1;
        mpi = MpiLibrary.unknown("a script");
        assertThat(settings("", FabricReport.NONE))
                .containsKeys("OMPI_MCA_schizo", "MPIR_CVAR_PMI_VERSION", "I_MPI_WAIT_MODE")
                .doesNotContainKey("OMPI_MCA_pml");

        mpi = linked(MpiFamilies.MVAPICH, 4);
        assertThat(settings("", FabricReport.NONE).keySet())
                .contains("MPIR_CVAR_ENABLE_HEAVY_YIELD")
                .noneMatch(name -> name.startsWith("OMPI_") || name.startsWith("I_MPI_"));
    }

    @Test
    void mpichIsOnlyMadeToSleepInVersionsThatDoNotYield() {
        cpus = 1;
        mpi = linked(MpiFamilies.MPICH, 4);
        assertThat(settings("", FabricReport.NONE)).containsKey("MPIR_CVAR_ENABLE_HEAVY_YIELD");

        mpi = MpiLibrary.unknown("a script").with(Installation.of(Set.of(Layer.MPICH_YIELD), false, Map.of()));
        assertThat(settings("", FabricReport.NONE))
                .containsEntry("MPIR_CVAR_CH4_PROGRESS_THROTTLE", "1")
                .doesNotContainKey("MPIR_CVAR_ENABLE_HEAVY_YIELD");
    }
}
