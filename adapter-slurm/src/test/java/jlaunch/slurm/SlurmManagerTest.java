package jlaunch.slurm;

import static jlaunch.slurm.Jobs.job;
import static jlaunch.slurm.Jobs.recorded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.stream.Collectors;
import jlaunch.api.Allocation;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmManagerTest {
    private static Allocation detect(Environment environment) {
        return new SlurmManager().detect(environment, "some.host").orElseThrow();
    }

    private static String slots(Environment environment) {
        return detect(environment).hosts().stream()
                .map(host -> host.host() + ":" + host.slots())
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource({
        "N3-n16, node1:8 node2:7 node3:1, 16, node1",
        "N3-n16-cyclic, node1:8 node2:7 node3:1, 16, node1",
        "N3-only, node1:1 node2:1 node3:1, 3, node1",
        "n20, node1:8 node2:8 node3:4, 20, node1",
        "N3-tpn4, node1:4 node2:4 node3:4, 12, node1",
        "N3-n10-tpn4, node1:4 node2:4 node3:4, 10, node1",
        "N3-n6-c2, node1:4 node2:1 node3:1, 6, node1",
        "n5-c3, node1:3 node2:2, 5, node1",
        "N2-n3-exclusive, node1:2 node2:1, 3, node1",
        "N2-n20-overcommit, node1:10 node2:10, 20, node1",
        "export-none, node1:3 node2:1, 4, node1",
        "het, node1:2 node2:5 node3:1, 8, node1",
        "salloc-N3-n16, node1:8 node2:7 node3:1, 16,",
        "salloc-N3-n6-c2, node1:4 node2:1 node3:1, 6,",
        "step-pmi2, node1:8 node2:7 node3:1, 16,",
        "step-proxy, node1:8 node2:7 node3:1, 16,"
    })
    void aRecordedJobGivesItsSlotsRanksAndLocalHost(String name, String slots, int ranks, String localHost) {
        assertThat(slots(recorded(name))).isEqualTo(slots);
        assertThat(detect(recorded(name)).ranks()).hasValue(ranks);
        assertThat(detect(recorded(name)).localHost().orElse(null)).isEqualTo(localHost);
    }

    @Test
    void withoutAJobIdSlurmDoesNotOwnTheLaunch() {
        assertThat(new SlurmManager().detect(Environment.of(Map.of("SLURM_CONF", "/etc/slurm.conf")), "a"))
                .isEmpty();
    }

    @Test
    void plainAndBracketedNamesKeepTheirOrderAndPadding() {
        assertThat(slots(job("SLURM_JOB_NODELIST=a,b[001,003],r[0-1]n08 SLURM_TASKS_PER_NODE=2(x3),1,3")))
                .isEqualTo("a:2 b001:2 b003:2 r0n08:1 r1n08:3");
    }

    @Test
    void aPrologHasOnlyCpuCounts() {
        assertThat(slots(job("SLURM_NODELIST=n[1-2] SLURM_JOB_CPUS_PER_NODE=4(x2)")))
                .isEqualTo("n1:4 n2:4");
    }

    @Test
    void aStepInABatchJobSeesTheWholeJobAndHoldsNoNode() {
        Environment step = recorded("N3-n6-c2")
                .with(job("SLURM_STEP_ID=0 SLURM_NTASKS=1 SLURM_TASKS_PER_NODE=1 SLURM_STEP_TASKS_PER_NODE=1")
                        .asMap());
        assertThat(slots(step)).isEqualTo("node1:4 node2:1 node3:1");
        assertThat(detect(step).ranks()).hasValue(6);
        assertThat(detect(step).localHost()).isEmpty();
    }

    @Test
    void sallocsInteractiveStepKeepsTheTaskCountOfTheJob() {
        assertThat(slots(job("SLURM_JOB_NODELIST=n SLURM_JOB_CPUS_PER_NODE=64 SLURM_STEP_ID=4294967290"
                        + " SLURM_TASKS_PER_NODE=1 SLURM_STEP_TASKS_PER_NODE=1")))
                .isEqualTo("n:1");
    }

    @Test
    void theOlderSpellingOfComponentsIsRead() {
        assertThat(slots(job("SLURM_JOB_NODELIST_PACK_GROUP_0=a SLURM_TASKS_PER_NODE_PACK_GROUP_0=4"
                        + " SLURM_JOB_NODELIST_PACK_GROUP_1=b[1-2] SLURM_TASKS_PER_NODE_PACK_GROUP_1=2(x2)")))
                .isEqualTo("a:4 b1:2 b2:2");
    }

    @Test
    void componentsInheritedFromTheSubmittingJobAreIgnored() {
        assertThat(slots(recorded("het").with(recorded("n5-c3").asMap()))).isEqualTo("node1:3 node2:2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SLURM_NTASKS=4 | SLURM_JOB_NODELIST is not",
                "SLURM_JOB_NODELIST=n[1-2 | SLURM_JOB_NODELIST: cannot read the host list 'n[1-2'",
                "SLURM_JOB_NODELIST=n[1-2] | neither SLURM_TASKS_PER_NODE nor",
                "SLURM_JOB_NODELIST=n[1-2] SLURM_TASKS_PER_NODE=2(x3) | counts for 3 nodes, but the node list has 2",
                "SLURM_JOB_NODELIST=n SLURM_TASKS_PER_NODE=1 SLURM_NTASKS=x | SLURM_NTASKS: its value must be"
            })
    void anUnreadableJobIsRefusedByItsVariable(String variables, String message) {
        assertThatThrownBy(() -> detect(job(variables)))
                .isInstanceOf(LaunchException.class)
                .hasMessageContaining(message);
    }
}
