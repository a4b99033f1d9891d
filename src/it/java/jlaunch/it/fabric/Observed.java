package jlaunch.it.fabric;

import java.time.Duration;
import java.util.List;
import jlaunch.it.Hello;
import jlaunch.it.Result;
import jlaunch.it.Shell;

/** A two-rank hello on the emulated machines, and how many packets node1's verbs device sent meanwhile. */
record Observed(Result result, long packets, Duration took) {
    /** A launch takes ten seconds on an idle machine. */
    static Observed of(Shell shell, String launch) {
        return of(shell, launch, Duration.ofMinutes(4));
    }

    static Observed of(Shell shell, String launch, Duration limit) {
        long start = System.nanoTime();
        Result result = shell.run("""
                sent() { cat /sys/class/infiniband/rxe0/ports/1/hw_counters/sent_pkts; }
                before=$(sent)
                timeout -k 3 %d env JLAUNCH_START_TIMEOUT=200 %s; status=$?
                echo "packets $(($(sent) - before))"
                exit $status
                """.formatted(limit.toSeconds(), launch), limit.plus(Shell.LIMIT));
        String stdout = result.stdout();
        int count = stdout.lastIndexOf("packets ");
        if (count < 0) {
            throw new AssertionError("the launch did not run: " + result);
        }
        return new Observed(
                new Result(result.status(), stdout.substring(0, count), result.stderr()),
                Long.parseLong(stdout.substring(count + "packets ".length()).strip()),
                Duration.ofNanos(System.nanoTime() - start));
    }

    boolean formedWorld() {
        return result.status() == 0 && result.lines().containsAll(Hello.onNodes(1, 1));
    }

    String fabric() {
        return packets > 0 ? "RoCE" : "TCP";
    }

    /** The fabric that jlaunch's trace names. */
    String said() {
        return result.stderr()
                .lines()
                .filter(line -> line.contains("Fabric: "))
                .map(line -> line.matches("(?i).*Fabric: (--fabric )?roce.*") ? "RoCE" : "TCP")
                .findFirst()
                .orElse("nothing");
    }

    /** What the MPI library printed. */
    List<String> noise() {
        return (result.stdout() + result.stderr())
                .lines()
                .filter(line -> !line.matches("rank \\d of 2 .*|jlaunch: .*|  node.*|    fix: .*"))
                .toList();
    }

    String outcome() {
        if (!formedWorld()) {
            return result.status() == 124 || result.status() == 137 ? "hangs" : "fails";
        }
        return fabric() + (noise().isEmpty() ? "" : ", with warnings");
    }
}
