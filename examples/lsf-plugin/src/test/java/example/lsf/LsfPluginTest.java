package example.lsf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import jlaunch.api.Allocation;
import jlaunch.api.Environment;
import jlaunch.api.HostSlots;
import jlaunch.api.ProxyLauncher;
import jlaunch.api.ProxyRequest;
import jlaunch.api.ResourceManager;
import jlaunch.api.StartCommand;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LsfPluginTest {
    private static final Environment JOB = Environment.of(Map.of("LSB_JOBID", "7"));

    private final ResourceManager manager =
            ServiceLoader.load(ResourceManager.class).findFirst().orElseThrow();
    private final ProxyLauncher launcher =
            ServiceLoader.load(ProxyLauncher.class).findFirst().orElseThrow();

    @Test
    void hostsAndSlotsComeInPairs() {
        Allocation allocation =
                manager.detect(JOB.with("LSB_MCPU_HOSTS", "a 4 b 2 "), "a").orElseThrow();
        assertThat(allocation.hosts()).containsExactly(new HostSlots("a", 4), new HostSlots("b", 2));
        assertThat(allocation.localHost()).contains("a");
        assertThat(allocation.launcher()).isEqualTo(launcher.name());
    }

    @Test
    void theHostFileHasOneLineASlot(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("hosts"), "a\na\nb\n");
        Allocation allocation = manager.detect(JOB.with("LSB_DJOB_HOSTFILE", file.toString()), "login")
                .orElseThrow();
        assertThat(allocation.hosts()).containsExactly(new HostSlots("a", 2), new HostSlots("b", 1));
        assertThat(allocation.localHost()).isEmpty();
    }

    @Test
    void outsideAJobThereIsNoAllocation() {
        assertThat(manager.detect(Environment.of(Map.of()), "a")).isEmpty();
    }

    @Test
    void aJobWithoutAReadableHostListIsAnError() {
        assertThatThrownBy(() -> manager.detect(JOB.with("LSB_MCPU_HOSTS", "a 4 b"), "a"))
                .hasMessageStartingWith("LSB_MCPU_HOSTS: the slots of b must be a whole number");
        assertThatThrownBy(() -> manager.detect(JOB, "a")).hasMessageContaining("neither LSB_MCPU_HOSTS nor");
    }

    @Test
    void blaunchRunsOnceAHostWithoutAShell() {
        ProxyRequest request = new ProxyRequest(
                List.of("a", "b"),
                Map.of(),
                List.of("/proxy"),
                JOB.with("LSF_BINDIR", "/lsf"),
                Optional.empty(),
                List.of());
        assertThat(launcher.commands(request))
                .map(StartCommand::arguments)
                .containsExactly(
                        List.of("/lsf/blaunch", "-no-shell", "a", "/proxy", "--node", "a"),
                        List.of("/lsf/blaunch", "-no-shell", "b", "/proxy", "--node", "b"));
    }
}
