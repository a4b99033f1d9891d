package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SgeIT extends SchedulerContract {
    /** Prints, for each node, its name, its ranks, and what started them there. */
    private static final String SURVEY = "jlaunch sh -c '[ $MPI_LOCALRANKID != 0 ] ||"
            + " echo $(hostname):$MPI_LOCALNRANKS:${QRSH_PORT:+qrsh}${SSH_CLIENT:+ssh}' | sort";

    @Override
    protected Shell site() {
        return Site.SGE;
    }

    @Override
    protected String startCommand() {
        return "qrsh -inherit";
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-masterq all.q@node1 -pe fill 12                 | node1:8: node2:4:qrsh",
                "-masterq all.q@node3 -pe first 3                 | node1:1:qrsh node2:1:qrsh node3:1:",
                "-masterq all.q@node1 -pe loose 6                 | node1:2: node2:2:ssh node3:2:ssh",
                "-masterq all.q@node1 -pe queues 30               | node1:10: node2:10:qrsh node3:10:qrsh",
                "-masterq all.q@node1 -pe mpi 3 -t 4-4            | node1:1: node2:1:qrsh node3:1:qrsh",
                "-masterq all.q@node1 -pe mpi 3 -l h_vmem=512M    | node1:1: node2:1:qrsh node3:1:qrsh",
                "-q all.q@node2                                   | node2:1:"
            })
    void everyGrantedSlotIsUsedInTheWayThatTheJobAllows(String request, String expected) {
        // A job that is still ending would hold slots, and shift this one's.
        Site.headNode().run("while qstat | grep -q .; do sleep .05; done").succeeded();
        assertThat(String.join(
                        " ", Site.qsub(request).run(SURVEY).succeededQuietly().lines()))
                .isEqualTo(expected);
    }

    @Test
    void launchesFollowEachOtherOnHostsWithOneSlot() {
        Result result = Site.qsub("-pe first 3").run("for i in 1 2 3 4 5; do jlaunch hostname || exit; done");
        assertThat(result.succeededQuietly().lines()).hasSize(15);
    }

    @Test
    void tooLittleAddressSpaceIsExplained() {
        Result result = Site.qsub("-l h_vmem=100M").run("jlaunch true; status=$?; ls; exit $status");
        assertThat(result.status()).as("%s", result).isEqualTo(125);
        assertThat(result.stderr()).startsWith("jlaunch: ").contains("h_vmem");
        assertThat(result.stdout()).isEmpty();
    }

    @Test
    void theJobOutlivesAKilledProxy() {
        // Grid Engine takes a few seconds to end a job whose task has failed.
        Result result = site().run("""
                jlaunch -hosts node2 -n 1 sh -c 'kill -KILL $PPID'
                echo status $?
                sleep 6
                jlaunch -hosts node2 -n 1 hostname
                """);
        assertThat(result.succeeded().lines()).containsExactly("status 125", "node2");
    }

    @Test
    void theCallersEnvironmentIsNotWrittenToTheSpool() {
        Result result = site().run("""
                export PRIVATE=word
                jlaunch -hosts node2 -n 1 sh -c 'echo $PRIVATE; grep -c PRIVATE= $SGE_JOB_SPOOL_DIR/environment; true'
                """);
        assertThat(result.succeededQuietly().lines()).containsExactly("word", "0");
    }
}
