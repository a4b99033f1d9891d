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

    /** Has a launch with {@code --usage=json} say that it took as long as its longest rank. */
    private static final String LONGEST_RANK = """
             2>usage >ranks && tr -d ' \\n' <usage | sed 's/.*"rank_wall_seconds"//; s/}.*//; s/.*"most"://' |
            awk '{ print "took", int($1 * 1e6) }' | cat - ranks""";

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
                "Cold against that");
        List<double[]> gains = new ArrayList<>();
        for (MpiLibrary library : MpiLibrary.values()) {
            for (int ranks : new int[] {2, 16}) {
                String job = job(library, ranks);
                List<Times> times = Race.run(
                        new LocalShell(),
                        ADAPTER + sameSettings(library, ranks),
                        ranks == 2 ? 5 : 3,
                        worldOf(ranks),
                        peer(library) + job,
                        "jlaunch" + job,
                        "JLAUNCH_SYSROOT=$PWD/trees/n1 jlaunch" + job,
                        "env $SETTINGS " + peer(library) + job,
                        "jlaunch -genv LD_PRELOAD libm.so.6" + job);
                double[] gain = {gain(times, 1, 0), gain(times, 2, 0), gain(times, 1, 3), gain(times, 4, 0)};
                gains.add(gain);
                row(
                        library,
                        ranks,
                        times.get(0).show(),
                        times.get(1).show(),
                        ratio(gain[0]),
                        ratio(gain[3]),
                        ratio(gain[1]),
                        times.get(3).show(),
                        ratio(gain[2]));
            }
        }
        row("Geometric mean", "", "", "", mean(gains, 0), mean(gains, 3), mean(gains, 1), "", mean(gains, 2));
    }

    /** The longest life of a rank is what a launcher would take that took no time itself. */
    @Test
    void insideKeep() {
        table(
                "Library",
                "Ranks",
                "Own launcher, same settings",
                "A new keeper",
                "Ratio",
                "After 20 launches",
                "Ratio",
                "The ranks alone",
                "Ratio");
        List<double[]> gains = new ArrayList<>();
        for (MpiLibrary library : MpiLibrary.values()) {
            for (int ranks : new int[] {2, 16}) {
                String job = job(library, ranks);
                String peer = "env $SETTINGS " + peer(library) + job;
                String setUp = sameSettings(library, ranks);
                String warm =
                        "for _ in {1..20}; do jlaunch --usage=json" + job(library, 2) + " &>/dev/null; done; sleep 1\n";
                int rounds = ranks == 2 ? 7 : 3;
                List<Times> first = Race.run(KEPT, setUp, rounds, worldOf(ranks), peer, "jlaunch" + job);
                List<Times> later = Race.run(
                        KEPT,
                        setUp + warm,
                        rounds,
                        worldOf(ranks),
                        peer,
                        "jlaunch" + job,
                        "jlaunch --usage=json" + job + LONGEST_RANK);
                double[] gain = {gain(first, 1, 0), gain(later, 1, 0), gain(later, 2, 0)};
                gains.add(gain);
                row(
                        library,
                        ranks,
                        later.get(0).show(),
                        first.get(1).show(),
                        ratio(gain[0]),
                        later.get(1).show(),
                        ratio(gain[1]),
                        later.get(2).show(),
                        ratio(gain[2]));
            }
        }
        row("Geometric mean", "", "", "", mean(gains, 0), "", mean(gains, 1), "", mean(gains, 2));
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

    private static String peer(MpiLibrary library) {
        return library.launcher() + (library.isOpenMpi() ? " --oversubscribe" : "");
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
