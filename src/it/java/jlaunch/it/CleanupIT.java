package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** However a launch ends, nothing of it remains. {@link Place} looks for proxies after every script. */
class CleanupIT {
    /** A rank with a child and a daemon in a session of its own. {@code $DAEMON} goes before the daemon's command. */
    private static final String FAMILY = """
            cat >family <<'END'
            #!/bin/bash
            exec 9>>alive; flock -s 9
            sleep 600 &
            setsid -f $DAEMON sleep 600 >/dev/null 2>&1
            enrol
            eval "${1:-sleep 600}"
            END
            chmod +x family
            """;

    @Everywhere
    void afterACrashNoDescendantOfAnyRankIsLeft(Place place) {
        Result result = place.run(FAMILY + """
                jlaunch -n 3 ./family 'await all_ready; ((PMI_RANK == 1)) && kill -KILL $$; sleep 600'
                status=$?; all_gone && exit $status
                """);
        FailureIT.assertFailed(result, 137, place.rank(1));
    }

    @Everywhere
    void afterSuccessNoDescendantIsLeftAndNoneIsWaitedFor(Place place) {
        place.run(FAMILY + "jlaunch -n 3 ./family true && all_gone").succeededQuietly();
    }

    @ParameterizedTest
    @EnumSource(names = "PRETEND_NODES", mode = EnumSource.Mode.EXCLUDE)
    void everythingDiesWithTheLauncher(Place place) {
        place.run(FAMILY + "start -n 3 ./family; await all_ready; kill -KILL $job; await all_gone")
                .succeeded();
    }

    @ParameterizedTest
    @EnumSource(names = {"KEPT", "KEPT_WITH_JVM", "SSH", "SLURM", "SGE"})
    void aKilledProxyTakesItsRanksAlongAndFailsTheLaunch(Place place) {
        Result result = place.run(FAMILY + """
                jlaunch -n 3 ./family 'await all_ready; ((PMI_RANK == 1)) && kill -KILL $PPID; sleep 600'
                status=$?; await all_gone; exit $status
                """);
        FailureIT.assertFailed(result, 125, "lost the proxy on node2");
    }

    @Test
    void aKilledProxyInTheMiddleOfTheTreeTakesItsBranchAlong() {
        Result result = Place.SSH.run(FAMILY + """
                jlaunch --fan-out 1 -n 3 ./family 'await all_ready; ((PMI_RANK == 1)) && kill -KILL $PPID; sleep 600'
                status=$?; await all_gone; exit $status
                """);
        FailureIT.assertFailed(result, 125, "node2");
    }

    @Test
    void aDaemonThatHasDroppedItsEnvironmentIsFoundToo() {
        Place.PRETEND_NODES
                .run(FAMILY + "DAEMON='env -i' jlaunch -n 3 ./family true && all_gone")
                .succeededQuietly();
    }

