package jlaunch.it.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import jlaunch.it.LocalShell;
import jlaunch.it.Result;
import jlaunch.it.Shell;
import jlaunch.it.Site;
import jlaunch.it.Stage;
import org.junit.jupiter.api.Test;

/** What ranks used, and the limits that they die of. */
class UsageIT {
    private static final String HOLD = "hold=" + Stage.compile("inspect/hold.c");
    private static final Shell HERE = new LocalShell().after(HOLD);

    @Test
    void theFiguresAreThoseOfTheRanksAndTheTrafficThatOfTheirNodes() {
        Result result = Site.SLURM.after(HOLD).run("""
                jlaunch --usage=json -ppn 1 -n 3 bash -c '
                  case $PMI_RANK in
                    0) head -c 20M /dev/zero | ssh node2 "cat >/dev/null"; touch sent ;;
                    1) until [ -e sent ]; do sleep .1; done; exec $0 200 0 ;;
                    2) $0 300 0; ulimit -St 1; trap exit XCPU; while :; do :; done ;;
                  esac' $hold >/dev/null 2>usage
                python3 - <<'END'
                import json
                usage = json.load(open('usage'))
                peak, cpu = usage['rank_peak_memory_bytes'], usage['rank_cpu_seconds']
                print(usage['ranks'], peak['median'] // (10 << 20), peak['most'] // (10 << 20), peak['most_by'], peak['upper_bounds'])
                print(cpu['most'] > .5, usage['wall_seconds'] >= usage['rank_wall_seconds']['most'] >= cpu['most'] - .1)
                for it in usage['traffic']:
                    if it['device'] == 'eth0':
                        print(it['host'], it['kind'], it['sent'] // (10 << 20), it['received'] // (10 << 20))
                END
                """);

        assertThat(result.succeeded().lines())
                .containsExactly(
                        "3 20 30 rank 2 on node3 ['least']",
                        "True True",
                        "node1 Ethernet 2 0",
                        "node2 Ethernet 0 2",
                        "node3 Ethernet 0 0");
    }

    @Test
    void aRunOfTasksIsReportedOnceAndEachTasksFiguresAreLogged() {
        Result result = HERE.run("""
                printf '%s\\n' "$hold 100 0" "-n 2 $hold 200 0" false >tasks
                jlaunch --usage -hosts localhost:2 --tasks tasks >/dev/null
                awk -F'\\t' '$1 == 2 { print ($9 > 0), int($10 / 10240) }' tasks.jlaunch-log
                """);

        assertThat(result.lines()).containsExactly("1 20");
        assertThat(result.stderr())
                .containsOnlyOnce("jlaunch: 4 ranks used ")
                .containsPattern(
                        "\n  peak memory +<= \\d+ MiB +10\\d MiB +20\\d MiB +task 2.*, rank \\d on localhost\n");
    }

    @Test
    void aLimitThatEndsARankIsNamed() {
        Result result = HERE.run("""
                jlaunch -launcher fork -hosts a -n 1 bash -c 'ulimit -t 1; while :; do :; done'; echo $?
                (ulimit -c 0; ulimit -S -f 100; jlaunch -launcher fork -hosts a -n 1 dd if=/dev/zero of=big); echo $?
                """);

        assertThat(result).isEqualTo(new Result(0, "137\n153\n", """
                        jlaunch: rank 0 on a was killed by SIGKILL at its CPU time limit of 1 s (ulimit -t)
                        jlaunch: rank 0 on a was killed by SIGXFSZ at its file size limit of 100 KiB (ulimit -f)
                        """));
    }
}
