package jlaunch.sge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import jlaunch.api.Allocation;
import jlaunch.api.Environment;
import jlaunch.api.HostSlots;
import jlaunch.api.PrologContext;
import jlaunch.api.ProxyRequest;
import jlaunch.api.StartCommand;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SgeManagerTest {
    private static final String JOBS = "src/test/resources/jobs/";

    @TempDir
    Path directory;

    /** As recorded from Grid Engine 8.1.9. */
    private static Environment recorded(String name) throws IOException {
        return Environment.fromEntries(Files.readAllLines(Path.of(JOBS + name + ".env")));
    }

    private Environment withHostFile(String text) throws IOException {
        return Environment.of(Map.of(
                "PE_HOSTFILE",
                Files.writeString(directory.resolve("pe_hostfile"), text).toString()));
    }

    private Allocation detect(Environment environment, String hostName) {
        return new SgeManager(directory.toString())
                .detect(environment, hostName)
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({
        "mpi-16, node1, node1:6 node2:5 node3:5, sge",
        "fill-12, node1, node1:8 node2:4, sge",
        "first-6, node3, node3:2 node1:2 node2:2, sge",
        "loose-6, node3, node3:2 node1:2 node2:2, ssh"
    })
    void aRecordedJobGivesItsSlotsAndLauncher(String name, String here, String slots, String launcher)
            throws IOException {
        Allocation allocation = detect(recorded(name).with("PE_HOSTFILE", JOBS + name + ".pe_hostfile"), here);
        assertThat(allocation.hosts().stream()
                        .map(host -> host.host() + ":" + host.slots())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(slots);
        assertThat(allocation.launcher()).isEqualTo(launcher);
        assertThat(allocation.localHost()).contains(here);
    }

    @Test
    void aTaskOrASerialJobHasThisHostAlone() throws IOException {
        Allocation allocation = detect(recorded("task"), "node2");
        assertThat(allocation.hosts()).containsExactly(new HostSlots("node2", 5));
        assertThat(allocation.localHost()).contains("node2");
    }

    @Test
    void anotherProgramsJobIdOrALoginShellsSgeRootIsNoJob() {
        assertThat(new SgeManager().detect(Environment.of(Map.of("JOB_ID", "3", "SGE_ROOT", "/sge")), "a"))
                .isEmpty();
    }

    @Test
    void theLocalHostIsFoundUnderItsLongNameOrAsTheFirstOfGridEnginesOwnFile() throws IOException {
        Environment job = withHostFile("a-ib 1 q@a\nB.example.org 1 q@b\n");
        assertThat(detect(job, "b").localHost()).contains("B.example.org");
        assertThat(detect(job, "a").localHost()).isEmpty();
        assertThat(detect(job.with("SGE_JOB_SPOOL_DIR", directory.toString()), "a")
                        .localHost())
                .contains("a-ib");
    }

    @Test
    void grantedCoresBecomeAllOfTheirHardwareThreads() throws IOException {
        for (int cpu = 0; cpu < 8; cpu++) {
            Path topology = Files.createDirectories(directory.resolve("cpu" + cpu + "/topology"));
            Files.writeString(topology.resolve("physical_package_id"), cpu % 2 + "\n");
            Files.writeString(topology.resolve("core_id"), cpu / 2 % 2 * 8 + "\n");
        }
        Environment job = withHostFile("a 2 q@a 0,1:1,0\nb 1 q@b UNDEFINED\nc 1 q@c 5,0\n");
        assertThat(detect(job, "a").cpus()).isEqualTo(Map.of("a", List.of(1, 2, 5, 6)));
    }

    @Test
    void aBadLineIsRefusedWithItsPosition() throws IOException {
        Environment job = withHostFile("a 2 q@a\nb two q@b\n");
        assertThatThrownBy(() -> detect(job, "a")).hasMessageContainingAll("pe_hostfile:2", "'two'");
    }

    @Test
    void qrshIsNeverKilledExportsNothingAndRunsTheProxyUnderAShell() throws IOException {
        ProxyRequest request = new ProxyRequest(
                List.of("node2"), Map.of(), List.of("/a b/proxy"), recorded("mpi-16"), Optional.of("qrsh"), List.of());
        StartCommand command = new QrshLauncher().commands(request).getFirst();
        assertThat(command.killable()).isFalse();
        assertThat(command.secretOnCue()).isTrue();
        assertThat(command.arguments())
                .startsWith("qrsh", "-inherit", "-noshell", "node2", "/bin/sh", "-c")
                .endsWith("/a b/proxy", "--node", "node2")
                .doesNotContain("-V");
    }

    @Test
    void aPrologIsToldThatATaskOfQrshCannotSeeTheJobsOtherHosts() throws IOException {
        PrologContext job = PrologContext.of("2/undefined");
        assertThat(new SgeManager().prologContext(recorded("mpi-16"))).contains(job);
        assertThat(new SgeManager().prologContext(recorded("task"))).contains(job.withHostsHidden(true));
    }
}
