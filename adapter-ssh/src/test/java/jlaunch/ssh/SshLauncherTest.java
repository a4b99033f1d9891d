package jlaunch.ssh;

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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SshLauncherTest {
    @TempDir
    Path home;

    private ProxyRequest request(Optional<String> executable, String... extra) {
        return new ProxyRequest(
                List.of("a", "b"),
                Map.of("b", "bob"),
                List.of("/my apps/proxy", "$x"),
                Environment.of(Map.of("HOME", home.toString())),
                executable,
                List.of(extra));
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(home.resolve(name).getParent());
        Files.writeString(home.resolve(name), text);
    }

    @Test
    void eachHostGetsOneSshThatCannotPromptAndAQuotedCommand() {
        List<StartCommand> commands = new SshLauncher().commands(request(Optional.empty()));
        assertThat(commands).extracting(StartCommand::hosts).containsExactly(List.of("a"), List.of("b"));
        assertThat(commands.getLast().arguments())
                .startsWith("ssh", "-x", "-T", "-oBatchMode=yes")
                .endsWith("bob@b", "'/my apps/proxy'", "'$x'", "--node", "b");
    }

    @Test
    void theUsersProgramAndArgumentsComeFirstSoThatTheyWin() {
        assertThat(new SshLauncher()
                        .commands(request(Optional.of("/opt/ssh"), "-p", "2222"))
                        .getFirst()
                        .arguments())
                .startsWith("/opt/ssh", "-p", "2222", "-x");
    }

    @Test
    void aConfiguredConnectTimeoutIsNotOverridden() throws IOException {
        write(".ssh/config", "Include conf.d/*.conf\r\n");
        write(".ssh/conf.d/slow.conf", "Host b\n\tconnecttimeout=90\n");
        assertThat(new SshLauncher()
                        .commands(request(Optional.empty()))
                        .getFirst()
                        .arguments())
                .noneMatch(word -> word.contains("ConnectTimeout"));
    }

    @Test
    void matchBlocksAreLeftOutAndAnIncludeDoesNotEndItsBlock() throws IOException {
        write(".ssh/config", "host a\nInclude more\nPort = 1\nMatch user x\nPort 2\n");
        write(".ssh/more", "Host b\nUser u\n");
        write("etc/ssh_config", "User v\n");
        assertThat(SshConfig.read(home.toString(), home + "/etc").hostBlocks())
                .isEqualTo("Host a\nHost b\nuser u\nHost a\nport 1\nHost *\nuser v\n");
    }

    @Test
    void knownHostsAreMatchedByWildcardNegationAndLetterCase() throws IOException {
        write("known", "N* t 1 comment\r\nn?,!n1 t 2\nm,n. t 3\n@revoked * t 4\n|1|x|y t 5\nn1 short\n");
        assertThat(KnownHostsFiles.linesFor("n1", List.of(home + "/known", home + "/absent")))
                .isEqualTo("n1 t 1\n@revoked n1 t 4\n|1|x|y t 5\n");
    }

    @Test
    void theBuiltInClientRefusesArgumentsThatItWouldIgnore() {
        assertThatThrownBy(() -> new JschLauncher().commands(request(Optional.empty(), "-p", "2222")))
                .hasMessageContaining("takes no -launcher-exec and no extra arguments");
    }

    @Test
    void aPretendHostRunsTheProxyItself() {
        assertThat(new ForkLauncher()
                        .commands(request(Optional.empty()))
                        .getFirst()
                        .arguments())
                .containsExactly("/my apps/proxy", "$x", "--node", "a");
    }
}
