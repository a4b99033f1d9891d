package jlaunch.it.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jlaunch.it.LocalShell;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Place;
import jlaunch.it.Result;
import jlaunch.it.Shell;
import jlaunch.it.Stage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Call stacks, at a time limit and through {@code --inspect}. */
class HangIT {
    /** {@code holding N} waits until so many ranks of the launch in the background have said so. */
    private static final Shell HERE = Place.ONE_NODE.after("hold=" + Stage.compile("inspect/hold.c") + """

            holding() { await has_lines "$1" out; }
            finish() { kill "$job"; wait "$job"; true; }
            """);

    private static List<String> squeezed(String text) {
        return text.lines()
                .map(line -> line.strip().replaceAll("pid \\d+", "pid N").replaceAll(" {2,}", " | "))
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void everyLibrarysInnerFramesAreFoldedAndTheOddRankComesFirst(MpiLibrary library) {
        Result result = HERE.run("start -launcher fork -hosts a -n 3 sh -c '" + library.compile("inspect/hang.c")
                + "; exit' >out 2>err" + """

                holding 1
                settled() { jlaunch --inspect $job >seen; grep -q 'ranks 0,2 ' seen && grep -q 'MPI_Recv' seen; }
                await settled
                cat out seen
                finish
                """);

        assertThat(squeezed(result.succeeded().stdout()))
                .startsWith("size 3")
                .containsSequence(
                        "rank 1 (a, pid N) | MPI_Recv <- exchange_halo <- main", "ranks 0,2 | MPI_Barrier <- main");
    }

    @Test
    void aTimeLimitMergesTheStacksOfAllHostsThroughRelays() {
        Result result = HERE.run("""
                jlaunch --timeout 4 --get-stack-traces --report-state-on-timeout -launcher fork -hosts 'n[1-4]' \\
                  --fan-out 2 -n 5 $hold 0 : -n 1 sh -c "$hold 0 | cat" : -n 1 sh -c 'kill -STOP $$' : -n 1 true >out
                """);

        assertThat(result.status()).isEqualTo(124);
        assertThat(squeezed(result.stderr()))
                .satisfiesExactly(
                        first -> assertThat(first)
                                .isEqualTo(
                                        "jlaunch: the time limit of 4 s is up: ranks 0-6 not yet initialised; rank 7 ended"),
                        odd -> assertThat(odd)
                                .startsWith("rank 6 (n3, pid N) | kill <- ")
                                .endsWith(" (stopped)"),
                        rest -> assertThat(rest).isEqualTo("ranks 0-5 | sleep <- wait_here <- main"));
    }

    /** On one CPU, the tool sees them all as threads of one process. Without random addresses, their stacks overlap. */
    @ParameterizedTest
    @CsvSource({"eu-stack, ''", "eu-stack, setarch -R", "gdb, ''"})
    void ranksOfOneNodeThatWaitInLikeFunctionsAreToldApart(String tool, String wrapper) {
        Result result = HERE.run("""
                mkdir bin; ln -s "$(command -v %s)" bin
                taskset -c 0 %s env PATH=$PWD/bin "$(command -v jlaunch)" -n 12 %s 3 >out & job=$!
                """.formatted(tool, wrapper, Stage.compile("inspect/places.c")) + """
                holding 12
                settled() { jlaunch --inspect $job >seen; [ "$(grep -c ' sleep <- ' seen)" = 3 ] && ! grep -q ' running$' seen; }
                await settled
                cat seen
                finish
                """);

        assertThat(squeezed(result.succeeded().stdout()))
                .contains(
                        "ranks 0,3,6,9 | sleep <- first <- descend <- main",
                        "ranks 1,4,7,10 | sleep <- second <- descend <- main",
                        "ranks 2,5,8,11 | sleep <- third <- descend <- main");
    }

    @Test
    void deepStacksDoNotEndAProxyWithLittleMemory() {
        Result result = HERE.run("ulimit -v 420000; start -n 8 " + Stage.compile("inspect/places.c") + """
                 20000 >out
                holding 8
                jlaunch --inspect $job | grep -c ' sleep <- .* <- descend'
                kill -0 $job && finish
                """);

        assertThat(Integer.parseInt(result.succeeded().lines().getFirst())).isGreaterThanOrEqualTo(3);
    }

    @Test
    void gdbServesWithoutEuStackAndFindsTheThreadThatIsInMpi() {
        Result result = HERE.run("hang=" + MpiLibrary.MPICH_4.compile("inspect/hang.c") + """

                mkdir bin; ln -s "$(command -v gdb)" "$(command -v jlaunch)" bin
                PATH=$PWD/bin bin/jlaunch -n 2 $hang thread >out & job=$!
                holding 1
                settled() { jlaunch --inspect $job >seen; grep -q MPI_Recv seen; }
                await settled
                cat out seen
                finish
                """);

        assertThat(result.succeeded().stdout())
                .startsWith("size 2\n")
                .contains("MPI_Barrier <- main\n", "MPI_Recv <- exchange_halo\n");
    }

    @Test
    void withoutAToolEachRanksStateAndPidAreGiven() {
        Result result = HERE.run("""
                PATH=/nowhere "$(command -v jlaunch)" --timeout 2 -launcher fork -hosts a,b -n 2 \\
                  /bin/sh -c 'echo $$ >pid.$PMI_RANK; exec "$0" 0' $hold >out
                cat pid.0 pid.1
                """);

        List<String> pids = result.lines();
        assertThat(result.stderr().lines().skip(1))
                .containsExactly(
                        "  no stack for these ranks: neither eu-stack (from elfutils) nor gdb is on the node's PATH",
                        "  rank 0 (a, pid " + pids.get(0) + ")   sleeping",
                        "  rank 1 (b, pid " + pids.get(1) + ")   sleeping");
    }

    @Test
    void anInspectionShowsEachRanksProcessAndLeavesItRunning() {
        Result result = HERE.run("""
                start -n 2 sh -c 'taskset -c 0 "$0" $((PMI_RANK * 100)) & echo $! >pid.$PMI_RANK; wait; exit 0' $hold >out
                holding 2
                jlaunch --inspect=json $job >seen
                python3 - <<'END'
                import json
                launch, = json.load(open('seen'))['launches']
                job, = launch['jobs']
                print(job['state'], job['stacks'])
                for rank in job['ranks']:
                    print(rank['rank'], rank['pid'] == int(open('pid.%d' % rank['rank']).read()), rank['cpus'],
                          rank['memory_bytes'] // (10 << 20), rank['state'])
                END
                jlaunch --inspect $job | awk '$1 == 1 { print $4, int($5 / 10), $6 }'
                kill $(cat pid.*)
                wait $job
                """);

        assertThat(result.succeededQuietly().lines())
                .containsExactly(
                        "running [{'world': 0, 'ranks': [0, 1], 'frames': ['sleep', 'wait_here', 'main']}]",
                        "0 True 0 0 sleeping",
                        "1 True 0 10 sleeping",
                        "0 10 MiB");
    }

    @Test
    void tasksAndKeptLaunchesShowWhatRunsAndWhatWaits() {
        String look = """
                holding 1
                waits() { jlaunch --inspect $job >seen; grep -q waiting seen; }
                await waits
                cat seen
                finish
                """;
        String tasks = HERE.run("""
                        printf '%s\\n' "$hold 0" "$hold 1" >tasks
                        start -hosts localhost:1 --tasks tasks >out
                        """ + look).succeeded().stdout();
        String kept = HERE.run("""
                        start -hosts localhost:1 --keep bash -c "jlaunch $hold 0 & jlaunch $hold 1 & wait" >out
                        """ + look).succeeded().stdout();

        assertThat(tasks)
                .containsPattern(
                        "0 of 2 tasks done, 1 running\ntask 1.* running for .*\n.*sleep <- wait_here <- main\n")
                .containsPattern("\ntask 2.* waiting for slots");
        assertThat(kept)
                .containsPattern("^pid \\d+: jlaunch -hosts localhost:1 --keep bash")
                .containsPattern("\npid \\d+: jlaunch \\S+hold\\S* \\d\nrunning for .*\n.*sleep <- wait_here <- main\n")
                .containsPattern("\npid \\d+: jlaunch \\S+hold\\S* \\d\nwaiting for slots");
    }

    @Test
    void aBadPidIsRefused() {
        assertThat(new LocalShell().run("jlaunch --inspect x; echo $?; jlaunch --inspect $$; echo $?"))
                .satisfies(result -> assertThat(result.lines()).containsExactly("2", "1"))
                .extracting(Result::stderr)
                .asString()
                .contains("the pid for --inspect", "no launch of yours with pid");
    }
}
