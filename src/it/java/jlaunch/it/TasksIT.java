package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TasksIT {
    @ParameterizedTest
    @EnumSource(names = {"SSH", "SLURM", "SGE"})
    void mpiTasksOfDifferentLibrariesRunSideBySideAndOneFailureDisturbsNone(Site site) {
        Result result = site.run("""
                cat >tasks <<'END'
                # Each has a world of its own.
                -n 3 -ppn 1 %s
                -n 2 sh -c 'echo dying >&2; kill -SEGV $$'

                -n 2 %s
                END
                jlaunch --task-output out --tasks tasks; echo $?
                cut -d' ' -f3-6 out/1.out out/3.out; sort -u out/2.err
                """.formatted(MpiLibrary.MPICH_4.hello(), MpiLibrary.OPEN_MPI_4.hello()));

        assertThat(result.lines())
                .containsExactly("1", "of 3 sum 3", "of 3 sum 3", "of 3 sum 3", "of 2 sum 1", "of 2 sum 1", "dying");
        assertThat(result.stderr())
                .containsPattern("task 2 \\(tasks:3\\): rank \\d on node\\d was killed by SIGSEGV")
                .containsPattern("3 tasks in [0-9.]+ s: 2 succeeded, 1 failed \\(2\\)\n");
    }

    @Test
    void tasksThatRunTogetherHaveTheirOwnCoresAndGpus() {
        Result result = new LocalShell().run("""
                mkdir -p root/dev; touch root/dev/nvidiactl
                echo 'touch up.$JLAUNCH_TASK; until [ -e up.1 -a -e up.2 ]; do sleep .05; done
                      echo $CUDA_VISIBLE_DEVICES $(nproc)' >show
                printf 'sh show\\nsh show\\n' >tasks
                JLAUNCH_SYSROOT=root CUDA_VISIBLE_DEVICES=4,5,6,7 taskset -c 0,1 jlaunch -l --tasks tasks
                """).succeeded();

        assertThat(result.lines()).containsExactlyInAnyOrder("[1:0] 4,5 1", "[2:0] 6,7 1");
    }

    /** The first of them is planned and prepared in full, and most of the others take that over. */
    @ParameterizedTest
    @EnumSource(names = {"FORK", "SLURM"})
    void briefTasksInARowEachGetWhatTheFirstWouldUnderTheirOwnNames(Site site) {
        Result result = site.run("""
                seq 300 | sed 's/.*/A=b -n 2 env ARGUMENT=&/' >tasks
                jlaunch -l --tasks tasks >seen 2>/dev/null; echo $?
                for name in PMIX_NAMESPACE JLAUNCH_JOB OMPI_MCA_btl_sm_backing_directory; do
                  grep ":0] $name=" seen | cut -d= -f2 | sort -u | wc -l
                done
                grep -cE '^\\[([0-9]+):.] (JLAUNCH_TASK|ARGUMENT)=\\1$' seen
                grep -cE '^\\[[0-9]+:(.)] (PMI|PMIX)_RANK=\\1$' seen
                grep -c '] A=b$' seen
                names() { grep "^.$1:1]" seen | sed 's/^[^ ]* //; /^JLAUNCH_FILLED=/!s/=.*//; s/:[0-9a-f]*//g' | sort; }
                diff <(names 1) <(names 300) && echo same
                """);

        assertThat(result.lines()).containsExactly("0", "300", "300", "300", "1200", "1200", "600", "same");
    }

    @Test
    void briefTasksInARowAreEachKeptToTheCpuOfTheirSlot() {
        Result result = new LocalShell().run("""
                yes 'grep Cpus_allowed_list /proc/self/status' | head -500 >tasks
                taskset -c 0,1 jlaunch -l --tasks tasks | sed -E 's/^.([0-9]+):.*\\t/\\1 /' | sort -n >cpus
                tail -n +2 tasks.jlaunch-log | cut -f1,8 | sed 's/\\t.*:/ /' | sort -n | diff - cpus && wc -l <cpus
                """).succeeded();

        assertThat(result.lines()).containsExactly("500");
    }

    @Test
    void aProgramThatGoesAwayAmongBriefTasksIsLookedForAgain() {
        Result result = new LocalShell().run("""
                mkdir early late
                printf '#!/bin/sh\\necho early; [ $JLAUNCH_TASK != 20 ] || rm early/app\\n' >early/app
                printf '#!/bin/sh\\necho late; [ $JLAUNCH_TASK != 30 ] || rm late/app\\n' >late/app
                chmod +x */app; yes app | head -31 >tasks
                PATH=$PWD/early:$PWD/late:$PATH jlaunch -hosts localhost:1 --tasks tasks | uniq -c | xargs
                """);

        assertThat(result.lines()).containsExactly("20 early 10 late");
        assertThat(result.stderr()).containsPattern("task 31 .*cannot run app: not found on the PATH");
    }

    @Test
    void badLinesAreReportedByNumberBeforeAnythingStarts() {
        Result result = Site.FORK.run("""
                printf '%s\\r\\n' 'touch ran' '-n 19 true' "echo 'open" '-launcher ssh true' >tasks
                jlaunch --tasks tasks; echo $?; ls
                """);

        assertThat(result.lines()).containsExactly("2", "tasks");
        assertThat(result.stderr().lines())
                .containsExactly(
                        "jlaunch: tasks:2: the task can never fit: it needs 19 slots, and there are 18",
                        "jlaunch: tasks:3: the quote ' is not closed",
                        "jlaunch: tasks:4: -launcher is for the whole run, not for one task");
    }

    @Test
    void timeLimitsRetriesAndFailFastAreEachTasksOwn() {
        Result result = Site.FORK.run("""
                cat >tasks <<'END'
                sh -c 'echo try; test -e tried || { touch tried; exit 1; }'
                --timeout 1 sleep 600
                END
                jlaunch --retries 1 --task-output out --tasks tasks; echo $?; cat out/1.out
                printf '%s\\n' '-n 17 sleep 600' false '-n 18 touch late' | jlaunch --fail-fast --tasks -; echo $?; ls late
                """);

        assertThat(result.lines()).containsExactly("1", "try", "try", "1");
        assertThat(result.stderr())
                .contains("task 2 (tasks:2): the time limit of 1 s is up", "1 succeeded, 1 failed (2)\n")
                .contains("0 succeeded, 1 failed (2), 2 not finished");
    }

    @Test
    void aRunThatWasKilledResumesAndAChangedFileIsNoticed() {
        Result result = Site.FORK.run("""
                cat >tasks <<'END'
                -n 18 sh -c 'test $PMI_RANK != 0 || echo one'
                -n 18 sh -c 'test -e again || exit 5'
                sh -c 'test -e again || { touch waiting; sleep 600; }; echo three'
                END
                jlaunch --tasks tasks &
                until [ -e waiting ] && grep -q ^2 tasks.jlaunch-log; do sleep .05; done
                kill -KILL $!; wait; printf '3\\t0\\t1\\t17' >>tasks.jlaunch-log; touch again
                jlaunch --resume --tasks tasks; echo $?
                echo 'echo four' >>tasks
                jlaunch --resume=failed --tasks tasks; echo $?
                sed -i s/one/uno/ tasks
                jlaunch --resume --tasks tasks; echo $?
                """);

        assertThat(result.lines()).containsExactly("one", "three", "1", "four", "0", "2");
        assertThat(result.stderr())
                .contains("2 succeeded, 1 failed (2); 2 of them in an earlier run")
                .contains("jlaunch: tasks:1: the tasks have changed since tasks.jlaunch-log was written");
    }

    @Test
    void aTaskThatEndsWellOnSigtermIsNotLoggedAsFinished() {
        Result result = Site.FORK.run("""
                echo "sh -c 'trap exit\\\\ 0 TERM; touch up; sleep 600 & wait'" >tasks
                jlaunch --tasks tasks &
                until [ -e up ]; do sleep .05; done
                kill $!; wait $!; echo $?; cat tasks.jlaunch-log
                """);

        assertThat(result.lines()).containsExactly("143", "jlaunch-task-log 2");
    }

    @Test
    void aStreamRunsEachTaskAsItArrives() {
        Result result = Site.FORK.run("""
                { echo touch first; until [ -e first ]; do sleep .05; done; echo ' -nn'; printf 'echo last'; } | jlaunch --tasks -
                """);

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.lines()).containsExactly("last");
        assertThat(result.stderr()).contains("task 2 (stdin:2): there is no option '-nn'", "2 succeeded, 1 failed (2)");
    }

    @Test
    void aLostNodeEndsOnlyItsOwnTasks() {
        Result result = Site.FORK.run("""
                { echo "-host node2 sh -c 'kill -KILL \\$PPID; sleep 600'"; until [ -s err ]; do sleep .05; done
                  echo '-n 12 true'; } | jlaunch --tasks - 2>err; cat err
                """);

        assertThat(result.stdout())
                .contains("task 1 (stdin:1): lost the proxy on node2", "1 succeeded, 1 not finished");
    }

    @Test
    void thousandsOfTasksLeaveDescriptorsAndThreadsFlat() {
        Result result = new LocalShell().run("""
                look="-n 2 sh -c 'test \\$PMI_RANK = 1 || { sleep .2; echo \\$(ls /proc/\\$PPID/fd | wc -l) \\$(cat /proc/\\$PPID/task/*/comm | grep -vc worker); ls /proc/\\$PPID/task | wc -l >threads; }'"
                { echo "$look"; echo "$look"; yes echo | head -2000; echo "$look"; } >tasks
                jlaunch -hosts localhost:2 --tasks tasks | grep .; cat threads
                """).succeeded();

        assertThat(result.lines()).hasSize(4);
        // The pool has as many workers as were ever busy at once, which varies.
        assertThat(Integer.parseInt(result.lines().getLast())).isLessThan(32);
        assertThat(result.lines().get(2)).isEqualTo(result.lines().get(1));
    }
}
