package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jlaunch.api.LaunchException;
import jlaunch.core.api.Launch;
import jlaunch.core.api.Launcher;
import jlaunch.core.job.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The API inside another program's JVM: this one. */
@Timeout(120)
class JavaApiIT {
    private static final Path INSTALLATION = Path.of(System.getProperty("jlaunch.root"), "target/jlaunch");
    private static final List<String> HOSTS = List.of("-launcher", "fork", "-hosts", "localhost:2,other:2");

    @Test
    void aWorkflowSubmitsAwaitsAndCancels(@TempDir Path folder) throws Exception {
        Path out = folder.resolve("out");
        try (Launcher launcher = Launcher.open(INSTALLATION, HOSTS)) {
            assertThat(launcher.slots()).isEqualTo(Map.of("localhost", 2, "other", 2));
            Launch sleeper = launcher.submit(List.of("sleep", "600"));
            Launch queued = launcher.submit(
                    List.of("-n", "4", "touch", folder.resolve("never").toString()));
            Launch hello = launcher.submit(List.of(
                    "-n",
                    "3",
                    "-outfile-pattern",
                    out.toString(),
                    MpiLibrary.MPICH_5.hello().toString()));

            assertThat(hello.await().succeeded()).isTrue();
            assertThat(Files.readAllLines(out)).hasSize(3).allMatch(line -> line.contains(" of 3 sum 3 "));
            Outcome failed =
                    launcher.submit(List.of("sh", "-c", "exit 3")).outcome().get();
            assertThat(failed.status()).isEqualTo(3);
            assertThat(failed.messages()).singleElement().asString().endsWith("exited with status 3");

            queued.cancel();
            sleeper.cancel();
            assertThat(List.of(sleeper.await().status(), queued.await().status()))
                    .containsOnly(143);
            assertThat(folder.resolve("never")).doesNotExist();
            assertThatThrownBy(() -> launcher.submit(List.of("-nn"))).isInstanceOf(LaunchException.class);
        }
    }

    @Test
    void closingEndsWhatRunsAndLeavesTheHostsOwnChildrenAlone() throws Exception {
        Process own = new ProcessBuilder("sh", "-c", "read line; exit 9").start();
        List<ProcessHandle> before = ProcessHandle.current().descendants().toList();
        Launch sleeper;
        try (Launcher launcher = Launcher.open(INSTALLATION, HOSTS)) {
            sleeper = launcher.submit(List.of("-n", "3", "sleep", "600"));
            assertThat(launcher.submit(List.of("true")).await().succeeded()).isTrue();
        }

        assertThat(sleeper.await().status()).isEqualTo(143);
        assertThat(ProcessHandle.current()
                        .descendants()
                        .filter(process -> !before.contains(process))
                        .map(process -> process.info().commandLine().orElse("")))
                .noneMatch(command -> command.contains("--proxy") || command.contains("sleep 600"));
        own.getOutputStream().close();
        assertThat(own.waitFor()).isEqualTo(9);
    }

    @Test
    void aNodeThatCannotBeReachedFailsTheOpening() {
        List<String> options = List.of("-launcher-exec", "false", "-hosts", "someone@localhost", "-iface", "lo");

        assertThatThrownBy(() -> Launcher.open(INSTALLATION, options))
                .hasMessageContaining("cannot start on localhost");
    }
}
