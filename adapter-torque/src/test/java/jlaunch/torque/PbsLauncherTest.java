package jlaunch.torque;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.ProxyRequest;
import jlaunch.api.StartCommand;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PbsLauncherTest {
    private static final List<String> PROXY = List.of("/opt/a b/proxy");

    @TempDir
    Path home;

    private Environment torque;
    private Environment openPbs;
    private String filtered;

    @BeforeEach
    void enterTheJob() throws IOException {
        torque = Captures.jobScriptIn(home);
        Path conf = Files.writeString(home.resolve("pbs.conf"), "PBS_EXEC=" + home + "\nPBS_HOME=" + home + "\n");
        openPbs = torque.with("PBS_VERSION", "").with("PBS_CONF_FILE", conf.toString());
        filtered = Files.writeString(home.resolve("0.node1"), "node1\n").toString();
    }

    private static List<StartCommand> commands(Environment environment, String host) {
        return new PbsLauncher()
                .commands(new ProxyRequest(List.of(host), Map.of(), PROXY, environment, Optional.empty(), List.of()));
    }

    @Test
    void torqueGetsTheHostsLineInTheOriginalFileEvenWhenItIsFiltered() {
        for (Environment environment : List.of(torque, torque.with("PBS_NODEFILE", filtered))) {
            assertThat(commands(environment, "node1").getFirst().arguments())
                    .containsExactly("tm_spawn", "2", "/opt/a b/proxy", "--node", "node1");
        }
    }

    @Test
    void tmrshGetsTheOriginalFileAndItsSpellingOfTheHost() {
        StartCommand command =
                commands(openPbs.with("PBS_NODEFILE", filtered), "NODE1.site").getFirst();
        assertThat(command.arguments()).containsExactly("pbs_tmrsh", "node1", "/opt/a b/proxy", "--node", "NODE1.site");
        assertThat(command.environment().get("PBS_NODEFILE")).contains(home + "/aux/0.node1");
    }

    @Test
    void tmrshIsFoundWherePbsIsInstalled() throws IOException {
        Path tmrsh = Files.createFile(Files.createDirectory(home.resolve("bin")).resolve("pbs_tmrsh"));
        assertThat(tmrsh.toFile().setExecutable(true)).isTrue();
        assertThat(commands(openPbs, "node1").getFirst().arguments()).startsWith(tmrsh.toString());
    }

    @Test
    void aFilteredFileWithoutItsOriginalIsRefused() throws IOException {
        Files.delete(home.resolve("aux/0.node1"));
        assertThatThrownBy(() -> commands(openPbs.with("PBS_NODEFILE", filtered), "node1"))
                .hasMessageContaining(home + "/aux/0.node1 is not there");
    }

    @Test
    void aHostOutsideTheJobIsRefused() {
        assertThatThrownBy(() -> commands(torque, "node3"))
                .hasMessageStartingWith("node3 is not one of this job's hosts, which are node[2,1]");
    }

    @Test
    void outsideAJobTheMissingVariableIsNamed() {
        assertThatThrownBy(() -> commands(torque.with("PBS_JOBCOOKIE", ""), "node1"))
                .hasMessageContaining("PBS_JOBCOOKIE is not set");
    }

    @Test
    void torqueIsNotAskedFromASisterNode() {
        assertThatThrownBy(() -> commands(torque.with("PBS_NODENUM", "1"), "node2"))
                .hasMessageContaining("only from a job's first node");
    }

    @Test
    void anotherUserOrAProgramForTorqueIsRefused() {
        List<String> hosts = List.of("node1");
        assertThatThrownBy(() -> new PbsLauncher()
                        .commands(new ProxyRequest(
                                hosts, Map.of("node1", "bob"), PROXY, torque, Optional.empty(), List.of())))
                .hasMessageContaining("not as bob on node1");
        assertThatThrownBy(() -> new PbsLauncher()
                        .commands(new ProxyRequest(hosts, Map.of(), PROXY, torque, Optional.of("rsh"), List.of())))
                .hasMessageContaining("-launcher-exec");
    }
}
