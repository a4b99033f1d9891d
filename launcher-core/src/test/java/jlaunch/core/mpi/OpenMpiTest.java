package jlaunch.core.mpi;

import static jlaunch.control.protocol.FabricReport.PortState.ACTIVE;
import static jlaunch.control.protocol.FabricReport.PortState.DOWN;
import static jlaunch.core.fabric.Cluster.adapter;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport.Adapter;
import jlaunch.core.fabric.Cluster;
import org.junit.jupiter.api.Test;

class OpenMpiTest {
    private static final Adapter IB = adapter("mlx5_0", Fabric.INFINIBAND, ACTIVE);
    private static final Adapter ETHERNET = adapter("irdma0", Fabric.ROCE, ACTIVE);

    private final Cluster version5 = new Cluster()
            .mpi(MpiFamilies.OPEN_MPI, 5, Layer.UCX, Layer.UCX_VERBS, Layer.UCX_ANY_ROCE, Layer.OFI, Layer.OFI_VERBS);
    private final Cluster debian = new Cluster()
            .mpi(MpiFamilies.OPEN_MPI, 4, Layer.UCX, Layer.UCX_VERBS, Layer.OFI, Layer.OFI_VERBS, Layer.OPENIB)
            .installed("OMPI_MCA_pml", "^ucx")
            .installed("OMPI_MCA_mtl", "^ofi")
            .installed("OMPI_MCA_btl", "^uct,openib,ofi")
            .installed("OMPI_MCA_osc", "^ucx,pt2pt");

    private static Cluster withOpenib(Layer connectionManager) {
        return new Cluster().mpi(MpiFamilies.OPEN_MPI, 4, Layer.OPENIB, connectionManager);
    }

    @Test
    void theInstallationsExclusionIsKeptAndNamedUntilTheFabricIsAskedFor() {
        debian.nodes("n[1-2]", IB);

        assertThat(debian.plan().summary()).isEqualTo("TCP is the best fabric that every node can use with Open MPI 4");
        assertThat(debian.plan().warnings())
                .containsExactly("InfiniBand cannot be used, so all 2 nodes use TCP, which is slower: OMPI_MCA_pml=^ucx"
                        + " (from /etc/lib.conf) rules it out; --fabric infiniband overrides that");
        assertThat(debian.variables(0)).doesNotContainKeys("OMPI_MCA_pml", "OMPI_MCA_btl", "UCX_TLS");
        assertThat(debian.site("fabrics: [infiniband, tcp]").variables(0)).containsEntry("OMPI_MCA_pml", "ucx");
    }

    @Test
    void theUsersOwnExclusionDoesNotYield() {
        debian.nodes("n[1-2]", Cluster.softRoce())
                .personal("OMPI_MCA_pml", "^ucx")
                .demand(Fabric.ROCE);

        assertThatThrownBy(debian::plan)
                .hasMessage("--fabric roce cannot be used: OMPI_MCA_pml=^ucx (from /home/u/lib.conf) rules it out");
    }

    @Test
    void oneNodeHearsNothingOfAFabricThatTheLibraryPassesOver() {
        debian.nodes("n1", ETHERNET);

        assertThat(debian.plan().warnings()).isEmpty();
        assertThat(debian.variables(0)).containsOnlyKeys("FI_PSM3_UUID");
    }

    @Test
    void anEthernetCardIsNeverForcedOnIt() {
        assertThat(version5.nodes("n[1-2]", ETHERNET).variables(0)).containsOnlyKeys("FI_PSM3_UUID");
        assertThat(withOpenib(Layer.OPENIB_RDMACM).nodes("n[1-2]", ETHERNET).variables(0))
                .isEmpty();
    }

    @Test
    void softRoceIsTakenOnlyOnDemand() {
        version5.nodes("n[1-2]", Cluster.softRoce());

        assertThat(version5.plan().fabric()).isEqualTo(Fabric.TCP);
        assertThat(version5.plan().warnings().getFirst()).contains("takes UCX only on Mellanox adapters");
        assertThat(version5.demand(Fabric.ROCE).variables(0)).containsEntry("OMPI_MCA_pml", "ucx");
    }

    @Test
    void openibGetsOnlyWhatItsBuildHas() {
        assertThat(withOpenib(Layer.OPENIB_RDMACM)
                        .nodes("n[1-2]", ETHERNET)
                        .demand(Fabric.ROCE)
                        .variables(0))
                .containsEntry("OMPI_MCA_btl_openib_cpc_include", "rdmacm")
                .containsKey("OMPI_MCA_btl_openib_receive_queues");
        assertThatThrownBy(withOpenib(Layer.PSM).nodes("n[1-2]", ETHERNET).demand(Fabric.ROCE)::plan)
                .hasMessageEndingWith("this build of Open MPI 4 has no support for it");
        assertThat(withOpenib(Layer.PSM).nodes("n[1-2]", IB).variables(0))
                .isEqualTo(Map.of("OMPI_MCA_btl_openib_allow_ib", "1"));
    }

    @Test
    void onlyAComponentThatIsThereIsNamed() {
        Cluster omniPath = new Cluster()
                .nodes("n[1-2]", adapter("hfi1_0", Fabric.PSM2, ACTIVE))
                .demand(Fabric.PSM2);

        assertThat(omniPath.mpi(MpiFamilies.OPEN_MPI, 4, Layer.PSM2).variables(0))
                .containsEntry("OMPI_MCA_mtl", "psm2");
        assertThat(omniPath.mpi(MpiFamilies.OPEN_MPI, 4, Layer.OFI).variables(0))
                .containsEntry("OMPI_MCA_mtl", "ofi");
        assertThat(omniPath.mpi(MpiFamilies.OPEN_MPI, 4).variables(0))
                .containsEntry("OMPI_MCA_pml", "^ucx")
                .doesNotContainKey("OMPI_MCA_mtl");
    }

    @Test
    void aFallBackKeepsAChosenUcxAndRunsItOverTcp() {
        version5.nodes("n1", IB).nodes("n2", adapter("mlx5_0", Fabric.INFINIBAND, DOWN));

        assertThat(version5.installed("OMPI_MCA_pml", "ucx").variables(0))
                .containsEntry("OMPI_MCA_pml_ucx_tls", "any")
                .containsKey("UCX_TLS")
                .doesNotContainKey("OMPI_MCA_pml");
    }

    @Test
    void aFallBackAddsToTheInstallationsExclusions() {
        assertThat(debian.nodes("n1", IB).nodes("n2").variables(0))
                .containsEntry("OMPI_MCA_pml", "ob1")
                .containsEntry("OMPI_MCA_btl", "^usnic,uct,openib,ofi")
                .doesNotContainKey("OMPI_MCA_osc");
    }

    @Test
    void aChoiceOfTcpInAFileIsFollowedInSilence() {
        version5.nodes("n[1-2]", IB).personal("OMPI_MCA_pml", "ob1").personal("OMPI_MCA_btl", "tcp, self, sm");

        assertThat(version5.plan().summary()).startsWith("TCP follows from OMPI_MCA_btl=tcp, self, sm (from");
        assertThat(version5.plan().warnings()).isEmpty();
    }
}
