package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The {@link AdapterContract}, and what must also hold for both ssh clients. */
abstract class SshContract extends AdapterContract {
    /** Below the connect deadline, so that a failure which waits for that deadline fails the test. */
    private static final Duration AT_ONCE = Duration.ofSeconds(15);

    /** The site, with this text as alice's ssh configuration while a script runs. */
    private Shell withConfig(String config) {
        return site().after("trap 'rm ~/.ssh/config' EXIT; cp " + Stage.save(config) + " ~/.ssh/config");
    }

    private static void assertFailsNaming(Result result, String host, String pattern) {
        assertThat(result.status()).as("%s", result).isEqualTo(125);
        assertThat(result.stderr()).contains(host).containsPattern(pattern);
    }

    @Test
    void aHostThatRefusesIsNamedAtOnceInTheClientsWords() {
        assertFailsNaming(
                withConfig("Host node3\n  Port 23\n").run("jlaunch -n 18 " + Leftovers.SLEEP, AT_ONCE),
                "node3",
                "Connection refused");
    }

    @Test
    void aHostThatDoesNotExistIsNamedAtOnce() {
        assertFailsNaming(site().run("jlaunch -hosts node2,node9 -n 2 true", AT_ONCE), "node9", "resolve");
    }

    @Test
    void anUnknownHostKeyFailsWithoutAPrompt() {
        assertFailsNaming(
                site().run("jlaunch -hosts stranger -n 1 true", AT_ONCE),
                "stranger",
                "Host key verification failed|host key is not in");
    }

    @Test
    void aChangedHostKeyIsRefused() {
        Result result = withConfig("GlobalKnownHostsFile /dev/null\nUserKnownHostsFile ~/wrong_hosts\n")
                .run("""
                        echo "node2 $(cat ~/.ssh/id_ed25519.pub)" >~/wrong_hosts
                        jlaunch -hosts node2 -n 1 true
                        """, AT_ONCE);
        assertFailsNaming(result, "node2", "(?i)host ?key (verification failed|has been changed)");
    }

    @Test
    void theHostFilesUserLogsInAndARefusedKeyIsNotFollowedByAPasswordPrompt() {
        assertFailsNaming(
                site().run("echo node2 user=bob >hosts; jlaunch -f hosts -n 1 true", AT_ONCE),
                "node2",
                "Permission denied|Auth fail");
    }

    @Test
    void aSilentHostIsGivenUpOnAtTheConfiguredDeadline() {
        MiniCluster.get().cutNetwork("node3");
        try {
            assertFailsNaming(
                    withConfig("ConnectTimeout 1\n").run("jlaunch -hosts node3 -n 1 true", AT_ONCE),
                    "node3",
                    "(?i)timed? ?out");
        } finally {
            MiniCluster.get().restoreNetwork("node3");
        }
    }

    @Test
    void theConfigurationNamesTheHostAndAnRsaKeyAndItsDeadlineIsOnlyForTheLogin() {
        Result result = withConfig("Host short\n  HostName node2\n  IdentityFile ~/rsa\nConnectTimeout 3\n")
                .run("""
                        [ -e ~/rsa ] || { ssh-keygen -q -t rsa -b 2048 -N '' -f ~/rsa; cat ~/rsa.pub >>~/.ssh/authorized_keys; }
                        jlaunch -hosts short -n 1 sh -c 'sleep 3.5; hostname'
                        """);
        assertThat(result.succeededQuietly().lines()).containsExactly("node2");
    }

    @Test
    void aKeyThatOnlyTheAgentHoldsLogsIn() {
        Result result = withConfig("IdentityFile ~/absent\n")
                .run("ssh-agent sh -c 'ssh-add -q ~/.ssh/id_ed25519 && jlaunch -hosts node2 -n 1 hostname'");
        assertThat(result.succeededQuietly().lines()).containsExactly("node2");
    }

    @Test
    void aHostListedUnderSeveralNamesIsOneNode() {
        Result result = site().run("jlaunch -hosts localhost,node1,node2,node2-alias,%s -n 5 %s"
                .formatted(MiniCluster.get().address("node2"), MpiLibrary.MPICH_4.hello()));
        assertThat(result.succeededQuietly().lines()).containsExactlyInAnyOrderElementsOf(Hello.onNodes(2, 3));
    }
}
