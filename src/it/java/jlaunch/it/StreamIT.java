package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Every byte arrives, lines stay whole, and a slow or broken reader or disk is dealt with. */
class StreamIT {
    @Everywhere
    void binaryInputAndOutputAreExactAndOtherRanksReadNothing(Place place) {
        place.run("""
                head -c 20M /dev/urandom >in
                for reader in 0 2; do
                  jlaunch -stdin $reader -n 3 sh -c 'sleep .2; tee /dev/stderr' < <(cat in) 2> >(cat >err; touch done) | cmp - in || exit
                  await test -e done; rm done; cmp in err || exit
                done
                """).succeededQuietly();
    }

    @Test
    void gigabytesOfInputReachARemoteRankInFlatMemory() {
        Result result = Place.PRETEND_NODES.run("""
                head -c 2200M /dev/zero | jlaunch -stdin 1 -n 2 bash -c '((PMI_RANK)) || exit 0
                  sleep 1; wc -c; for jvm in $PPID $(ps -o ppid= $PPID); do awk "/VmHWM/ { print \\$2 }" /proc/$jvm/status; done'
                """);
        assertThat(result.succeededQuietly().lines()).hasSize(3).first().isEqualTo("2306867200");
        assertFlat(result.lines().get(1), result.lines().get(2));
    }

    @Test
    void aReaderThatDoesNotReadSlowsTheRanksAndMemoryStaysFlat() {
        Result result = Place.PRETEND_NODES.run("""
                mkfifo pipe; exec 8<>pipe
                start -n 3 bash -c 'enrol; yes 0123456789 | head -c 220000000; touch finished' >pipe
                await all_ready; sleep 2; [ ! -e finished ] || fail "the ranks were not held up"
                head -c 600000000 <&8 | wc -c
                read -r _ proxy <ready.1
                awk '/VmHWM/ { print $2 }' /proc/{$job,$proxy}/status
                head -c 60000000 <&8 >/dev/null; wait $job
                """);
        assertThat(result.succeededQuietly().lines()).hasSize(3).first().isEqualTo("600000000");
        assertFlat(result.lines().get(1), result.lines().get(2));
    }

    @Everywhere
    void inputGoesToAllRanksOrNone(Place place) {
        Result result = place.run("""
                seq 200000 | jlaunch -stdin all -n 3 sh -c '[ $PMI_RANK = 1 ] || wc -l'
                printf 'a\\nb\\n' | while read -r word; do jlaunch -stdin none -n 2 cat; echo $word; done
                """);
        assertThat(result.succeededQuietly().lines()).containsExactly("200000", "200000", "a", "b");
    }

    @Test
    void inputThatALocalRankDoesNotReadIsLeftForTheScript() {
        Result result = Place.PRETEND_NODES.run("""
                unset HYDRA_HOST_FILE HYDRA_LAUNCHER
                printf 'a\\nb\\n' | while read -r word; do jlaunch -n 2 echo $word; done
                """);
        assertThat(result.succeededQuietly().lines()).containsExactly("a", "a", "b", "b");
    }

    @Everywhere
    void endlessInputDoesNotKeepAFinishedJobAlive(Place place) {
        Result result = place.run("yes | jlaunch -stdin 1 -n 3 head -1");
        assertThat(result.succeededQuietly().lines()).containsExactly("y");
    }

    @Everywhere
    void linesWrittenInFragmentsByManyRanksNeverTear(Place place) {
        Result result = place.run("""
                jlaunch -n 64 bash -c 'for line in {1..20}; do
                  for part in 1 2 3; do printf "%s " $PMI_RANK; ((line % 10)) || sleep .06; done; echo; done >&2' 2>&1
                """);
        assertThat(result.succeeded().lines()).hasSize(64 * 20).allMatch(line -> line.matches("(\\d+ )\\1\\1"));
    }

    @Everywhere
    void linesOfMegabytesNeverTear(Place place) {
        Result result = place.run("""
                jlaunch -n 6 bash -c 'for i in 1 2; do head -c 3M /dev/zero | tr "\\0" $PMI_RANK; echo; done' >out
                wc -c <out; tr -s 0-9 <out | sort | paste -sd ' '
                """);
        assertThat(result.succeededQuietly().lines()).containsExactly("37748748", "0 0 1 1 2 2 3 3 4 4 5 5");
    }

    @Everywhere
    void aPromptAppearsAndDoesNotSilenceTheOtherRanks(Place place) {
        place.run("""
                start -n 3 bash -c 'case $PMI_RANK in
                  1) printf "N? " ;;
                  2) await grep -q "N? " out; echo meanwhile ;;
                esac; await test -e seen' >out
                await grep -q meanwhile out; touch seen; wait $job
                """).succeededQuietly();
    }

    @Everywhere
    void aClosedPipeEndsTheJobQuietly(Place place) {
        assertThat(place.run("jlaunch -n 3 yes | head -1; exit ${PIPESTATUS[0]}"))
                .isEqualTo(new Result(141, "y\n", ""));
    }

    @Everywhere
    void aFullDiskIsAnErrorEvenForTheLastLine(Place place) {
        FailureIT.assertFailed(place.run("jlaunch -n 3 echo result >/dev/full"), 125, "stdout", "No space left");
        FailureIT.assertFailed(
                place.run("ln -s /dev/full out.2; jlaunch -outfile-pattern out.%r -n 3 yes"), 125, "out.2", "No space");
    }

    @Everywhere
    void everyLineIsLabelledAlsoWhenTheJobFails(Place place) {
        Result result = place.run("""
                jlaunch -l -n 3 bash -c 'printf "a\\n\\nb"; enrol; await all_ready; ((PMI_RANK)) || exit 1; sleep 600'
                """);
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.lines())
                .containsExactlyInAnyOrder(
                        "[0] a", "[0] ", "[0] b", "[1] a", "[1] ", "[1] b", "[2] a", "[2] ", "[2] b");
    }

    @Test
    void aPatternGivesRankHostStreamAndTime() {
        Result result = Place.PRETEND_NODES.run(
                "jlaunch -prepend-timestamp -prepend-pattern '%r@%h %s 100%% ' -n 1 true : -n 1 echo hello");
        assertThat(result.succeededQuietly().stdout())
                .matches("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3} 1@node2 stdout 100% hello\n");
    }

    @Everywhere
    void eachRankCanHaveFilesOfItsOwn(Place place) {
        Result result = place.run("""
                echo stale >out.1
                jlaunch -outfile-pattern out.%r -errfile-pattern errors -n 3 sh -c 'echo o$PMI_RANK; echo e$PMI_RANK >&2'
                grep . out.*; sort errors
                """);
        assertThat(result.succeededQuietly().lines())
                .containsExactly("out.0:o0", "out.1:o1", "out.2:o2", "e0", "e1", "e2");
    }

    @Everywhere
    void stdoutAndStderrKeepTheirOrderInOneFile(Place place) {
        place.run("""
                app='for i in {1..500}; do echo out $i; echo err $i >&2; done'
                jlaunch -n 1 true : -n 1 bash -c "$app" >log 2>&1; bash -c "$app" 2>&1 | cmp - log
                """).succeededQuietly();
    }

    /** An idle JVM is near 60 MB, and far more than this limit has gone through. */
    private static void assertFlat(String... peakKilobytes) {
        assertThat(peakKilobytes).allMatch(peak -> Integer.parseInt(peak) < 200_000);
    }
}
