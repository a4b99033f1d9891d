package jlaunch.platform.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import jlaunch.platform.linux.Spawn;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChildrenTest {
    @AutoClose
    private final EventLoop loop = new EventLoop();

    private final Children children = new Children(loop, false);

    private Children.Exit exitOf(String script) {
        List<Children.Exit> exits = new ArrayList<>();
        children.watch(new Spawn(List.of()).start("/bin/bash", List.of("bash", "-c", script)), exit -> {
            exits.add(exit);
            loop.stop();
        });
        loop.run();
        return exits.getFirst();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ulimit -c 0; ulimit -St 1; while :; do :; done      | was killed by SIGXCPU at its CPU time limit of 1 s (ulimit -t)
            ulimit -t 1; while :; do :; done                    | was killed by SIGKILL at its CPU time limit of 1 s (ulimit -t)
            ulimit -t 100; kill -KILL $$                        | was killed by SIGKILL
            ulimit -c 0 -f 2; exec head -c 9999 /dev/zero >target/big | was killed by SIGXFSZ at its file size limit of 2 KiB (ulimit -f)
            exec 2>&-; ulimit -c 0 -f 2; head -c 9999 /dev/zero >target/big; exit | exited with status 153 at its file size limit of 2 KiB (ulimit -f)
            ulimit -f 2; exit 25                                | exited with status 25
            """)
    void aLimitIsNamedOnlyIfItEndedTheChild(String script, String description) {
        assertThat(exitOf(script).describe()).isEqualTo(description);
    }

    @Test
    void aSmallChildsPeakIsOnlyABoundBecauseItIncludesItsParents() {
        Children.Exit small = exitOf("exit");
        assertThat(small.peakIsBound()).isTrue();

        long kib = small.peakKib() + 100_000;
        Children.Exit large = exitOf("dd if=/dev/zero of=/dev/null count=1 status=none bs=" + kib + "K; exit");
        assertThat(large.peakIsBound()).isFalse();
        assertThat(large.peakKib()).isBetween(kib, kib + 10_000);
        assertThat(large.cpuMillis()).isPositive();
    }

    @Test
    void anErrandGivesBothStreamsAndIsGivenUpAtItsTimeLimit() {
        List<String> brief = List.of("/bin/sh", "-c", "echo out; echo err >&2");
        assertThat(Errand.run(children, new Spawn(List.of()), brief, 60_000)).isEqualTo(new Errand("out\nerr\n", true));
        assertThat(Errand.run(children, new Spawn(List.of()), List.of("/bin/sleep", "60"), 50))
                .isEqualTo(new Errand("", false));
    }
}
