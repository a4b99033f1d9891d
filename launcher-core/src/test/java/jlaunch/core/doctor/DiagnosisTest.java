package jlaunch.core.doctor;

import static jlaunch.control.protocol.FabricReport.PortState.ACTIVE;
import static jlaunch.control.protocol.FabricReport.PortState.DOWN;
import static jlaunch.core.fabric.Cluster.adapter;
import static jlaunch.core.fabric.Cluster.failing;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport;
import jlaunch.control.protocol.FabricReport.Adapter;
import jlaunch.core.fabric.Cluster;
import jlaunch.core.fabric.Problem;
import jlaunch.platform.linux.Errno;
import org.junit.jupiter.api.Test;

class DiagnosisTest {
    private static final Adapter IB = adapter("mlx5_0", Fabric.INFINIBAND, ACTIVE);

    private static Diagnosis of(Cluster cluster) {
        return Diagnosis.of(cluster.request(), Map.of(), List.of());
    }

    @Test
    void likeNodesShareARowAndAProblem() {
        Cluster cluster = new Cluster().nodes("n[01-12]", IB).memlock(65536).nodes("n[13-16]", IB);

        assertThat(DoctorTable.render(of(cluster))).isEqualTo("""
                HOSTS     MEMLOCK    PORT      FABRIC      STATE   RATE                IP   MODEL  FIRMWARE  DEVICE FILE
                n[01-12]  unlimited  mlx5_0:1  infiniband  active  40 Gb/sec (4X QDR)  ib0  M1     1.0       opens
                n[13-16]  64 KiB     mlx5_0:1  infiniband  active  40 Gb/sec (4X QDR)  ib0  M1     1.0       opens

                Fabric: TCP is the best fabric that every node can use.

                Problem: InfiniBand cannot be used:
                  n[13-16]: the hard limit on locked memory is 64 KiB
                    fix: raise it
                """);
    }

    @Test
    void aSparePortIsNoProblemAndTwoLiveOnesAreANoteUntilTheSiteChooses() {
        Cluster cluster = new Cluster().nodes("n1", adapter("mlx4_0", Fabric.INFINIBAND, ACTIVE, ACTIVE, DOWN));

        assertThat(of(cluster).isHealthy()).isTrue();
        assertThat(of(cluster).notes()).map(Problem::heading).containsExactly("Several ports would carry MPI");
        assertThat(of(cluster.site("ports: {avoid: ib1}")).notes()).isEmpty();
    }

    @Test
    void aDeviceThatOnlyALoginCanOpenIsNamed() {
        FabricReport login =
                new Cluster().nodes("n1", IB).request().nodes().getFirst().report();
        Cluster job = new Cluster().nodes("n1", failing(IB, Errno.EACCES));

        assertThat(Diagnosis.of(job.request(), Map.of("n1", login), List.of())
                        .problems()
                        .getLast()
                        .text())
                .contains("n1: /dev/mlx5_0 opens over ssh, but not in the job");
    }

    @Test
    void aNodeWhoseAdapterHasVanishedFailsOnlyWhereTheSiteFileCountsOnIt() {
        Cluster cluster = new Cluster().nodes("n1,login");

        assertThat(Checks.ofRequirements(cluster.site("rules: [{hosts: n1, require: infiniband}]")
                        .request()))
                .singleElement()
                .satisfies(problem -> assertThat(problem.text())
                        .startsWith("The site file requires InfiniBand:\n  n1: no fabric device"));
        assertThat(Checks.ofExpectations(cluster.site("{fabrics: [infiniband], ports: {use: ib0}}")
                        .request()))
                .singleElement()
                .satisfies(problem -> assertThat(problem.text()).contains("it has none of InfiniBand, ib0"));
        assertThat(Checks.ofRequirements(cluster.request())).isEmpty();
        assertThat(Checks.ofExpectations(
                        cluster.site("fabrics: [infiniband, tcp]").request()))
                .isEmpty();
        assertThat(Checks.ofRequirements(
                        new Cluster().nodes("n1", IB).site("require: ib").request()))
                .isEmpty();
    }
}
