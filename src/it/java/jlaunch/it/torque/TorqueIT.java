package jlaunch.it.torque;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import jlaunch.it.Hello;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Result;
import jlaunch.it.Shell;
import jlaunch.it.Site;
import org.junit.jupiter.api.Test;

/** What is peculiar to Torque, against the stand-in. As in the captured job, the first node is not node1. */
class TorqueIT {
    private static final String WHERE = " sh -c 'echo $PMI_RANK $(hostname) $PBS_NODENUM $PBS_VNODENUM'";

    private final Shell job = StandInTorque.qsub(List.of("node2", "node1", "node3"), 2);

    @Test
    void theStandInsJobScriptHasTheVariablesOfARealOne() throws IOException {
        assertThat(job.run("compgen -e PBS_").lines())
                .containsExactlyInAnyOrderElementsOf(StandInMomIT.capture("-job.env")
                        .lines()
                        .filter(line -> line.startsWith("PBS_"))
                        .map(line -> line.substring(0, line.indexOf('=')))
                        .toList());
    }

    @Test
    void ranksFollowTheNodeFileAndKeepTheirNodesIdentity() {
        assertThat(job.run("jlaunch" + WHERE).succeededQuietly().lines())
                .containsExactlyInAnyOrder(
                        "0 node2 0 0", "1 node2 0 0", "2 node1 1 2", "3 node1 1 2", "4 node3 2 4", "5 node3 2 4");
    }

    @Test
    void aFilteredNodeFileReachesTheHostsThatItNames() {
        Result result = job.run("""
                grep -v node2 $PBS_NODEFILE | sort -ru >mine
                PBS_NODEFILE=mine jlaunch""" + WHERE);
        assertThat(result.succeededQuietly().lines()).containsExactlyInAnyOrder("0 node3 2 4", "1 node1 1 2");
    }

    @Test
    void theNodeFileServesAsAHostFileAsInOldJobScripts() {
        Result result = job.run("jlaunch -f $PBS_NODEFILE -n $PBS_NP " + MpiLibrary.MPICH_4.hello());
        assertThat(result.succeededQuietly().lines())
                .containsExactlyInAnyOrderElementsOf(Hello.lines(List.of("node2", "node1", "node3"), 2, 2, 2));
    }

    @Test
    void aHostOutsideTheJobIsRefusedAndNothingStarts() {
        Result result = StandInTorque.qsub(List.of("node1", "node2"), 1)
                .run("printf 'node%s\\n' 1 2 3 >mine; PBS_NODEFILE=mine jlaunch echo started");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.stdout()).isEmpty();
        assertThat(result.stderr()).contains("node3 is not one of this job's hosts, which are node[1-2]");
    }

    @Test
    void aWrongCookieFailsTheLaunchWithoutBeingShown() {
        Result result = job.run("PBS_JOBCOOKIE=0123456789ABCDEF0123456789ABCDEF jlaunch echo started");
        assertThat(result.status()).isEqualTo(125);
        assertThat(result.stdout()).isEmpty();
        assertThat(result.stderr()).contains("Torque's MOM", "PBS_JOBCOOKIE").doesNotContain("0123456789ABCDEF");
    }

    @Test
    void aProxyThatTheMomCannotRunIsNamedWithItsNode() {
        Result result = job.run("""
                tree=$(mktemp -d /tmp/tree.XXXXXX); trap 'rm -rf $tree' EXIT
                cp -r "$(dirname "$(command -v jlaunch)")"/../. $tree
                $tree/bin/jlaunch -hosts node2,node3 echo started
                """);
        assertThat(result.status()).isEqualTo(125);
        assertThat(result.stdout()).isEmpty();
        assertThat(result.stderr()).contains("node3", "could not be run", "PBS: /tmp/tree.");
    }

    @Test
    void aRankOnASisterNodeCanLaunchOnItsOwnNode() {
        Result result = job.run("PBS_NODEFILE=$(mktemp); echo node3 >$PBS_NODEFILE; jlaunch jlaunch -n 2 hostname");
        assertThat(result.succeededQuietly().lines()).containsExactly("node3", "node3");
    }

    @Test
    void aSlurmJobWithPbsNamesIsStillSlurms() {
        Result result = Site.SLURM.run("""
                echo node1 >nodes
                PBS_JOBID=$SLURM_JOB_ID PBS_NODEFILE=$PWD/nodes jlaunch -ppn 1 -n 3 hostname
                """);
        assertThat(result.succeededQuietly().lines()).containsExactlyInAnyOrder("node1", "node2", "node3");
    }
}
