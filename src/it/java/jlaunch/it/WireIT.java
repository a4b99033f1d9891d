package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What someone who listens between the test cluster's nodes learns of a launch. */
class WireIT {
    /** The markers are put together on node1, so that the script itself does not carry them to a scheduler. */
    private static final String LAUNCH = """
            m=MARKED
            export INHERITED=$m-variable
            echo $m-input | jlaunch -ppn 1 -n 3 -stdin all -genv GIVEN $m-given \\
              sh -c 'read line; echo $line $INHERITED $GIVEN $0; echo $0 >&2' $m-argument 2>/dev/null
            """;

    @ParameterizedTest
    @EnumSource(names = {"SSH", "SLURM", "SGE"})
    void noVariableArgumentInputOrOutputCrossesTheNetworkInTheClear(Site site) {
        Shell listener = MiniCluster.get().shell("root", "node2").after(Place.PRELUDE);
        String file = "/tmp/capture." + System.nanoTime();
        String pid = listener.run("%s %2$s >/dev/null & echo $!; await test -e %2$s"
                        .formatted(Stage.compile("wire/capture.c"), file))
                .succeededQuietly()
                .stdout();
        Result launch;
        Result heard;
        try {
            launch = site.run(LAUNCH);
        } finally {
            heard = listener.run(
                    "kill %s; grep -aoE 'JLN2|MARKED-[a-z]*' %2$s | sort -u; rm %2$s".formatted(pid.strip(), file));
        }

        assertThat(launch.succeededQuietly().lines())
                .hasSize(3)
                .containsOnly("MARKED-input MARKED-variable MARKED-given MARKED-argument");
        assertThat(heard.lines()).as("only the proxy's greeting").containsExactly("JLN2");
    }
}
