package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The first failure decides the status, one line names it, and nobody waits for what cannot come. */
class FailureIT {
    @Everywhere
    void theFirstFailureDecidesTheStatusAndItsLastOutputIsKept(Place place) {
        Result result = place.run("""
                jlaunch -n 3 bash -c 'trap "exit 9" TERM; enrol
                  if ((PMI_RANK == 1)); then await all_ready; seq 20000; printf unfinished >&2; exit 7; fi
                  sleep 600 & wait'
                """);
        assertThat(result.status()).isEqualTo(7);
        assertThat(result.lines()).hasSize(20000).endsWith("20000");
        assertThat(result.stderr()).matches("unfinished\njlaunch: " + place.rank(1) + "\\S* exited with status 7\n");
    }

    @Everywhere
    void aRankKilledByASignalGives128PlusItsNumber(Place place) {
        Result result = place.run("jlaunch -n 2 sleep 600 : -n 1 sh -c 'ulimit -c 0; kill -SEGV $$'");
        assertFailed(result, 139, place.rank(2), "was killed by SIGSEGV");
    }

    @Everywhere
    void aProgramThatCannotRunGivesTheShellsStatus(Place place) {
        assertFailed(place.run("jlaunch -n 1 sleep 600 : -n 1 ./missing"), 127, place.rank(1), "cannot run ./missing");
        assertFailed(place.run("touch data; jlaunch -n 1 sleep 600 : -n 1 ./data"), 126, place.rank(1), "denied");
    }

    @Test
    void aScriptSavedWithWindowsLineEndsIsExplained() {
        Result result = Place.ONE_NODE.run("printf '#!/bin/sh\\r\\ntrue\\r\\n' >app; chmod +x app; jlaunch -n 2 ./app");
        assertFailed(result, 127, "rank 0", "carriage return");
    }

    @Everywhere
    void mpiAbortGivesItsCode(Place place) {
        Result result = place.run("jlaunch -n 3 " + misbehave() + " abort 2 3");
        assertFailed(result, 42, place.rank(2), "MPI_Abort");
        assertThat(result.stderr()).contains("last words of rank 2");
    }

    @Everywhere
    void aRankThatLeavesBeforeMpiInitFailsTheJobAtOnce(Place place) {
        Result result = place.run("jlaunch -n 2 " + misbehave() + " none 0 3 : -n 1 true");
        assertFailed(result, 1, place.rank(2), "without calling MPI_Init");
    }

    @Everywhere
    void aRankThatLeavesWithoutMpiFinalizeFailsTheJobAtOnce(Place place) {
        Result result = place.run("jlaunch -n 3 " + misbehave() + " leave 1 3");
        assertFailed(result, 1, place.rank(1), "without calling MPI_Finalize");
    }

    @Everywhere
    void withoutAutoCleanupTheOthersFinishAndEveryStatusIsShown(Place place) {
        Result result = place.run("""
                jlaunch -n 3 -disable-auto-cleanup -print-all-exitcodes bash -c '
                  if ((PMI_RANK == 1)); then enrol; exit 5; fi
                  await test -e ready.1; flock alive sleep .3; echo finished; exit $PMI_RANK'
                """);
        assertThat(result.status()).isEqualTo(5);
        assertThat(result.lines()).containsExactly("finished", "finished");
        assertThat(result.stderr()).containsPattern("exit codes: \\[\\S+] 0(,| \\[node2] )5(,| \\[node3] )2\n");
    }

    @Everywhere
    void aTimeLimitSaysWhereEachRankStood(Place place) {
        // The limit doubles until a busy machine has had the time to get the ranks to their places.
        Result result = place.run("""
                for seconds in 2 4 8 16; do
                  MPIEXEC_TIMEOUT=$seconds jlaunch -n 3 bash -c 'ask() { echo "$1" >&$PMI_FD; read -r _ <&$PMI_FD; }
                    ((PMI_RANK == 2)) || ask "cmd=init pmi_version=1 pmi_subversion=1"
                    ((PMI_RANK != 0)) || ask cmd=barrier_in
                    sleep 600' 2>said
                  status=$?
                  grep -q 'barrier' said && grep -q '1 running' said && break
                done
                cat said >&2; exit $status
                """);
        assertFailed(
                result,
                124,
                "rank 0 waiting for the others to start or finish MPI",
                "rank 1 running",
                "rank 2 not yet initialised");
    }

