package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Holds the emulated machines to their word without jlaunch, so that a failure elsewhere is jlaunch's. */
@Tag(EmulatedCluster.TAG)
class EmulatedClusterIT {
    @Test
    void aJobIsConfinedAndHasAVerbsDeviceOnBothNodes() {
        Result result = EmulatedCluster.sbatch("-N2 --ntasks-per-node=1 -c2").run("""
                srun sh -c 'echo $USER $(hostname) $(nproc) $(ls /sys/class/infiniband) $(ulimit -l)' | sort
                echo err >&2
                exit 3
                """);
        assertThat(result)
                .isEqualTo(new Result(3, "alice node1 2 rxe0 unlimited\nalice node2 2 rxe0 unlimited\n", "err\n"));
    }

    @Test
    void aChangeToANodeIsUndone() {
        String look = "ssh node2 stat -c %a /dev/infiniband/uverbs0";
        try (var _ = EmulatedCluster.change(
                "node2", "chmod 600 /dev/infiniband/uverbs0", "chmod 666 /dev/infiniband/uverbs0")) {
            assertThat(EmulatedCluster.shell().run(look).succeededQuietly().lines())
                    .containsExactly("600");
        }
        assertThat(EmulatedCluster.shell().run(look).succeededQuietly().lines()).containsExactly("666");
    }
}