    @Test
    void aLaunchLeavesItsPortFreeForTheNext() {
        Place.SSH
                .run(
                        "for turn in 1 2 3; do MPIEXEC_PORT_RANGE=27002:27002 jlaunch -n 3 false; [ $? = 1 ] || exit; done")
                .succeeded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"$$", "$PPID"})
    void theDirectoriesOfAnOpenMpiJobGoWithAKilledRankOrProxy(String victim) {
        Result result =
                Place.PRETEND_NODES.run("""
                mkdir tmp; export TMPDIR=$PWD/tmp
                files() { ls -A tmp; ls -d /dev/shm/jlaunch.$(cat token) 2>/dev/null; }
                none() { [ -z "$(files)" ]; }
                start -hosts node2:2 -ppn 2 -n 2 bash -c 'echo ${JLAUNCH_JOB%%%%.*} >token; echo %s >victim; exec "$@"' \
                  rank %s sleep 0 2 2>said
                await grep -q -e 'last words' -e jlaunch: said; cat said >&2; files
                kill -KILL $(cat victim); wait $job; await none
                """.formatted(victim, MpiLibrary.OPEN_MPI_5.compile("faults/misbehave.c")));
        assertThat(result.succeeded().stderr()).contains("last words");
        assertThat(result.stdout()).contains("jlaunch.");
    }

    @Test
    void theDirectoriesOfAnOpenMpiJobGoWhenSlurmKillsTheWholeStep() {
        Result result = Place.SLURM.run("""
                mkdir tmp; export TMPDIR=$PWD/tmp
                none() { [ -z "$(ls -A tmp)" ]; }
                start -hosts node2:2 -n 2 %s sleep 0 2 2>said
                await grep -q -e 'last words' -e jlaunch: said; ls tmp
                scancel --signal KILL $(squeue --steps -h -j $SLURM_JOB_ID -o '%%i %%j' | awk '$2 == "jlaunch" { print $1 }')
                wait $job; await none
                """.formatted(MpiLibrary.OPEN_MPI_5.compile("faults/misbehave.c")));
        assertThat(result.succeeded().stdout()).contains("jlaunch.");
        Leftovers.assertNone();
    }

    @Test
    void aProcessThatTheCallerStartedIsLeftAlone() {
        Result result = Place.ONE_NODE.run("""
                (exec jlaunch -n 1 echo hello > >(sleep .5; cat >log))
                await test -s log; cat log
                """);
        assertThat(result.succeededQuietly().lines()).containsExactly("hello");
    }

    @Test
    void aRanksOwnFilterGetsToFinish() {
        Result result = Place.ONE_NODE.run("jlaunch -n 1 bash -c 'exec > >(sort -rn); seq 3'");
        assertThat(result.succeededQuietly().lines()).containsExactly("3", "2", "1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id=$(sbatch --parsable -N3 job); await all_ready; scancel $id",
                "id=$(qsub -terse -cwd -V -S /bin/bash -pe mpi 18 job); await all_ready; qdel $id"
            })
    void aCancelledBatchJobLeavesNothing(String submitAndCancel) {
        Result result = Site.headNode().run(Place.PRELUDE + FAMILY + """
                printf '#!/bin/bash\\nPATH=%q\\n. %q\\njlaunch -ppn 1 -n 3 ./family\\n' \\
                  "$PATH" "$RESOURCES/faults/scenario.sh" >job
                """ + submitAndCancel + "; await all_gone");
        result.succeeded();
        Leftovers.assertNone();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sleep 600", "while echo busy; do sleep .01; done"})
    void bothSidesOfACutNetworkCleanUpByThemselves(String work) {
        MiniCluster cluster = MiniCluster.get();
        String cut = "~/cut." + System.nanoTime();
        CompletableFuture<Result> launch = CompletableFuture.supplyAsync(
                () -> Site.SSH.run(Place.PRELUDE + FAMILY + """
                        start --peer-timeout 2 -ppn 1 -n 3 ./family '%s' >/dev/null
                        await all_ready; touch %s
                        wait $job; status=$?; await all_gone; exit $status
                        """.formatted(work, cut)), Thread.ofPlatform()::start);
        cluster.shell().run(Place.PRELUDE + "await test -e " + cut).succeeded();
        cluster.cutNetwork("node3");
        try {
            FailureIT.assertFailed(launch.join(), 125, "lost the proxy on node3", "no answer for 2 s");
            Leftovers.assertNone();
        } finally {
            cluster.restoreNetwork("node3");
        }
    }

    @Test
    void aSuspendedProxyOrLauncherIsNotTakenForDead() {
        // Each is stopped for twice the limit, while more is on its way to it than the kernel will buffer.
        Result result = Place.SSH.run("""
                head -c 30M /dev/zero >in
                jlaunch --peer-timeout 1 -stdin 2 -n 3 bash -c 'enrol; await test -e go
                  case $PMI_RANK in
                    1) await test -e go.1; head -c 30M /dev/zero ;;
                    2) kill -STOP $PPID; sleep 2.5; kill -CONT $PPID; wc -c >&2; touch read ;;
                  esac' <in >out & job=$!
                await all_ready; touch go; await test -e read
                kill -STOP $job; touch go.1; sleep 2.5; kill -CONT $job
                wait $job && wc -c <out
                """);
        assertThat(result).isEqualTo(new Result(0, "31457280\n", "31457280\n"));
    }

    @Test
    void aFrozenProxyDoesNotHoldUpAFailure() {
        Result result = Place.PRETEND_NODES.run("""
                jlaunch --grace 0 -n 3 bash -c 'enrol; await all_ready
                  case $PMI_RANK in 1) kill -STOP $PPID; touch frozen ;; 2) await test -e frozen; exit 4 ;; esac
                  sleep 600'
                status=$?; read -r _ proxy <ready.1; kill -CONT "$proxy" 2>/dev/null; await all_gone; exit $status
                """);
        assertThat(result.status()).as("%s", result).isEqualTo(4);
        assertThat(result.stderr()).contains("rank 2 on node3 exited with status 4", "node2 did not confirm");
    }
}
