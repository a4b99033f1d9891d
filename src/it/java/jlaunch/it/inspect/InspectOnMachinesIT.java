package jlaunch.it.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import jlaunch.it.EmulatedCluster;
import jlaunch.it.Result;
import jlaunch.it.Stage;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What needs a kernel's own rules: Slurm's memory cgroups, and Yama's limit on {@code ptrace}. */
@Tag(EmulatedCluster.TAG)
class InspectOnMachinesIT {
    private static final String HOLD = "hold=" + Stage.compile("inspect/hold.c") + "\n";

    @Test
    void anOutOfMemoryKillIsToldFromAnyOther() {
        Result result =
                EmulatedCluster.sbatch("-N2 --ntasks-per-node=1 --mem=300M").run(HOLD + """
                jlaunch -n 1 $hold 0 : -n 1 sh -c "$hold 600; exit" >/dev/null; echo $?
                jlaunch -n 1 $hold 600; echo $?
                jlaunch -n 1 sh -c 'kill -KILL $$'; echo $?
                """);

        assertThat(result.lines()).as("%s", result).containsExactly("137", "137", "137");
        String killed = " ran out of memory and was killed by the kernel: its peak was [12]\\d\\d MiB, "
                + "and the job's limit on that node is 300 MiB";
        assertThat(result.stderr().lines().filter(line -> line.startsWith("jlaunch: ")))
                .satisfiesExactly(
                        remote -> assertThat(remote).matches("jlaunch: rank 1 on node2" + killed),
                        local -> assertThat(local).matches("jlaunch: rank 0 on node1" + killed),
                        other -> assertThat(other).isEqualTo("jlaunch: rank 0 on node1 was killed by SIGKILL"));
    }

    @Test
    void stacksAreTakenWhereAToolMayNotAttachByItself() {
        String scope = "/proc/sys/kernel/yama/ptrace_scope";
        try (var _ = EmulatedCluster.change("node1", "echo 1 >" + scope, "echo 0 >" + scope)) {
            Result result = EmulatedCluster.shell().run(HOLD + """
                    jlaunch sh -c "$hold 0 & echo \\$! >pid; wait" >out &
                    until [ -s out ]; do sleep .2; done
                    eu-stack -p "$(<pid)"
                    jlaunch --inspect
                    kill "$(<pid)"; wait
                    """);

            assertThat(result.stderr()).contains("Operation not permitted");
            assertThat(result.stdout()).contains("sleep <- wait_here <- main\n");
        }
    }
}
