package jlaunch.core.mpi;

import static jlaunch.control.protocol.FabricReport.PortState.ACTIVE;
import static jlaunch.core.fabric.Cluster.adapter;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import jlaunch.api.Environment;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport.Adapter;
import jlaunch.core.fabric.Cluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MpichTest {
    private static final Adapter IB = adapter("mlx5_0", Fabric.INFINIBAND, ACTIVE);

    private final Cluster cluster = new Cluster().nodes("n[1-2]", IB);

    @Test
    void aUcxWithoutItsVerbsModuleGivesWayToLibfabricOrIsNamed() {
        assertThat(cluster.mpi(MpiFamilies.MPICH, 4, Layer.UCX, Layer.OFI, Layer.OFI_VERBS)
                        .variables(0))
                .containsEntry("MPIR_CVAR_CH4_NETMOD", "ofi");

        assertThat(cluster.mpi(MpiFamilies.MPICH, 4, Layer.UCX).plan().warnings())
                .singleElement()
                .asString()
                .endsWith("use TCP, which is slower: this build of MPICH 4 has no support for it");
        assertThat(cluster.variables(0)).doesNotContainKeys("UCX_TLS", "FI_PROVIDER");
    }

    @Test
    void onlyAnOldUcxOnAnotherMakersRoceSkipsItsCheckOfDatagrams() {
        String check = "UCX_UD_VERBS_ETH_DGID_CHECK";
        Cluster roce = new Cluster().nodes("n[1-2]", Cluster.softRoce());

        assertThat(roce.mpi(MpiFamilies.MPICH, 4, Layer.UCX, Layer.UCX_VERBS).variables(0))
                .containsEntry(check, "n");
        assertThat(roce.mpi(MpiFamilies.MPICH, 5, Layer.UCX, Layer.UCX_VERBS, Layer.UCX_ANY_ROCE)
                        .variables(0))
                .doesNotContainKey(check);
        assertThat(cluster.variables(0)).doesNotContainKey(check);
    }

    @Test
    void onAnotherMakersAdapterEverySendOfUcxIsSignalled() {
        String moderation = "UCX_RC_VERBS_TX_CQ_MODERATION";
        Cluster roce = new Cluster().nodes("n[1-2]", Cluster.softRoce());

        assertThat(roce.mpi(MpiFamilies.MVAPICH, 0, Layer.UCX, Layer.UCX_VERBS).variables(0))
                .containsEntry(moderation, "0");
        assertThat(roce.mpi(MpiFamilies.MPICH, 5, Layer.OFI, Layer.OFI_VERBS).variables(0))
                .doesNotContainKey(moderation);
        assertThat(roce.mpi(MpiFamilies.OPEN_MPI, 5, Layer.UCX, Layer.UCX_VERBS).variables(0))
                .doesNotContainKey(moderation);
        assertThat(cluster.mpi(MpiFamilies.MPICH, 5, Layer.UCX, Layer.UCX_VERBS).variables(0))
                .doesNotContainKey(moderation);
    }

    /** UCX warns on stdout of a variable that no transport has read. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            all         | true
            self,rc,sm  | true
            ^tcp        | true
            self,ud,tcp | false
            ^rc,sm      | false
            """)
    void aTransportThatTheUserRulesOutIsNotTuned(String transports, boolean tuned) {
        Environment user = Environment.of(Map.of("UCX_TLS", transports));
        MpiLibrary mpi = MpiLibrary.unknown("a script");
        Variables variables = new Variables(user, mpi, Map.of());

        Ucx.spareSharedMemory(variables);
        Ucx.closeWithoutPeers(new Steering(mpi, Fabric.ROCE, false, false, Steering.Adapters.OTHER, ""), variables);

        assertThat(variables.added()).hasSize(tuned ? 2 : 0);
    }

    @Test
    void onlyTheVariablesOfTheLayerInUseChooseTheFabric() {
        cluster.mpi(MpiFamilies.MVAPICH, 4, Layer.UCX, Layer.UCX_VERBS, Layer.OFI, Layer.OFI_VERBS);

        assertThat(cluster.user("FI_PROVIDER=tcp").plan().fabric()).isEqualTo(Fabric.INFINIBAND);
        assertThat(cluster.user("FI_PROVIDER=tcp", "MPIR_CVAR_CH4_NETMOD=ofi")
                        .plan()
                        .fabric())
                .isEqualTo(Fabric.TCP);
        assertThat(cluster.user("UCX_NET_DEVICES=eth0").plan().fabric()).isEqualTo(Fabric.TCP);
        assertThat(cluster.user("UCX_NET_DEVICES=mlx5_0:1,eth0").plan().fabric())
                .isEqualTo(Fabric.INFINIBAND);
    }

    @Test
    void aVariableThatOverridesTheDemandIsWhatThePlanNames() {
        cluster.mpi(MpiFamilies.MPICH, 4, Layer.UCX, Layer.UCX_VERBS)
                .user("UCX_TLS=^ib")
                .demand(Fabric.INFINIBAND);

        assertThat(cluster.plan().summary()).isEqualTo("TCP follows from UCX_TLS=^ib");
        assertThat(cluster.plan().warnings()).containsExactly("UCX_TLS=^ib is kept, and overrides --fabric infiniband");
    }
}
