package jlaunch.it.benchmark;

import static jlaunch.it.benchmark.Race.ratio;
import static jlaunch.it.benchmark.Race.row;
import static jlaunch.it.benchmark.Race.table;
import static jlaunch.it.benchmark.Race.worldOf;

import java.util.ArrayList;
import java.util.List;
import jlaunch.it.LocalShell;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Shell;
import jlaunch.it.benchmark.Race.Times;
import org.junit.jupiter.api.Test;

/** An MPI hello on one node, from start to exit, against each library's own launcher. */
class HelloBenchmark {
    private static final Shell KEPT = Race.kept(new LocalShell(), "-hosts localhost:16");

    /** jlaunch is shown a Mellanox adapter. The libraries, under either launcher, see the machine as it is. */
    private static final String ADAPTER = """
            source "$RESOURCES/fabric/trees"
            adapter n1 mlx5_0 MT4119 16.35 '4: ACTIVE'
            """;

    /** All in one race: a launch without the keeper's variables is a cold one. */
    @Test
    void hello() {
        table(
                "Library",
                "Ranks",
                "Own launcher",
                "Cold",
                "Ratio",
                "With another library",
                "Cold, RDMA node's settings",
                "Own launcher, same settings",
                "Cold against that",
                "Inside `--keep`",
                "Against that");
        List<double[]> gains = new ArrayList<>();
        for (MpiLibrary library : MpiLibrary.values()) {
            for (int ranks : new int[] {2, 16}) {
                String job = job(library, ranks);
                String peer = library.launcher() + (library.isOpenMpi() ? " --oversubscribe" : "") + job;
                String cold = "JLAUNCH_KEPT= JLAUNCH_KEPT_DESK= ";
                List<Times> times = Race.run(
                        KEPT,
                        ADAPTER + sameSettings(library, ranks),
                        ranks == 2 ? 5 : 3,
                        worldOf(ranks),
                        peer,
                        cold + "jlaunch" + job,
                        cold + "JLAUNCH_SYSROOT=$PWD/trees/n1 jlaunch" + job,
                        "env $SETTINGS " + peer,
                        "jlaunch" + job,
                        cold + "jlaunch -genv LD_PRELOAD libm.so.6" + job);
                double[] gain = {
                    gain(times, 1, 0), gain(times, 2, 0), gain(times, 1, 3), gain(times, 4, 3), gain(times, 5, 0)
                };
                gains.add(gain);
                row(
                        library,
                        ranks,
                        times.get(0).show(),
                        times.get(1).show(),
                        ratio(gain[0]),
                        ratio(gain[4]),
                        ratio(gain[1]),
                        times.get(3).show(),
                        ratio(gain[2]),
                        times.get(4).show(),
                        ratio(gain[3]));
            }
        }
        row(
                "Geometric mean",
                "",
                "",
                "",
                mean(gains, 0),
                mean(gains, 4),
                mean(gains, 1),
                "",
                mean(gains, 2),
                "",
                mean(gains, 3));
    }

    /** Open MPI 5's own way to keep its daemons. */
    @Test
    void persistentDaemons() {
        MpiLibrary library = MpiLibrary.OPEN_MPI_5;
        table("Two ranks", "Inside `--keep`", "`prun` on a running `prte`, same settings", "Ratio");
        String daemons = sameSettings(library, 2) + """
                mkfifo ready; env $SETTINGS prte --report-uri uri >ready 2>/dev/null &
                trap 'pterm --dvm-uri file:uri >/dev/null' EXIT; exec 5<ready; read -ru 5 _
                """;
        for (String job : List.of(" -n 2 true", job(library, 2))) {
            boolean hello = !job.endsWith("true");
            List<Times> times = Race.run(
                    KEPT,
                    daemons,
                    15,
                    hello ? worldOf(2) : ":",
                    "env timeout -s KILL 20 jlaunch -stdin none" + job,
                    "env $SETTINGS timeout -s KILL 20 prun --dvm-uri file:uri --stdin none" + job);
            row(
                    hello ? "MPI hello" : "`true`",
                    times.get(0).show(),
                    times.get(1).show(),
                    ratio(gain(times, 0, 1)));
        }
    }

    private static String job(MpiLibrary library, int ranks) {
        return " -n " + ranks + " " + library.compile("benchmark/hello.c");
    }

    /** Puts in {@code $SETTINGS} what jlaunch would set to speed up MPI_Init, with a topology file made beforehand. */
    private static String sameSettings(MpiLibrary library, int ranks) {
        return """
                export PATH=%s/bin:$PATH
                lstopo-no-graphics --whole-system topology.xml
                jlaunch --explain%s | grep -E '^  (UCX_|FI_|I_MPI_|MPIR_CVAR_|HWLOC_|OMPI_MCA_(pml|btl|mtl|osc|coll)=)' |
                  sed -E "s/  \\(jlaunch.*//; s/'//g; s#(HWLOC_XMLFILE=).*#\\1$PWD/topology.xml#" | xargs >settings
                export SETTINGS=$(<settings)
                """.formatted(library.prefix(), job(library, ranks));
    }

    private static double gain(List<Times> times, int ours, int peer) {
        return times.get(peer).median() / times.get(ours).median();
    }

    private static String mean(List<double[]> gains, int column) {
        return ratio(Math.exp(gains.stream()
                .mapToDouble(gain -> Math.log(gain[column]))
                .average()
                .orElseThrow()));
    }
}
