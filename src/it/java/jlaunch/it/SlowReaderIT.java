package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A reader that is slow, stuck or missing, against time limits, signals and other tasks. */
class SlowReaderIT {
    @ParameterizedTest
    @EnumSource(names = {"ONE_NODE", "KEPT"})
    void aRankThatHasEndedInTimeLosesNothing(Place place) {
        // More than a pipe and the window of its stream hold together, and less than those and the rank's own pipe.
        Result result = place.run("""
                jlaunch --timeout 2 -n 1 sh -c 'seq 200000; touch ended' | { await test -e ended; sleep 2.5; wc -l; }
                echo ${PIPESTATUS[0]}
                """);

        assertThat(result.succeededQuietly().lines()).containsExactly("200000", "0");
    }

    @Test
    void aRankThatFillsItsWindowWhileOthersStartIsStillUnderTheTimeLimit() {
        Result result = new LocalShell()
                .run(
                        "jlaunch --timeout 1 --grace 0 -n 1 yes : -n 60 true 2>/dev/null | { sleep 2; cat >/dev/null; }; echo $PIPESTATUS");

        assertThat(result.lines()).containsExactly("124");
    }

    @Test
    void aTaskThatWaitsForTheReaderIsNotFailedOrRepeatedAndKeepsNoSlotOnceItHasExited() {
        Result result = Place.ONE_NODE.run("""
                printf '%s\\n' 'seq 1000000' 'seq 200000' 'echo small' 'touch last' >tasks
                jlaunch -hosts localhost:2 --timeout 2 --retries 1 --tasks tasks 2>err |
                  { await test -e last; sleep 2.5; wc -l; }
                echo ${PIPESTATUS[0]}; grep -c again err; true
                """);

        assertThat(result.succeeded().lines()).containsExactly("1200001", "0", "0");
    }

    @Test
    void aTaskThatWritesForEverStillRunsOutOfTime() {
        Result result = Place.ONE_NODE.run("echo yes | jlaunch --timeout 1 --tasks - | cat >/dev/null");

        assertThat(result.stderr()).contains("the time limit of 1 s is up");
    }

    @ParameterizedTest
    @CsvSource({"1, 0, 124", "100, TERM, 143", "100, INT, 130"})
    void aFifoWithoutAReaderDoesNotOutlastALimitOrASignal(int seconds, String signal, int status) {
        Result result = Place.ONE_NODE.run("""
                mkfifo out.1; start --timeout %d -n 2 -outfile-pattern out.%%r touch ran
                await test -e out.0; kill -%s $job; wait $job; echo $?; ls
                """.formatted(seconds, signal));

        assertThat(result.lines()).containsExactly("" + status, "out.0", "out.1");
        assertThat(result.stderr().contains("still waiting to open out.1")).isEqualTo(status == 124);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--version", "--explain true", "--doctor"})
    void aModeWhoseResultCannotBeWrittenHasNotSucceeded(String mode) {
        Result result = Place.ONE_NODE.run("""
                jlaunch %1$s >/dev/full; echo $?
                mkfifo pipe; exec 7<>pipe 8>pipe 7<&-; jlaunch %1$s >&8; echo $?
                """.formatted(mode));

        assertThat(result.lines()).containsExactly("125", "141");
        assertThat(result.stderr()).isEqualTo("jlaunch: cannot write stdout: No space left on device\n");
    }

    @Test
    void aStuckFifoHoldsUpNoOtherTasksFile() {
        Result result = Place.ONE_NODE.run("""
                mkfifo out.1 out.2; exec 8<>out.1
                printf '%s\\n' 'seq 100000' 'echo two' 'echo three' >tasks
                start -hosts localhost:3 -outfile-pattern out.%n --tasks tasks 2>err 8<&-
                await grep -qs three out.3; cat out.2; head -n 100000 <&8 | tail -n 1; wait $job
                """);

        assertThat(result.succeeded().lines()).containsExactly("two", "100000");
    }

    @Test
    void aRanksFilterGetsToFinishHoweverSlowTheReader() {
        Result result = Place.ONE_NODE.run("""
                jlaunch -n 1 sh -c 'seq 400000 &' | { for i in 1 2 3 4 5; do sleep .4; head -c 300000; done; cat; } | wc -l
                """);

        assertThat(result.succeededQuietly().lines()).containsExactly("400000");
    }
}
