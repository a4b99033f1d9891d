package jlaunch.slurm;

import static jlaunch.slurm.Jobs.job;
import static jlaunch.slurm.Jobs.recorded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.ProxyRequest;
import jlaunch.api.StartCommand;
import org.junit.jupiter.api.Test;

class SrunLauncherTest {
    private static List<StartCommand> commands(Environment environment, String... hosts) {
        return new SrunLauncher()
                .commands(new ProxyRequest(
                        List.of(hosts), Map.of(), List.of("/proxy"), environment, Optional.empty(), List.of("-v")));
    }

    @Test
    void oneOverlappingStepStartsAProxyOnEachHostAskedFor() {
        assertThat(commands(recorded("N3-n16"), "node3", "node2"))
                .singleElement()
                .satisfies(command -> assertThat(command.arguments())
                        .startsWith("srun", "--nodes=2", "--ntasks=2", "--nodelist=node[2-3]")
                        .contains("--overlap", "--mpi=none", "--cpu-bind=none")
                        .endsWith("-v", "/proxy", "--node-from", "SLURMD_NODENAME"));
    }

    @Test
    void eachComponentOfAHeterogeneousJobGetsItsOwnStep() {
        List<StartCommand> commands = commands(recorded("het"), "node1", "node2", "node3");
        assertThat(commands)
                .extracting(StartCommand::hosts)
                .containsExactly(List.of("node1"), List.of("node2", "node3"));
        assertThat(commands.getLast().arguments()).contains("--het-group=1", "--nodes=2");
    }

    @Test
    void srunSeesNeitherInputVariablesNorThisNodesOwn() {
        Environment caller = job("SLURM_JOB_NODELIST=a SLURM_CONF=/c SLURM_CPUS_PER_TASK=4 SRUN_CPUS_PER_TASK=4"
                + " SLURM_EXPORT_ENV=NONE SLURM_NTASKS_HET_GROUP_1=3 HOSTNAME=a CUDA_VISIBLE_DEVICES=0 PATH=/bin");
        assertThat(commands(caller, "a").getFirst().environment().asMap())
                .containsOnlyKeys(
                        "SLURM_JOB_ID", "SLURM_CONF", "PATH", "SLURM_EXTERNAL_LAUNCHER", ProxyRequest.KILLED_AS_A_TREE);
    }

    @Test
    void outsideAJobSrunIsNotLeftToAllocateOne() {
        assertThatThrownBy(() -> commands(Environment.of(Map.of()), "a"))
                .hasMessageContaining("only inside a Slurm job");
    }

    @Test
    void aHostOutsideTheJobIsNamed() {
        assertThatThrownBy(() -> commands(recorded("N3-n16"), "node1", "node9")).hasMessageEndingWith("job: node9");
    }
}
