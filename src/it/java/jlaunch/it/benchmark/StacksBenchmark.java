package jlaunch.it.benchmark;

import static jlaunch.it.benchmark.Race.round;
import static jlaunch.it.benchmark.Race.row;
import static jlaunch.it.benchmark.Race.table;

import java.time.Duration;
import java.util.List;
import jlaunch.it.LocalShell;
import jlaunch.it.Stage;
import org.junit.jupiter.api.Test;

/** The stacks of 1,024 sleeping ranks on pretend hosts, beside the time that eu-stack alone takes for them on all cores. */
class StacksBenchmark {
    @Test
    void stacks() {
        table("Stacks of 1,024 ranks, ms", "`jlaunch --inspect`", "`eu-stack -p` on all cores", "Goal");
        for (int hosts : new int[] {4, 32}) {
            List<Double> millis = new LocalShell()
                            .run("""
                            jlaunch -launcher fork -hosts 'n[1-%d]' -n 1024 sh -c 'echo $$; exec "$0" 0' %s >out &
                            job=$!
                            trap 'kill $job; wait' EXIT
                            until [ "$(wc -l <out)" = 2048 ]; do sleep .2; done
                            timed() { local start=${EPOCHREALTIME/.}; "$@" >seen; echo $((${EPOCHREALTIME/.} - start)); }
                            timed jlaunch --inspect $job
                            grep -Eq '^  ranks 0-1023 +sleep <- wait_here <- main$' seen || exit
                            grep -v holding out | timed xargs -P "$(nproc)" -n 1 eu-stack -p
                            [ "$(grep -c wait_here seen)" = 1024 ]
                            """.formatted(hosts, Stage.compile("inspect/hold.c")), Duration.ofMinutes(5))
                            .succeeded()
                            .lines()
                            .stream()
                            .map(micros -> Double.parseDouble(micros) / 1000)
                            .toList();
            row(hosts + " hosts", round(millis.get(0)), round(millis.get(1)), round(millis.get(1) + 1000));
        }
    }
}
