package jlaunch.core.mpi;

import static jlaunch.control.protocol.FabricReport.PortState.ACTIVE;
import static jlaunch.control.protocol.FabricReport.PortState.DOWN;
import static jlaunch.core.fabric.Cluster.adapter;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import jlaunch.control.protocol.Fabric;
import jlaunch.core.fabric.Cluster;
import org.junit.jupiter.api.Test;

class Mvapich2Test {
    private final Cluster cluster = new Cluster().mpi(MpiFamilies.MVAPICH2, 2);

    @Test
    void itIsToldOfTheLivePortUnlessItsFileNamesAnAdapter() {
        cluster.nodes("n1", adapter("mthca0", Fabric.INFINIBAND, DOWN, ACTIVE));

        assertThat(cluster.variables(0)).isEqualTo(Map.of("MV2_IBA_HCA", "mthca0", "MV2_DEFAULT_PORT", "2"));
        assertThat(cluster.personal("MV2_IBA_HCA", "mthca0").variables(0)).isEmpty();
    }

    @Test
    void aPortThatIsDownMattersEvenOnOneNode() {
        assertThat(cluster.nodes("n1", adapter("mthca0", Fabric.INFINIBAND, DOWN))
                        .plan()
                        .warnings())
                .hasSize(2)
                .anyMatch(warning -> warning.contains("port mthca0:1 is down"))
                .anyMatch(warning -> warning.startsWith("MVAPICH2 can use TCP only if"));
    }
}
