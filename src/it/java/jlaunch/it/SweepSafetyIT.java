package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** No run of a task file loses what another has done, and none takes the machine's faults for its tasks' own. */
class SweepSafetyIT {
    /** {@code logged} prints the number and status of each record. */
    private static final String TOOLS =
            "logged() { grep '^[0-9]' ${1:-t}.jlaunch-log | cut -f1,2 | tr '\\t' : | sort -n | xargs; }";

    private final Shell shell = new LocalShell().after(TOOLS);

    @Test
    void aRerunRunsEveryTaskAndKeepsTheEarlierOutput() {
        Result result = shell.run("""
                printf '%s\\n' 'printenv RUN' '-outfile-pattern own printenv RUN' '-outfile-pattern link printenv RUN' >t
                ln -s target link
                for RUN in a b c; do RUN=$RUN jlaunch --task-output out --tasks t; done
                grep . out/* own* target; ls out
                """).succeeded();

        assertThat(String.join(" ", result.lines()))
                .isEqualTo("out/1.out:c out/1.out.1:a out/1.out.2:b own:c own.1:a own.2:b target:a target:b target:c"
                        + " 1.err 1.out 1.out.1 1.out.2 2.err 3.err");
        assertThat(result.stderr()).contains("running every task, though t.jlaunch-log has 3 that succeeded");
    }

    @Test
    void aRerunThatIsCutShortCostsOnlyTheTaskThatItHadStarted() {
        Result result = shell.run("""
                echo 'echo $RUN; echo $RUN$JLAUNCH_TASK >>ran; [ $RUN$JLAUNCH_TASK != b2 ] || { touch stuck; sleep 600; }' >job
                yes sh job | head -4 >t
                sweep='jlaunch -hosts localhost:1 --task-output out --tasks t'
                RUN=a $sweep
                RUN=b $sweep & until [ -e stuck -a -s out/2.out ] && [ $(logged | wc -w) = 5 ]; do sleep .05; done; kill -KILL $!; wait
                RUN=c $sweep --resume; RUN=d $sweep --resume=older
                xargs <ran; cat out/2.out.* out/2.out | xargs
                """).succeeded();

        assertThat(result.lines()).containsExactly("a1 a2 a3 a4 b1 b2 c2 d3 d4", "a b c");
        assertThat(result.stderr()).contains("3 of them in an earlier run, 2 before the last run without --resume");
    }

    @Test
    void whenTheOnlyNodeIsLostEveryTaskIsLeftToBeResumed() {
        Result result = shell.run("""
                { echo "sh -c 'test -e again || kill -KILL \\$PPID'"; yes true | head -199; } >t
                sweep='jlaunch -launcher fork -hosts a:1 --tasks t'
                $sweep 2>err; echo $? $(logged); wc -l <err; tail -1 err >&2
                touch again; $sweep --resume; echo $? $(logged | wc -w)
                """);

        assertThat(result.lines()).containsExactly("125", "3", "0 200");
        assertThat(result.stderr()).contains("0 succeeded, 200 not finished", "200 succeeded\n");
    }

    @Test
    void tasksThatNeedALostNodeAreLeftAndTheOthersRun() {
        Result result = shell.run("""
                { echo "-host a sh -c 'kill -KILL \\$PPID'"; yes -- $'-n 2 true\\nsh -c "exit 125"' | head -6; } >t
                jlaunch -launcher fork -hosts a:1,b:1 --tasks t; echo $? $(logged)
                """);

        assertThat(result.lines()).containsExactly("125 3:125 5:125 7:125");
        assertThat(result.stderr())
                .containsOnlyOnce("needs a node that is lost")
                .contains("4 not finished");
    }

    @Test
    void aFullDiskStopsTheRunWhetherItHoldsTheOutputOrTheLog() {
        Result result = shell.run("""
                yes "sh -c 'echo x; echo >>ran; sleep .1; exit \\$STATUS'" | head -100 >t
                for STATUS in 0 7; do
                  STATUS=$STATUS jlaunch -hosts localhost:2 --tasks t >/dev/full; echo $? $(logged) $(($(wc -l <ran) < 20))
                done
                yes true | head -1000 >u
                (ulimit -f 1; jlaunch -hosts localhost:2 --tasks u 2>&1; echo $? >status) | cat >&2; cat status
                jlaunch -hosts localhost:2 --resume --tasks u 2>&1 | grep -c '1000 succeeded; [0-9]* of them in an earlier'
                """);

        assertThat(result.lines()).containsExactly("125 1", "125 1", "125", "1");
        assertThat(result.stderr())
                .contains("cannot write stdout: No space left on device", "0 succeeded, 100 not finished")
                .contains("cannot write the task log u.jlaunch-log: File too large", "--resume runs the rest");
    }

    @Test
    void aNodeThatIsShortOfDescriptorsRunsFewerTasksAtATime() {
        Result result = shell.run("""
                yes sleep .3 | head -60 >t
                (ulimit -n 150; jlaunch -hosts localhost:60 --task-output out --tasks t); echo $? $(logged | wc -w)
                """);

        assertThat(result.lines()).containsExactly("0 60");
        assertThat(result.stderr()).containsOnlyOnce("running fewer tasks at a time");
    }

    @Test
    void aTaskThatTheSchedulerEndsBeforeItSignalsJlaunchHasNotFailed() {
        Result result = shell.run("""
                echo "sh -c 'echo \\$\\$ >pid; exec sleep 600'" >t
                jlaunch --tasks t & until [ -s pid ]; do sleep .05; done
                kill $(<pid); while [ -e /proc/$(<pid) ]; do :; done; kill $!; wait $!; echo $? $(logged)
                """);

        assertThat(result.lines()).containsExactly("143");
    }

    @Test
    void aFileAtTheLimitIsCheckedAndRunInHalfAGigabyteOfAddressSpace() {
        Result result = shell.run("""
                ulimit -v 524288
                { echo false; yes "true $(printf %0200d 0)"; } | head -c $((64 << 20)) >t
                jlaunch --fail-fast -hosts localhost:1 --tasks t; echo $?
                echo >>t; jlaunch --tasks t; echo $?; rm t
                """);

        assertThat(result.lines()).containsExactly("1", "2");
        assertThat(result.stderr()).contains("325773 tasks in", "the task file t is larger than the limit of 64 MiB");
    }

    @Test
    void aFileThatIsRewrittenDuringItsRunIsRunAsItWasChecked() {
        Result result = shell.run("""
                { echo 'truncate -s 0 t'; yes true | head -300; yes '# padding' | head -200000; echo echo last; } >t
                jlaunch -hosts localhost:1 --tasks t
                """).succeeded();

        assertThat(result.lines()).containsExactly("last");
    }
}
