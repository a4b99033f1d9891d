package jlaunch.it.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jlaunch.it.Leftovers;
import jlaunch.it.MiniCluster;
import jlaunch.it.Result;
import jlaunch.it.Shell;
import org.junit.jupiter.api.Test;

/** Which launch {@code --inspect} takes, and who gets an answer. A container's users have no other launches. */
class OwnerIT {
    private static final String LAUNCH = """
            jlaunch sh -c 'touch up; exec %s' >/dev/null 2>&1 &
            until [ -e up ]; do sleep .05; done
            echo $!
            """.formatted(Leftovers.SLEEP);

    private final Shell alice = MiniCluster.get().shell("alice", "node2");
    private final Shell bob = MiniCluster.get().shell("bob", "node2");

    @Test
    void theOnlyLaunchIsTakenSeveralAreListedAndAnotherUserGetsNothing() {
        String first = alice.run(LAUNCH).succeeded().stdout().strip();
        Result alone = alice.run("jlaunch --inspect");
        String second = alice.run(LAUNCH).succeeded().stdout().strip();
        Result several = alice.run("jlaunch --inspect");
        Result stranger = bob.run("""
                jlaunch --inspect; jlaunch --inspect %1$s
                python3 - <<'END'
                import socket
                caller = socket.socket(socket.AF_UNIX)
                caller.connect('\\0jlaunch-inspect-2000-%1$s')
                try:
                    caller.send(b't')
                    print(len(caller.recv(100)))
                except ConnectionError:
                    print(0)
                END
                """.formatted(first));
        alice.run("kill " + first + " " + second).succeeded();
        Leftovers.assertNone();

        assertThat(alone.succeededQuietly().stdout())
                .startsWith("pid " + first + ": jlaunch sh -c")
                .contains("node2");
        assertThat(several.status()).isEqualTo(1);
        assertThat(several.lines())
                .map(line -> line.substring(0, line.indexOf(' ')))
                .isEqualTo(List.of(first, second));
        assertThat(stranger)
                .isEqualTo(new Result(
                        0,
                        "0\n",
                        "jlaunch: no launch of yours is running on node2\njlaunch: no launch of yours with pid " + first
                                + " is running on node2\n"));
    }
}
