package jlaunch.core.fabric;

import static jlaunch.control.protocol.FabricReport.PortState.ACTIVE;
import static jlaunch.control.protocol.FabricReport.PortState.DOWN;
import static jlaunch.control.protocol.FabricReport.PortState.UNCONFIGURED;
import static jlaunch.core.fabric.Cluster.adapter;
import static jlaunch.core.fabric.Cluster.failing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport.Adapter;
import jlaunch.control.protocol.FabricReport.PortState;
import jlaunch.core.mpi.Layer;
import jlaunch.core.mpi.MpiFamilies;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.platform.linux.Errno;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FabricChoiceTest {
    private static final Adapter IB = adapter("mlx5_0", Fabric.INFINIBAND, ACTIVE);
    private static final Adapter QIB = adapter("qib0", Fabric.PSM, ACTIVE);
    private static final Adapter TWO_PORTS = adapter("mlx4_0", Fabric.INFINIBAND, ACTIVE, ACTIVE);

    private static final String MANUAL = manual();

    private static String manual() {
        try {
            return Files.readString(Path.of("../docs/fabrics.md"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final Cluster cluster = new Cluster();

    @Test
    void machinesWithoutAFabricGetNoVariableAndNoWarning() {
        cluster.memlock(65536).nodes("n[1-2]").user("FI_PROVIDER=verbs").site("fabrics: infiniband");

        assertThat(cluster.plan().warnings()).isEmpty();
        assertThat(cluster.variables(0)).isEmpty();
    }

    @Test
    void aLibraryThatWouldChooseWellIsLeftAlone() {
        cluster.nodes("n[1-2]", IB).mpi(MpiFamilies.OPEN_MPI, 5, Layer.UCX, Layer.UCX_VERBS);

        assertThat(cluster.plan().fabric()).isEqualTo(Fabric.INFINIBAND);
        assertThat(cluster.plan().warnings()).isEmpty();
        assertThat(cluster.variables(0)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            intel    | 2017 | INFINIBAND | I_MPI_FABRICS | shm:ofa
            intel    | 2017 | PSM2       | I_MPI_FABRICS | shm:tmi
            intel    | 2017 | ROCE       | I_MPI_FABRICS | shm:dapl
            intel    | 2017 | TCP        | I_MPI_FABRICS | shm:tcp
            intel    | 2021 | PSM2       | FI_PROVIDER   | psm2
            intel    | 2021 | INFINIBAND | FI_PROVIDER   | mlx,verbs
            mpich    | 4    | SLINGSHOT  | FI_PROVIDER   | cxi
            mpich    | 4    | TCP        | UCX_TLS       | self,sm,tcp,cuda,rocm,ze
            mvapich2 | 2    | ROCE       | MV2_USE_RoCE  | 1
            openmpi  | 4    | PSM        | OMPI_MCA_pml  | ^ucx
            openmpi  | 5    | EFA        | FI_PROVIDER   | efa
            """)
    void eachFamilyGetsItsOwnSpelling(String family, int major, Fabric fabric, String name, String value) {
        cluster.nodes("n[1-2]", adapter("mlx5_0", fabric, ACTIVE))
                .mpi(MpiFamilies.named(family), major)
                .demand(fabric);

        assertThat(cluster.variables(1)).containsEntry(name, value);
    }

    @Test
    void eachNodeGetsItsOwnLivePort() {
        cluster.nodes("n1", adapter("mlx5_3", Fabric.INFINIBAND, ACTIVE), adapter("mlx5_4", Fabric.INFINIBAND, DOWN))
                .nodes("n2", adapter("mlx5_3", Fabric.ROCE, ACTIVE), adapter("mlx5_4", Fabric.INFINIBAND, ACTIVE));

        assertThat(cluster.variables(0)).containsEntry("MV2_IBA_HCA", "mlx5_3").doesNotContainKey("UCX_NET_DEVICES");
        assertThat(cluster.variables(1)).containsEntry("UCX_NET_DEVICES", "mlx5_4:1");
        assertThat(cluster.plan().warnings()).isEmpty();
    }

    @Test
    void aFallBackIsAlikeOnAllNodesAndNamesEachCause() {
        cluster.nodes("n[1-2]", IB)
                .nodes("n[3-4]", failing(IB, Errno.EACCES))
                .nodes("n5", adapter("mlx5_0", Fabric.INFINIBAND, UNCONFIGURED))
                .nodes("n6");

        assertThat(cluster.plan().warnings())
                .singleElement()
                .asString()
                .startsWith("InfiniBand cannot be used, so all 6 nodes use TCP")
                .contains("n[3-4]: cannot open /dev/mlx5_0: Permission denied")
                .contains("n5: port mlx5_0:1 has a link, but no subnet manager", "n6: no fabric device");
        assertThat(cluster.variables(0)).containsEntry("FI_PROVIDER", "tcp").isEqualTo(cluster.variables(5));
        assertThatThrownBy(() -> cluster.demand(Fabric.INFINIBAND).plan())
                .hasMessageStartingWith("--fabric infiniband cannot be used:\n  n[3-4]:");
    }

    @Test
    void nothingIsSaidOfAPortThatTheJobWouldNotHaveUsed() {
        assertThat(cluster.nodes("n1", failing(IB, Errno.ENOENT)).plan().warnings())
                .isEmpty();
        assertThat(new Cluster()
                        .nodes("n[1-2]", adapter("irdma0", Fabric.ROCE, DOWN))
                        .plan()
                        .warnings())
                .isEmpty();
        assertThat(new Cluster()
                        .nodes("n[1-2]", IB)
                        .site("ports: {avoid: mlx5_0}")
                        .plan()
                        .warnings())
                .isEmpty();
    }

    @Test
    void aMistypedPortInTheSiteFileIsNotASilentFallBack() {
        assertThat(cluster.nodes("n[1-2]", IB)
                        .site("ports: {use: mlx4_0}")
                        .plan()
                        .warnings())
                .singleElement()
                .asString()
                .contains("n[1-2]: the site file allows only mlx4_0, but the ports are mlx5_0:1");
    }

    @ParameterizedTest
    @CsvSource({"4, 0.75, 12", "4, 0.25, 4", "16, 0.125, 4", "1, 0.01, 1"})
    void psmContextsFollowTheJobsShareOfTheNode(int ranks, double share, String contexts) {
        assertThat(cluster.load(ranks, share).nodes("n1", QIB).variables(0))
                .containsEntry("PSM_SHAREDCONTEXTS_MAX", contexts)
                .containsEntry("OMPI_MCA_orte_precondition_transports", "0123456789abcdef-0011223344556677")
                .containsEntry("FI_PSM_UUID", "01234567-89ab-cdef-0011-223344556677");
    }

    @Test
    void aWholeNodesContextsAreLeftAloneAndAShareIsNotRoundedDown() {
        Adapter hfi = adapter("hfi1_0", Fabric.PSM2, ACTIVE);
        Adapter large = new Adapter("hfi1_0", "", "", hfi.ports(), hfi.file(), hfi.verbs(), 44, 44);

        assertThat(cluster.load(6, 1).nodes("n1", large).variables(0)).doesNotContainKey("PSM2_MAX_CONTEXTS_PER_JOB");
        assertThat(new Cluster().load(6, 30.0 / 44).nodes("n1", large).variables(0))
                .containsEntry("PSM2_MAX_CONTEXTS_PER_JOB", "30")
                .doesNotContainKey("PSM2_MULTI_EP");
    }

    @Test
    void ranksThatOutnumberThePsm2ContextsShareThemUnlessTheUserForbidsIt() {
        cluster.load(17, 1).nodes("n[1-2]", adapter("hfi1_0", Fabric.PSM2, ACTIVE));
        assertThat(cluster.variables(0)).containsEntry("PSM2_MULTI_EP", "0");

        assertThat(cluster.user("PSM2_MULTI_EP=1").plan().warnings().getFirst())
                .contains("17 ranks need 17 hardware contexts, and 16 of 16 are free");
    }

    @Test
    void aDeviceThatIsNotKnownIsLeftToTheLibrary() {
        cluster.otherDevice("usnic_0").nodes("n1", IB).nodes("n2");

        assertThat(cluster.plan().summary()).contains("left to the library", "usnic_0");
        assertThat(cluster.plan().warnings().getFirst()).startsWith("InfiniBand cannot be used:\n  n2: no fabric");
        assertThat(cluster.variables(0)).doesNotContainKeys("OMPI_MCA_pml", "OMPI_MCA_btl", "FI_PROVIDER");
    }

    @Test
    void anAdapterIsNotNamedByAPrefixOfAnother() {
        Adapter chosen = adapter("mlx5_1", Fabric.INFINIBAND, ACTIVE);
        cluster.nodes("n1", chosen, adapter("mlx5_10", Fabric.ROCE, ACTIVE))
                .nodes("n2", chosen, adapter("mlx5_2", Fabric.ROCE, ACTIVE));

        assertThat(cluster.variables(0))
                .containsEntry("FI_VERBS_IFACE", "ib0")
                .doesNotContainKey("FI_VERBS_DEVICE_NAME");
        assertThat(cluster.variables(1)).containsEntry("FI_VERBS_DEVICE_NAME", "mlx5_1");
        assertThat(cluster.user("FI_VERBS_DEVICE_NAME=mlx5").plan().warnings()).isEmpty();
    }

    @Test
    void parameterFilesRankWithTheirOwnersVariables() {
        cluster.nodes("n[1-2]", TWO_PORTS).site("{ports: {use: ib1}, env: {A: site, B: site}}");
        cluster.guess(MpiFamilies.UNKNOWN, 0)
                .installed("UCX_NET_DEVICES", "mlx4_0:1")
                .personal("A", "mine")
                .installed("B", "packaged");

        assertThat(cluster.variables(0)).containsEntry("B", "site").doesNotContainKeys("UCX_NET_DEVICES", "A");
    }

    @Test
    void trueScaleServesAsInfiniBandWhenPsmCannotWork() {
        FabricPlan crowded = cluster.load(65, 1).nodes("n[1-2]", QIB).plan();
        FabricPlan unsupported =
                new Cluster().nodes("n[1-2]", QIB).mpi(MpiFamilies.INTEL, 2021).plan();

        assertThat(crowded.warnings().getFirst()).contains("use InfiniBand", "65 ranks need 17 hardware contexts");
        assertThat(unsupported.warnings().getFirst()).contains("Intel MPI 2021 has no support for it");
    }

    @Test
    void aUsersValueIsKeptAndItsFaultNamed() {
        cluster.nodes("n1", IB).nodes("n2", adapter("mlx5_1", Fabric.INFINIBAND, ACTIVE));
        cluster.user("UCX_NET_DEVICES=mlx5_0:1", "FI_PROVIDER=psm2");

        assertThat(String.join("\n", cluster.plan().warnings()))
                .contains("FI_PROVIDER=psm2 is kept, but cannot work on every node:\n  n[1-2]: no Omni-Path")
                .contains("UCX_NET_DEVICES=mlx5_0:1 is kept", "n2: no such device, while mlx5_1:1 would work");
    }

    @Test
    void nothingIsSetThatWouldContradictTheUser() {
        cluster.nodes("n[1-2]", TWO_PORTS).site("ports: {use: ib1}").demand(Fabric.INFINIBAND);
        cluster.user("I_MPI_OFI_PROVIDER=verbs", "OMPI_MCA_btl_openib_if_exclude=x", "OMPI_MCA_btl=self,openib");

        assertThat(cluster.variables(0))
                .containsEntry("UCX_NET_DEVICES", "mlx4_0:2")
                .doesNotContainKeys("FI_PROVIDER", "OMPI_MCA_btl_openib_if_include", "OMPI_MCA_pml");
    }

    @Test
    void aUserWhoAsksForTcpGetsItWithoutAWarning() {
        cluster.nodes("n1", IB).nodes("n2").mpi(MpiFamilies.INTEL, 2021).user("FI_PROVIDER=tcp");

        assertThat(cluster.plan().fabric()).isEqualTo(Fabric.TCP);
        assertThat(cluster.plan().warnings()).isEmpty();
    }

    @Test
    void aRuleHoldsForTheWholeJobOnceOneOfItsHostsTakesPart() {
        String rule = "rules: [{hosts: n13, mpi: 'intel:-2018', env: {I_MPI_FABRICS: 'shm:dapl', X: y}}]";
        cluster.site(rule).mpi(MpiFamilies.INTEL, 4).nodes("n1", IB);
        assertThat(cluster.variables(0)).isEqualTo(Map.of("I_MPI_FABRICS", "shm:ofa"));

        cluster.nodes("n13", IB);
        assertThat(cluster.variables(0)).isEqualTo(Map.of("I_MPI_FABRICS", "shm:dapl", "X", "y"));
        assertThat(cluster.guess(MpiFamilies.UNKNOWN, 0).variables(0))
                .containsEntry("I_MPI_FABRICS", "shm:dapl")
                .doesNotContainKey("X");
        assertThat(cluster.mpi(MpiFamilies.INTEL, 2021).variables(0)).doesNotContainKey("I_MPI_FABRICS");
    }

    @Test
    void mvapich2GetsTheAddressOfThePortThatItUses() {
        cluster.nodes("n1", TWO_PORTS).site("ports: {avoid: '*:1'}").user("MV2_USE_RDMA_CM=1");

        assertThat(cluster.plan().nodes().getFirst().addresses().orElseThrow().text())
                .isEqualTo("10.1.0.1\n");
    }

    @Test
    @Timeout(10)
    void tenThousandNodesWithAFaultEachGiveAShortWarning() {
        for (int i = 0; i < 10_000; i++) {
            cluster.nodes("n" + i, adapter("mlx5_" + i, Fabric.INFINIBAND, DOWN));
        }
        assertThat(cluster.plan().warnings().getFirst()).endsWith("and 9992 more, which jlaunch --doctor lists");
    }

    @Test
    void aLibrarysMessageIsExplained() {
        assertThat(LibraryMessages.explain("n1.1234Driver initialization failure on /dev/ipath (err=23)\n"))
                .singleElement()
                .asString()
                .contains("locked-memory");
        assertThat(LibraryMessages.explain("Segmentation fault\n")).isEmpty();
    }

    private static <T> T any(Random random, T[] values) {
        return values[random.nextInt(values.length)];
    }

    @Property(seed = "45", tries = 2000)
    void allNodesAgreeOnTheFabricAndTheUserIsNeverOverridden(@ForAll long seed) {
        Random random = new Random(seed);
        Cluster job = new Cluster();
        Fabric common = any(random, Fabric.values());
        for (int node = 0; node < 3; node++) {
            Fabric fabric = random.nextInt(4) == 0 ? any(random, Fabric.values()) : common;
            Adapter adapter = adapter("mlx" + node, fabric, any(random, PortState.values()), ACTIVE);
            job.nodes("n" + node, fabric == Fabric.TCP ? new Adapter[0] : new Adapter[] {adapter});
        }
        MpiFamily family = any(random, MpiFamilies.KNOWN.toArray(MpiFamily[]::new));
        int major = any(random, new Integer[] {0, 4, 5, 2018, 2021});
        boolean linked = random.nextBoolean();
        List<String> names = List.copyOf((linked ? job.mpi(family, major) : job.guess(family, major))
                .variables(0)
                .keySet());
        assertThat(names).allSatisfy(name -> assertThat(MANUAL).contains("`" + name + "`"));
        String taken = names.isEmpty() ? "OTHER" : names.get(random.nextInt(names.size()));
        job.user(taken + "=mine");

        FabricPlan plan = job.plan();

        assertThat(plan.nodes()).allSatisfy(node -> assertThat(node.variables()).doesNotContainKey(taken));
        for (String selector : new String[] {"I_MPI_FABRICS", "FI_PROVIDER", "UCX_TLS", "OMPI_MCA_pml"}) {
            assertThat(plan.nodes().stream()
                            .map(node -> node.variables().get(selector))
                            .distinct())
                    .hasSize(1);
        }
        boolean installed =
                job.request().nodes().stream().anyMatch(node -> node.report().hasDevices());
        if (installed && plan.fabric() == Fabric.TCP) {
            assertThat(plan.warnings()).anyMatch(warning -> warning.contains("use TCP"));
        }
        if (!linked) {
            assertThat(job.variables(0)).doesNotContainKey("MPIR_CVAR_CH4_NETMOD");
        }
    }
}
