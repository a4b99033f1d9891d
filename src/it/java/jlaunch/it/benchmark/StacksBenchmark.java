package jlaunch.it.benchmark;

import static jlaunch.it.benchmark.Race.round;
import static jlaunch.it.benchmark.Race.row;
import static jlaunch.it.benchmark.Race.table;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import jlaunch.it.LocalShell;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Stage;
import org.junit.jupiter.api.Test;

/**
 * The stacks of 1,024 sleeping ranks on pretend hosts, beside the time that eu-stack alone takes for them on all cores.
 * The ranks wait in three places, as in a job that hangs; or each at a depth of its own, so that no two are alike.
 */
class StacksBenchmark {
    @Test
    void stacks() {
        table("Stacks of 1,024 ranks, ms", "`jlaunch --inspect`", "`eu-stack -p` on all cores", "Goal");
        Path plain = Stage.compile("inspect/places.c");
        time("4 hosts, three places", plain, 4, 0);
        time("32 hosts, three places", plain, 32, 0);
        time("32 hosts, no two of a host alike", plain, 32, 1);
        time(
                "The same, linked with MPICH",
                MpiLibrary.MPICH_4.compile("inspect/places.c", "-Wl,--no-as-needed"),
                32,
                1);
    }

    private static void time(String work, Path program, int hosts, int depth) {
        List<Double> millis = new LocalShell()
                .run("""
                jlaunch -launcher fork -hosts 'n[1-%d]' -n 1024 sh -c 'echo $$; exec "$0" %d' %s >out &
                job=$!
                trap 'kill $job; wait' EXIT
                until [ "$(wc -l <out)" = 2048 ]; do sleep .2; done
                timed() { local start=${EPOCHREALTIME/.}; "$@" >seen; echo $((${EPOCHREALTIME/.} - start)); }
                timed jlaunch --inspect $job
                [ "$(grep -c ' <- ' seen) $(grep -Ec ' sleep <- (first|second|third) <- descend <- main$' seen)" = '3 3' ] || exit
                grep -v holding out | timed xargs -P "$(nproc)" -n 1 eu-stack -p
                [ "$(grep -c ' main$' seen)" = 1024 ]
                """.formatted(hosts, depth, program), Duration.ofMinutes(5)).succeeded().lines().stream()
                        .map(micros -> Double.parseDouble(micros) / 1000)
                        .toList();
        row(work, round(millis.get(0)), round(millis.get(1)), round(millis.get(1) + 1000));
    }
}
