package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each stated limit is either met or refused in one line, also with as little as 512 MB of address space. */
class LimitsIT {
    private static final Shell TIGHT = new LocalShell().after("ulimit -v 524288");

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
        yes n1 | head -c 67M >f; jlaunch -f f true                       # limit of 16 MiB
        yes n | head -c 16M >f; jlaunch -f f true                        # limit of 1048576 hosts
        yes n | head -c 16M | tr '\\n' ' ' >f; jlaunch -f f true         # f:1: the line is longer
        yes true | head -c 67M >f; jlaunch -configfile f                 # limit of 4 MiB
        yes true | head -c 4M >f; jlaunch -configfile f                  # limit of 16384 programs
        yes -- -l | head -c 4M >f; jlaunch -configfile f true            # limit of 1024 options
        jlaunch -n 16777216 true                                         # limit of 65536 ranks on one node
        ulimit -n 1024; jlaunch -n 65536 true                            # open files
        """)
    void whatIsOverALimitIsRefused(String command, String message) {
        FailureIT.assertFailed(TIGHT.run(command), 2, message);
    }

    @Test
    void theMostHostsAndProgramsAreRead() {
        Result result = new LocalShell().run("""
                yes localhost:2 | head -1048576 >hosts; jlaunch -f hosts -n 2 echo hosts
                yes -- '-n 1 true' | head -16384 >programs; jlaunch --explain -configfile programs | grep '^Ranks'
                """);
        assertThat(result.succeededQuietly().lines()).containsExactly("hosts", "hosts", "Ranks: 16384 on 1 host");
    }

    @Test
    void aLaunchThatOutgrowsItsMemorySaysSoInOneLine() {
        Result result = new LocalShell().run("ulimit -v 409600; jlaunch -hosts 'some-long-name-[1-1048576]' -n 1 true");
        FailureIT.assertFailed(result, 125, "needs more than", "ulimit -v");
    }

    @Test
    void aTraceThatNobodyReadsTakesNoMoreMemory() {
        Result result = new LocalShell().run(Place.PRELUDE + """
                rank='head -n 300001 <&$PMI_FD >/dev/null &
                  { echo cmd=init pmi_version=1 pmi_subversion=1; yes cmd=get_appnum | head -300000; } >&$PMI_FD
                  wait; awk "/^VmHWM/ { print \\$2 }" /proc/$PPID/status >peak'
                PMI_DEBUG=1 jlaunch bash -c "$rank" 2> >(await test -s peak; grep dropped >dropped)
                await test -s dropped; cat peak dropped
                """);
        assertThat(Integer.parseInt(result.succeeded().lines().getFirst())).isLessThan(150 << 10);
        assertThat(result.lines().getLast()).contains("lines of this trace were dropped");
    }
}
