package jlaunch.it.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import jlaunch.it.EmulatedCluster;
import jlaunch.it.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The doctor and the prolog use a real verbs device. */
@Tag(EmulatedCluster.TAG)
class VerbsTrialIT {
    @Test
    void theDoctorReportsTheVerbsCallThatFailsOnOneNode() {
        String limits = "/etc/security/limits.d/zz-low.conf";
        try (var _ = EmulatedCluster.change("node2", "echo 'alice - memlock 64' >" + limits, "rm " + limits)) {
            Result result = EmulatedCluster.shell().run("jlaunch --doctor -hosts node1,node2");

            assertThat(result.status()).as("%s", result).isEqualTo(1);
            assertThat(result.stdout())
                    .contains(
                            "fails when it is used:\n  node2: rxe0: ibv_reg_mr of 256 KiB failed: Cannot allocate memory")
                    .doesNotContain("node1: rxe0", "cannot reach");
        }
    }

    @Test
    void aRequiredFabricThatHasVanishedFailsTheCheck() {
        String check =
                "echo 'require: roce' >site.yaml; JLAUNCH_CONFIG=site.yaml jlaunch --prolog=check --strict --timeout 200";
        String back = "rdma link add rxe0 type rxe netdev eth0; chmod 666 /dev/infiniband/*";

        try (var _ = EmulatedCluster.change("node1", "rdma link delete rxe0", back)) {
            Result result = EmulatedCluster.shell().run(check);

            assertThat(result.status()).as("%s", result).isEqualTo(3);
            assertThat(result.stderr()).contains("The site file requires RoCE", "node1: no fabric device");
        }
    }

    @Test
    void thePrologFailsForAProviderThatIsMissingThoughTheDeviceFileOpens() {
        String check = "jlaunch --prolog=check --strict --timeout 200";
        String driver = "/etc/libibverbs.d/rxe.driver";
        EmulatedCluster.shell()
                .run("echo 'require: roce' >site.yaml; JLAUNCH_CONFIG=site.yaml " + check)
                .succeededQuietly();
        try (var _ = EmulatedCluster.change("node1", "mv " + driver + " /root", "mv /root/rxe.driver " + driver)) {
            Result result = EmulatedCluster.shell().run(check);

            assertThat(result.status()).as("%s", result).isEqualTo(3);
            assertThat(result.stderr()).contains("node1: rxe0: libibverbs has no provider for it");
        }
    }
}
