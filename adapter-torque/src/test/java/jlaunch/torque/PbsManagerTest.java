package jlaunch.torque;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jlaunch.api.Allocation;
import jlaunch.api.Environment;
import jlaunch.api.HostSlots;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PbsManagerTest {
    private final PbsManager manager = new PbsManager();

    @TempDir
    Path home;

    private Environment job;

    @BeforeEach
    void enterTheJob() throws IOException {
        job = Captures.jobScriptIn(home);
    }

    private Allocation detect(Environment environment) {
        return manager.detect(environment, "node2.cluster").orElseThrow();
    }

    @Test
    void aRealJobHasItsHostsInTheFilesOrder() {
        Allocation allocation = detect(job);
        assertThat(allocation.hosts()).containsExactly(new HostSlots("node2", 2), new HostSlots("node1", 2));
        assertThat(allocation.launcher()).isEqualTo("pbs");
        assertThat(allocation.localHost()).contains("node2");
        assertThat(allocation.gpus()).isEmpty();
    }

    @Test
    void aFilteredNodeFileNarrowsTheJobAndMayLeaveThisHostOut() throws IOException {
        Path filtered = Files.writeString(home.resolve("mine"), "node1\n");
        Allocation allocation = detect(job.with("PBS_NODEFILE", filtered.toString()));
        assertThat(allocation.hosts()).containsExactly(new HostSlots("node1", 1));
        assertThat(allocation.localHost()).isEmpty();
    }

    @Test
    void gpusComeFromTheGpuFile() throws IOException {
        Files.writeString(
                home.resolve("aux/0.node1gpu"), "node2-gpu1\nnode2-gpu1\nnode1-gpu3\nnode1-gpu0\nx-gpu-gpu2\n");
        assertThat(detect(job).gpus()).isEqualTo(Map.of("node2", List.of("1"), "node1", List.of("3", "0")));
    }

    @Test
    void aBadGpuFileIsNamedWithItsLine() throws IOException {
        Files.writeString(home.resolve("aux/0.node1gpu"), "node2-gpu1\nnode2\n");
        assertThatThrownBy(() -> detect(job)).hasMessageEndingWith("gpu:2: 'node2' is not of the form HOST-gpuNUMBER");
    }

    @Test
    void borrowedNamesWithoutAMomGoThroughSsh() {
        assertThat(detect(job.keep(Set.of("PBS_JOBID", "PBS_NODEFILE")::contains))
                        .launcher())
                .isEqualTo("ssh");
    }

    @Test
    void withoutAJobIdOrANodeFileThereIsNoAllocation() {
        assertThat(manager.detect(job.with("PBS_JOBID", ""), "node2")).isEmpty();
        assertThat(manager.detect(job.with("PBS_NODEFILE", ""), "node2")).isEmpty();
    }

    @Test
    void aMissingNodeFileIsAnErrorOnTheFirstNodeOnly() {
        Environment missing = job.with("PBS_NODEFILE", home + "/typo");
        assertThatThrownBy(() -> detect(missing)).hasMessageStartingWith("cannot read the node file " + home + "/typo");
        assertThat(manager.detect(missing.with("PBS_NODENUM", "1"), "node1")).isEmpty();
    }

    @Test
    void everyPbsVariableThatDiffersOnARealSisterNodeStaysOnItsNode() {
        Environment task = Environment.fromEntries(
                Captures.text("-sister-task.env").lines().toList());
        Set<String> differing = Maps.difference(
                        Captures.jobScript().asMap(),
                        task.keep(name -> name.startsWith("PBS_")).asMap())
                .entriesDiffering()
                .keySet();
        assertThat(manager.nodeVariables()).containsAll(differing).doesNotContain("PBS_JOBID", "PBS_NODEFILE");
        assertThat(differing).hasSize(4);
    }
}
