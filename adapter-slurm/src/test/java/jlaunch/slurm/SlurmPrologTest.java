package jlaunch.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import jlaunch.api.Environment;
import jlaunch.api.PrologContext;
import org.junit.jupiter.api.Test;

class SlurmPrologTest {
    @Test
    void aTaskKnowsItsStepItsNodeAndItsPlaceThere() {
        assertThat(SlurmProlog.read(Jobs.recorded("step-pmi2")))
                .contains(PrologContext.of("mini/21/0")
                        .withNodeName("node1")
                        .withBeforeTask(true)
                        .withLocalRank(0, 8));
    }

    @Test
    void aHealthCheckHasANodeButNoJobAndNoTask() {
        assertThat(SlurmProlog.read(Environment.of(Map.of("SLURMD_NODENAME", "n7"))))
                .contains(PrologContext.of("//").withNodeName("n7"));
    }

    @Test
    void anotherSchedulersHookIsNotClaimed() {
        assertThat(SlurmProlog.read(Environment.of(Map.of("JOB_ID", "2")))).isEmpty();
    }
}
