package jlaunch.it.benchmark;

import static jlaunch.it.benchmark.Race.ratio;
import static jlaunch.it.benchmark.Race.row;
import static jlaunch.it.benchmark.Race.table;

import java.util.List;
import jlaunch.it.LocalShell;
import jlaunch.it.MpiLibrary;
import jlaunch.it.benchmark.Race.Times;
import org.junit.jupiter.api.Test;

/**
 * A cold MPI hello with only the start-up settings that hold on an InfiniBand node. jlaunch is shown a Mellanox adapter;
 * the libraries, under either launcher, see the machine as it is.
 */
class RdmaNodeBenchmark {
    private static final String ADAPTER = """
            source "$RESOURCES/fabric/trees"
            adapter n1 mlx5_0 MT4119 16.35 '4: ACTIVE'
            export JLAUNCH_SYSROOT=$PWD/trees/n1
            """;

    @Test
    void hello() {
        table("Library", "Ranks", "jlaunch", "Its own launcher", "Ratio");
        double logs = 0;
        for (MpiLibrary library : MpiLibrary.values()) {
            for (int ranks : new int[] {2, 16}) {
                String job = " -n " + ranks + " " + library.compile("benchmark/hello.c");
                List<Times> times = Race.run(
                        new LocalShell(),
                        ADAPTER + "export PATH=" + library.prefix() + "/bin:$PATH",
                        3,
                        "test $(grep -c ' of %1$d sum ') = %1$d".formatted(ranks),
                        "jlaunch" + job,
                        library.launcher() + (library.isOpenMpi() ? " --oversubscribe" : "") + job);
                double gain = times.get(1).median() / times.get(0).median();
                logs += Math.log(gain);
                row(library, ranks, times.get(0).show(), times.get(1).show(), ratio(gain));
            }
        }
        row("Geometric mean", "", "", "", ratio(Math.exp(logs / (2 * MpiLibrary.values().length))));
    }
}
