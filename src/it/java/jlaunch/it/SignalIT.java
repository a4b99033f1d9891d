package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Signals from scripts and schedulers. {@link TerminalIT} has those from the keyboard. */
class SignalIT {
    @Everywhere
    void everySignalReachesEveryRankOnce(Place place) {
        Result result = place.run("""
                start --grace 100 -n 3 %s >got; await all_ready
                for name in USR1 USR2 INT HUP QUIT TERM; do kill -$name $job; await has_lines $((lines += 3)) got; done
                sleep .3; touch stop; wait $job && cat got
                """.formatted(listener()));
        assertThat(result.succeededQuietly().lines())
                .containsExactlyInAnyOrderElementsOf(each("USR1", "USR2", "INT", "HUP", "QUIT", "TERM"));
    }

    @Test
    void aRepeatedWarningIsPassedOnEachTime() {
        Result result = Place.PRETEND_NODES.run("""
                start -n 3 %s >got; await all_ready
                for lines in 3 6 9; do kill -USR1 $job; await has_lines $lines got; sleep .1; done
                touch stop; wait $job && cat got
                """.formatted(listener()));
        assertThat(result.succeededQuietly().lines()).containsExactlyInAnyOrderElementsOf(each("USR1", "USR1", "USR1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--full", "--batch"})
    void slurmsSignalReachesEveryRankOnce(String scope) {
        Result result = Site.headNode().run(Place.PRELUDE + """
                printf '#!/bin/bash\\nexec jlaunch -ppn 1 -n 3 %s\\n' >job
                id=$(sbatch --parsable -N3 -o got job); await all_ready
                scancel --signal=USR1 %s $id; await has_lines 3 got
                sleep 1; touch stop; cat got
                """.formatted(listener(), scope));
        assertThat(result.succeeded().lines()).containsExactlyInAnyOrderElementsOf(each("USR1"));
        Leftovers.assertNone();
    }

    @ParameterizedTest
    @CsvSource({"TERM, 143", "INT, 130", "HUP, 129", "USR1, 138"})
    void ranksThatDieOfASignalGiveItsStatus(String name, int status) {
        Result result = Place.PRETEND_NODES.run("""
                start -n 3 bash -c 'enrol; exec sleep 600'; await all_ready; kill -%s $job; wait $job
                status=$?; all_gone && exit $status
                """.formatted(name));
        assertThat(result.status()).as("%s", result).isEqualTo(status);
    }

    @Everywhere
    void aCheckpointGetsItsGracePeriodThoughOtherRanksAndItsWrapperDieAtOnce(Place place) {
        // Longer than the 2 s that follow a failure.
        Result result = place.run("""
                echo 'trap "sleep 2.5; touch saved; exit" TERM; enrol; sleep 600 & wait' >app
                start --grace 100 -n 2 bash -c 'enrol; sleep 600' : -n 1 bash -c 'bash app >log 2>&1; exit'
                await all_ready; kill -TERM $job; wait $job; status=$?; ls saved; exit $status
                """);
        assertThat(result.status()).isEqualTo(143);
        assertThat(result.lines()).as("%s", result).containsExactly("saved");
    }

    @Test
    void ranksThatOutstayTheGracePeriodAreKilled() {
        Result result = Place.ONE_NODE.run(
                "start --grace 1 -n 3 " + listener() + "; await all_ready; kill -TERM $job; wait $job");
        FailureIT.assertFailed(result, 143, "1 s after SIGTERM", "--grace");
    }

    @Test
    void aStoppedRankWakesUpToBeTerminated() {
        Result result = Place.ONE_NODE.run("""
                start --grace 1000 -n 1 bash -c 'trap "exit 6" TERM; enrol; kill -STOP $$'
                await test -e ready.0; read -r rank _ <ready.0; await grep -q '^State:.T' /proc/$rank/status
                kill -TERM $job; wait $job
                """);
        FailureIT.assertFailed(result, 6, "rank 0");
    }

    @Test
    void aSignalWhileTheNodesStartEndsTheLaunchAndItsStartCommands() {
        Result result = Place.ONE_NODE.run("""
                printf '#!/bin/bash\\nPMI_RANK=0 enrol; sleep 600\\n' >mute; chmod +x mute
                start -launcher ssh -launcher-exec ./mute -iface lo -hosts n1.invalid true
                await test -e ready.0; kill -TERM $job; wait $job; status=$?; await all_gone; exit $status
                """);
        assertThat(result).isEqualTo(new Result(143, "", ""));
    }

    @Everywhere
    void underNohupAHangUpChangesNothing(Place place) {
        Result result = place.run("""
                nohup jlaunch -n 3 %s >got 0>/dev/null & job=$!
                await all_ready; kill -HUP $job; kill -USR1 $job; await has_lines 3 got
                touch stop; wait $job && cat got
                """.formatted(listener()));
        assertThat(result.succeededQuietly().lines()).containsExactlyInAnyOrderElementsOf(each("USR1"));
    }

    @Test
    void aSignalEndsALaunchWhoseReaderIsStuck() {
        Result result = Place.PRETEND_NODES.run("""
                mkfifo pipe; exec 8<>pipe
                start --grace 0 -n 3 bash -c 'enrol; exec yes' >pipe 2>&1
                await all_ready; sleep .3; kill -TERM $job; wait $job
                """);
        assertThat(result.status()).isEqualTo(143);
    }

    static Path listener() {
        return Stage.compile("faults/signals.c");
    }

    private static List<String> each(String... signals) {
        return Stream.of(signals)
                .flatMap(name -> Stream.of("0 " + name, "1 " + name, "2 " + name))
                .toList();
    }
}
