package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the harness to its word without jlaunch, so that a failure elsewhere is jlaunch's. */
class HarnessIT {
    @ParameterizedTest
    @EnumSource(names = {"FORK", "SSH", "SLURM", "SGE"})
    void aSitePassesOnTheOutputAndStatusOfAnOrdinaryUsersScript(Site site) {
        assertThat(site.run("[ $UID != 0 ] && ls -A && echo out; echo err >&2; exit 3"))
                .isEqualTo(new Result(3, "out\n", "err\n"));
    }

    @Test
    void aScriptThatOutlivesItsLimitFailsTheTest() {
        assertThatThrownBy(() -> new LocalShell().run("sleep 60", Duration.ofMillis(200)))
                .hasMessageContaining("still running");
    }

    @Test
    void aProcessLeftOnANodeIsSeen() {
        Shell node = MiniCluster.get().shell("alice", "node2");
        String pid = node.run(Leftovers.SLEEP + " & sleep .2; echo $!").stdout();
        assertThat(Leftovers.running()).contains(Leftovers.SLEEP);
        node.run("kill " + pid).succeeded();
        Leftovers.assertNone();
    }

    @Test
    void aCutNodeCannotBeReachedUntilItIsRestored() {
        MiniCluster cluster = MiniCluster.get();
        Shell bob = cluster.shell("bob", "node2");
        cluster.cutNetwork("node3");
        try {
            assertThat(bob.run("ssh -oConnectTimeout=1 node3 true").status()).isEqualTo(255);
        } finally {
            cluster.restoreNetwork("node3");
        }
        assertThat(bob.run("ssh node3 'id -un; hostname'").lines()).containsExactly("bob", "node3");
    }

    @ParameterizedTest
    @EnumSource
    void everyLibraryRunsOnANodeUnderItsOwnLauncher(MpiLibrary library) {
        String options = library.isOpenMpi() ? " --oversubscribe" : "";
        assertThat(Site.headNode()
                        .run(library.launcher() + options + " -n 2 " + library.hello())
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrderElementsOf(Hello.onNodes(2));
    }
}
