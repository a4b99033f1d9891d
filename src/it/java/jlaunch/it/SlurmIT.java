package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmIT extends SchedulerContract {
    /** Prints, for each node, its name, its ranks, and the CPUs that Slurm gave them, and the first one's GPUs. */
    private static final String SURVEY = "jlaunch sh -c '[ $MPI_LOCALRANKID != 0 ] ||"
            + " echo $(hostname):$MPI_LOCALNRANKS:$SLURM_CPUS_ON_NODE:$CUDA_VISIBLE_DEVICES' | sort";

    @Override
    protected Shell site() {
        return Site.SLURM;
    }

    @Override
    protected String startCommand() {
        return "srun";
    }

    private static String survey(Shell shell) {
        return String.join(" ", shell.run(SURVEY).succeededQuietly().lines());
    }

    /** Runs scripts as the command of salloc or srun, started by hand. */
    private static Shell under(String command) {
        return (script, limit) -> Site.headNode().run(command + " bash " + Stage.save(script), limit);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-N3 -n16                                    | node1:8:8: node2:7:7: node3:1:1:",
                "-N3                                         | node1:1:1: node2:1:1: node3:1:1:",
                "-N3 -n10 --ntasks-per-node=4                | node1:4:4: node2:3:4: node3:3:4:",
                "-N3 -n6 -c2 --mem-per-cpu=100               | node1:4:8: node2:1:2: node3:1:2:",
                "-N2 -n20 --overcommit                       | node1:10:1: node2:10:1:",
                "-N2 -n3 --exclusive --gres=gpu:2            | node1:2:8:0,1 node2:1:8:0,1",
                "-N2 --ntasks-per-node=2 --gpus-per-task=1   | node1:2:2:0 node2:2:2:0",
                "-N3 --ntasks-per-node=1 --gpus=6            | node1:1:1:0,1 node2:1:1:0,1 node3:1:1:0,1",
                "-N2 --ntasks-per-node=2 --export=NONE       | node1:2:2: node2:2:2:",
                "-N1 -n2 -c2 : -N2 -n6 --gres=gpu:1          | node1:2:4: node2:5:5:0 node3:1:1:0"
            })
    void eachNodesRanksHaveAllThatABatchJobWasGrantedThere(String request, String expected) {
        assertThat(survey(Site.sbatch(request))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "salloc -Q -N3 -n16                          | node1:8:8: node2:7:7: node3:1:1:",
                "salloc -Q -w node2,node3 -n4 -c4            | node2:2:8: node3:2:8:",
                "salloc -Q -N1 -n2 : -N2 -n6                 | node1:2:2: node2:5:5: node3:1:1:",
                "salloc -Q -N3 -n16 srun -N1 -n1 -w node2    | node1:8:8: node2:7:7: node3:1:1:",
                "salloc -Q -N2 -n2 -c4 --gres=gpu:2 srun -N1 -n1 -c4 --gres=gpu:1 | node1:1:4:0,1 node2:1:4:0,1"
            })
    void underSallocAndInsideAStepTheWholeJobIsUsed(String command, String expected) {
        assertThat(survey(under(command))).isEqualTo(expected);
    }

    @Test
    void aHeterogeneousJobIsOneMpiWorld() {
        assertThat(under("salloc -Q -N1 -n2 : -N2 --ntasks-per-node=1")
                        .run("jlaunch " + MpiLibrary.MPICH_4.hello())
                        .succeededQuietly()
                        .lines())
                .containsExactlyInAnyOrderElementsOf(Hello.onNodes(2, 1, 1));
    }

    @Test
    void inputVariablesMeantForTheUsersOwnSrunReachTheRanksButDoNotShapeTheStep() {
        Shell job = site().after("""
                export SRUN_CPUS_PER_TASK=4 SLURM_EXACT=1 SLURM_MPI_TYPE=absent SLURM_CPU_BIND=cores SLURM_LABELIO=1
                export SLURM_STDINMODE=none SLURM_EXPORT_ENV=NONE SLURM_MEM_PER_NODE=9999 SLURM_HOSTFILE=/absent
                export SLURM_DISTRIBUTION=arbitrary SLURM_GRES=gpu:9 SLURM_HINT=nomultithread
                """);
        Result result = job.run("jlaunch -ppn 1 -n 3 sh -c 'echo $SLURM_CPUS_ON_NODE $SLURM_NTASKS $SLURM_HINT'");
        assertThat(result.succeededQuietly().stdout()).isEqualTo("6 3 nomultithread\n".repeat(3));
    }

    @Test
    void theUsersOwnStepAndASecondLaunchRunBesideTheProxies() {
        Result result = site().run("""
                jlaunch -ppn 1 -n 3 sh -c 'touch up.$PMI_RANK; until [ -e done ]; do sleep .05; done' &
                until [ -e up.1 -a -e up.2 ]; do sleep .05; done
                squeue -hs -j $SLURM_JOB_ID -o '%j %N' | grep jlaunch
                srun hostname | wc -l
                jlaunch hostname | wc -l
                touch done; wait $!
                """);
        assertThat(result.succeededQuietly().lines()).isEqualTo(List.of("jlaunch node[1-3]", "18", "18"));
    }

    @Test
    void srunsRefusalIsShown() {
        Result result = site().run("SLURM_JOB_ID=999999 jlaunch true");
        assertThat(result.status()).as("%s", result).isEqualTo(125);
        assertThat(result.stderr()).contains("srun", "999999");
    }
}
