package jlaunch.core.mpi;

import static jlaunch.control.protocol.FabricReport.PortState.ACTIVE;
import static jlaunch.control.protocol.FabricReport.PortState.DOWN;
import static jlaunch.core.fabric.Cluster.adapter;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import jlaunch.control.protocol.Fabric;
import jlaunch.core.fabric.Cluster;
import org.junit.jupiter.api.Test;

class IntelMpiTest {
    private final Cluster cluster = new Cluster();

    @Test
    void aNewOneKeepsItsOwnChoiceOfProviderAmongThoseForTheFabric() {
        cluster.mpi(MpiFamilies.INTEL, 2021, Layer.OFI).nodes("n[1-2]", Cluster.softRoce());

        assertThat(cluster.variables(0)).containsOnlyKeys("FI_PSM3_UUID");
        assertThat(cluster.demand(Fabric.ROCE).variables(0)).containsEntry("FI_PROVIDER", "psm3,verbs");
    }

    @Test
    void anOldOneIsToldOfTheAdapterThatIsUp() {
        cluster.mpi(MpiFamilies.INTEL, 2017)
                .nodes("n1", adapter("mlx4_0", Fabric.INFINIBAND, DOWN), adapter("mlx4_1", Fabric.INFINIBAND, ACTIVE));

        assertThat(cluster.variables(0))
                .isEqualTo(Map.of("I_MPI_FABRICS", "shm:ofa", "I_MPI_OFA_ADAPTER_NAME", "mlx4_1"));
    }

    @Test
    void eachGenerationIsWarnedOfASpellingThatItCannotFollow() {
        cluster.nodes("n[1-2]", adapter("mlx4_0", Fabric.INFINIBAND, ACTIVE));

        assertThat(cluster.mpi(MpiFamilies.INTEL, 2021)
                        .user("I_MPI_FABRICS=shm:dapl")
                        .plan()
                        .warnings()
                        .getFirst())
                .contains("ignores it and takes shm:ofi");
        assertThat(cluster.mpi(MpiFamilies.INTEL, 2017)
                        .user("I_MPI_FABRICS=shm")
                        .plan()
                        .warnings()
                        .getFirst())
                .endsWith("shared memory cannot join 2 nodes");
    }
}