    @Test
    void aRankThatIgnoresSigtermIsKilledAfterTheGracePeriod() {
        Result result = Place.ONE_NODE.run("""
                jlaunch --grace 1 -n 3 bash -c 'trap "" TERM; enrol; await all_ready; ((PMI_RANK)) || exit 3; sleep 600'
                status=$?; all_gone && exit $status
                """);
        assertFailed(result, 3, "rank 0");
    }

    @ParameterizedTest
    @EnumSource(names = {"SLURM", "SGE"})
    void aCrashFailsOneLaunchAndNotTheBatchJob(Place place) {
        Result result = place.run("""
                jlaunch -n 2 sleep 600 : -n 1 sh -c 'kill -KILL $$'; echo $?
                jlaunch -n 3 true; echo $?
                """);
        assertThat(result.lines()).as("%s", result).containsExactly("137", "0");
    }

    @Test
    void aHostThatSshRefusesStopsTheLaunchWithSshsOwnWords() {
        Result result = Place.SSH.run("jlaunch -hosts node1,node2,stranger touch started; status=$?; ls; exit $status");
        assertFailed(result, 125, "stranger", "Host key verification failed");
        assertThat(result.stdout()).isEmpty();
    }

    @Test
    void hostsThatNeverCallBackAreNamed() {
        Result result = Place.ONE_NODE.run("""
                printf '#!/bin/sh\\nsleep 600\\n' >mute; chmod +x mute
                jlaunch -launcher ssh -launcher-exec ./mute -iface lo --start-timeout 1 -hosts 'n[1-2].invalid' true
                """);
        assertFailed(result, 125, "n1.invalid", "n2.invalid", "did not call back");
    }

    @ParameterizedTest
    @CsvSource({"KILL, quick.invalid", "TERM, a proxy got SIGTERM"})
    void aProxyThatIsEndedWhileOthersAreAwaitedFailsTheLaunch(String signal, String cause) {
        Result result = Place.ONE_NODE.run("""
                cat >ssh <<'END'
                #!/bin/bash
                [[ $* == *slow.invalid* ]] && exec sleep 600
                echo $$ >pid
                line=$*; eval "exec ${line#*.invalid }"
                END
                chmod +x ssh
                start -verbose -launcher ssh -launcher-exec ./ssh -iface lo --start-timeout 600 \\
                  -hosts quick.invalid,slow.invalid touch started 2>said
                await grep -q 'quick.invalid is up' said
                kill -%s $(<pid); wait $job; status=$?
                tail -n 1 said >&2
                [ ! -e started ] && exit $status
                """.formatted(signal));
        assertFailed(result, 125, cause);
    }

    @Test
    void aProxyWhoseSecretNeverComesEndsWithItsLauncher() {
        Result result = Place.ONE_NODE.run("""
                cat >ssh <<'END'
                #!/bin/bash
                exec 9>>alive; flock -s 9; mkfifo silent
                line=$*; setsid -f bash -c "exec ${line#*.invalid }" <>silent &>/dev/null
                exit 1
                END
                chmod +x ssh
                jlaunch -launcher ssh -launcher-exec ./ssh -iface lo --start-timeout 600 -hosts n.invalid true
                status=$?; all_gone && fail 'no proxy was waiting'; await all_gone; exit $status
                """);
        assertFailed(result, 125, "cannot start on n.invalid");
    }

    private static Path misbehave() {
        return MpiLibrary.MPICH_5.compile("faults/misbehave.c");
    }

    /** The status is this, and jlaunch has said one line, which has all these words. */
    static void assertFailed(Result result, int status, String... words) {
        assertThat(result.status()).as("%s", result).isEqualTo(status);
        assertThat(result.stderr().lines().filter(line -> line.startsWith("jlaunch: ")))
                .as("%s", result)
                .singleElement()
                .asString()
                .contains(words);
    }
}
