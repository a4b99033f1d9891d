package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the manual promises for ranks holds for the programs below their wrappers too. */
class DescendantsIT {
    @ParameterizedTest
    @CsvSource({
        "TERM, 143, timeout 600 bash app",
        "TERM, 143, setsid -w bash app",
        "HUP, 129, bash app",
        "INT, 130, exec perl -e \"fork ? wait : exec qw(bash app)\""
    })
    void aProgramBelowAWrapperThatDiesGetsTheSignalAndItsGracePeriod(String signal, int status, String wrapper) {
        Result result = Place.ONE_NODE.run("""
                cat >app <<'END'
                save() { trap '' TERM HUP; sleep 1.3; echo saved; exit; }
                trap save TERM HUP INT; enrol; sleep 600 & wait
                END
                start -n 1 bash -c '{ %s; } >log 2>/dev/null; exit'
                await test -e ready.0; kill -%s $job; wait $job; echo $?; cat log; all_gone
                """.formatted(wrapper, signal));

        assertThat(result.succeeded().lines()).containsExactly("" + status, "saved");
    }

    @Test
    void aBackgroundCommandThatIgnoresCtrlCIsNotWaitedFor() {
        Result result = Place.ONE_NODE.run("""
                start --grace 1000 -n 1 bash -c 'enrol; sleep 600 & sleep .2; touch both; exec sleep 600'
                await test -e both; kill -INT $job; wait $job; echo $?; all_gone
                """);

        assertThat(result.succeeded().lines()).containsExactly("130");
    }

    @Test
    void theLastWordsOfARankThatFailsGetThroughItsFilter() {
        Result result = Place.ONE_NODE.run("jlaunch -n 1 bash -c 'exec > >(sleep .2; cat); echo why; exit 3'");

        assertThat(result.lines()).containsExactly("why");
        assertThat(result.status()).isEqualTo(3);
    }

    @Test
    void aDaemonWithoutItsEnvironmentEndsWithItsOwnLaunchAndTheScriptsOwnGoesOn() {
        Result result = Place.KEPT.run("""
                setsid -f env -i flock own sleep 20 >/dev/null 2>&1; await eval '! flock -n own true'
                jlaunch -n 3 bash -c 'enrol; env -i setsid -f sleep 600 >/dev/null 2>&1; sleep .2' && all_gone && echo gone
                flock -n own true || echo kept
                """);

        assertThat(result.succeededQuietly().lines()).containsExactly("gone", "kept");
    }
}
