package jlaunch.it.benchmark;

import static jlaunch.it.benchmark.Race.round;
import static jlaunch.it.benchmark.Race.row;
import static jlaunch.it.benchmark.Race.table;
import static jlaunch.it.benchmark.Race.worldOf;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jlaunch.it.LocalShell;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Shell;
import jlaunch.it.Site;
import jlaunch.it.Stage;
import jlaunch.it.benchmark.Race.Times;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Prints the tables of docs/performance.md; scripts/benchmark runs it. It is no part of the test suite, and judges no
 * time: a method fails only if a timed command gives a wrong result.
 */
@TestMethodOrder(MethodOrderer.MethodName.class)
class Benchmark {
    private static final Shell LOCAL = new LocalShell();
    /** About what a rank of MPICH or Open MPI publishes on an InfiniBand node. */
    private static final int WIRE_UP_BYTES = 512;

    private static final String HYDRA = "mpiexec.mpich";
    private static final String OPEN_MPI = "mpiexec.openmpi --oversubscribe --bind-to none";

    @Test
    void pingPong() {
        table("One way, microseconds", "jlaunch", "With `--no-tuning`");
        for (MpiLibrary library : MpiLibrary.values()) {
            for (int bytes : new int[] {8, 1 << 20}) {
                String job = " -n 2 -bind-to core " + library.compile("benchmark/ping-pong.c") + " " + bytes;
                compareTuning(library + ", " + bytes + " bytes", job, "");
            }
        }
        String imb = MpiLibrary.INTEL_MPI.prefix() + "/bin/IMB-MPI1 PingPong -msglog 20:20";
        compareTuning(
                "IMB-MPI1 PingPong, 1048576 bytes",
                " -n 2 -bind-to core -genv LD_LIBRARY_PATH " + MpiLibrary.INTEL_MPI.prefix() + "/lib " + imb,
                " | awk '$1 == 1048576 { print \"took\", $3 * 1000 }'");
    }

    private static void compareTuning(String name, String job, String filter) {
        List<Times> times =
                Race.run(LOCAL, "", 7, "grep ^took", "jlaunch" + job + filter, "jlaunch --no-tuning" + job + filter);
        row(name, times.get(0).show(), times.get(1).show());
    }

    @Test
    void oneNode() throws IOException {
        table("Work", "jlaunch", "Peer", "Its time", "Ratio");
        versus(
                "Cold `-n 16 true`",
                LOCAL,
                EmptyJvm.setUp(),
                31,
                ":",
                "jlaunch -n 16 true",
                Map.of("Hydra", HYDRA + " -n 16 true", "Empty JVM", "$EMPTY"));
        String lines = " -l -n 4 seq 1000000";
        versus(
                "Labelled output, 4 million lines",
                LOCAL,
                "",
                3,
                "test $(wc -l) = 4000000",
                "jlaunch" + lines,
                Map.of("Hydra", HYDRA + lines));
        String big = "yes " + "x".repeat(74) + " | head -c 168750000 >big; export OUT=/dev/null";
        versus(
                "Plain output, 675 MB into a pipe",
                LOCAL,
                big,
                7,
                ":",
                counted("jlaunch -n 4 cat big"),
                Map.of("Hydra", counted(HYDRA + " -n 4 cat big"), "`cat`", counted("cat big big big big")));
        String remote = " -launcher fork -hosts 127.0.1.1,127.0.1.2 -ppn 2 -n 4 cat big";
        versus(
                "The same from two pretend hosts, which only jlaunch encrypts",
                LOCAL,
                big,
                7,
                ":",
                counted("jlaunch" + remote),
                Map.of("Hydra", counted(HYDRA + " -iface lo" + remote)));
        String exchange = " -launcher fork -hosts $HOSTS -ppn 32 -n 1024 " + Stage.compile("benchmark/exchange.c");
        for (int gets : new int[] {8, 256}) {
            versus(
                    "Exchange of 1,024 ranks on 32 hosts, " + gets + " gets each",
                    LOCAL,
                    "export HOSTS=$(seq -s, -f 127.0.1.%g 32)",
                    3,
                    "grep 'of 1024'",
                    "jlaunch" + exchange + " " + gets,
                    Map.of("Hydra", HYDRA + " -iface lo" + exchange + " " + gets));
        }
    }

    private static String counted(String command) {
        return "test $(" + command + " | wc -c) = 675000000";
    }

    @Test
    void threeNodes() {
        table("Work on three nodes", "jlaunch", "Peer", "Its time", "Ratio");
        // Hydra and Open MPI look for the hosts of the environment, as jlaunch does.
        String hello = " -n 6 -ppn 2 " + MpiLibrary.MPICH_4.hello();
        versus(
                "Grid Engine, `true`",
                Site.SGE,
                "",
                7,
                ":",
                "jlaunch -n 18 true",
                Map.of(
                        "Hydra",
                        HYDRA + " -n 18 true",
                        "Open MPI",
                        OPEN_MPI + " -n 18 true",
                        "One bare `qrsh`",
                        "qrsh -inherit node2 true"));
        versus("ssh, MPI hello", Site.SSH, "", 9, worldOf(6), "jlaunch" + hello, Map.of("Hydra", HYDRA + hello));
        versus(
                "Slurm, MPI hello",
                Site.SLURM,
                "",
                9,
                worldOf(6),
                "jlaunch" + hello,
                Map.of(
                        "Hydra",
                        HYDRA + hello,
                        "`srun --mpi=pmi2`",
                        "srun --mpi=pmi2 -n 6 --ntasks-per-node=2 " + MpiLibrary.MPICH_4.hello()));
        versus(
                "JSch, `true`",
                Site.JSCH,
                "",
                7,
                ":",
                "jlaunch true",
                Map.of("jlaunch over ssh", "jlaunch -launcher ssh true"));
    }

    @Test
    void attached() {
        table("Inside `--keep`", "jlaunch", "Peer", "Its time", "Ratio");
        for (int before : new int[] {0, 300}) {
            attached("One node, `-n 3 true`", LOCAL, " -n 3 true", before, 101);
            attached("Slurm, six ranks on three nodes", Site.SLURM, " -n 6 -ppn 2 true", before, 31);
            attached("ssh, the same", Site.SSH, " -n 6 -ppn 2 true", before, 31);
            attached("Grid Engine, the same", Site.SGE, " -n 6 -ppn 2 true", before, 7);
        }
    }

    /**
     * The JVMs compile their code during the first launches, so those are timed apart from later ones. Stdin stays open, as
     * Hydra may die of SIGPIPE if it ends just as the program does.
     */
    private static void attached(String work, Shell site, String job, int before, int rounds) {
        String earlier =
                "mkfifo idle; for _ in $(seq %d); do jlaunch%s </dev/null || exit; done".formatted(before, job);
        versus(
                work + (before == 0 ? "" : ", after " + before + " launches"),
                Race.kept(site, ""),
                earlier,
                rounds,
                ":",
                "jlaunch" + job + " <>idle",
                Map.of("Hydra", HYDRA + job + " <>idle"));
    }

    @Test
    void resources() {
        table("Resources", "Result");
        List<String> proxy = LOCAL.run("""
                look() { awk '/^RssAnon|^VmRSS/ { printf "%d ", $2 / 1024 }' /proc/$1/status; cat /proc/$1/task/*/schedstat | awk '{ t += $1 } END { print t }'; }
                export -f look
                jlaunch -launcher fork -hosts a:16 bash -c 'test $PMI_RANK != 0 || { sleep 1; look $PPID; sleep 10; look $PPID; }; test $PMI_RANK = 0 || sleep 11'
                """).succeeded().lines();
        String[] before = proxy.get(0).split(" ", -1);
        double cpu = (Double.parseDouble(proxy.get(1).split(" ", -1)[2]) - Double.parseDouble(before[2])) / 1e6;
        row("A proxy with 16 ranks", before[0] + " MB resident, " + before[1] + " MB of that its own heap and stacks");
        row("Its CPU time in 10 quiet seconds", round(cpu) + " ms");
        List<String> samples =
                LOCAL.run("""
                echo 'echo $(awk "/^VmRSS/ { print int(\\$2 / 1024) }" /proc/$PPID/status) MB, $(ls /proc/$PPID/fd | wc -l) descriptors, $(ls /proc/$PPID/task | wc -l) threads' >look
                { for n in 10000 40000 50000; do yes true | head -$n; echo '-n 2 sh look'; done; } | jlaunch -l -hosts localhost:2 --tasks - | grep ':0]'
                """, Duration.ofMinutes(10)).succeeded().lines();
        samples.forEach(sample -> row(
                "The launcher at task " + sample.substring(1, sample.indexOf(':')),
                sample.substring(sample.indexOf(' ') + 1)));
    }

    @Test
    void otherFeatures() {
        table("Feature", "Small", "Large");
        String slurm = "SLURM_JOB_ID=1 SLURM_JOB_NODELIST=n[1-10000] SLURM_TASKS_PER_NODE='100(x10000)' ";
        sizes("`--explain`: this machine; 10,000 hosts", "jlaunch --explain true", slurm + "jlaunch --explain true");
        sizes(
                "`--doctor`: this machine; 32 pretend hosts",
                "jlaunch --doctor",
                "jlaunch --doctor -launcher fork -hosts n[1-32]");
        sizes("`--prolog=export`: no job; 10,000 hosts", "jlaunch --prolog=export", slurm + "jlaunch --prolog=export");
        String crash = " -n 15 sleep 600 : -n 1 bash -c 'sleep .5; echo ${EPOCHREALTIME/./} >killed; kill -KILL $$';"
                + " echo took $((${EPOCHREALTIME/./} - $(<killed)))";
        sizes(
                "From the crash of one of 16 ranks to the exit: one node; three pretend hosts",
                "jlaunch" + crash,
                "jlaunch -launcher fork -hosts n[1-3]:6" + crash);
        String pmix = MpiLibrary.OPEN_MPI_5.hello().toString();
        sizes("PMIx, Open MPI 5's hello: 2 ranks; 64", "jlaunch -n 2 " + pmix, "jlaunch -n 64 " + pmix);
        String remote = " | jlaunch -launcher fork -hosts a wc -c";
        sizes("stdin to a remote rank: 1 kB; 1 GB", "head -c 1K /dev/zero" + remote, "head -c 1G /dev/zero" + remote);
        String output = "jlaunch -launcher fork -hosts a head -c %s /dev/zero >/dev/null";
        sizes("Output of a remote rank: 1 kB; 1 GB", output.formatted("1K"), output.formatted("1G"));
        sizes(
                "Pretend hosts, `true`: 2 with 2 ranks; 64 with 2,048",
                "jlaunch -launcher fork -hosts a,b true",
                "jlaunch -launcher fork -hosts n[1-64]:32 true");
    }

    private static void sizes(String name, String small, String large) {
        List<Times> times = Race.run(LOCAL, "", 3, ":", small, large);
        row(name, times.get(0).show(), times.get(1).show());
    }

    @Test
    void scale() throws IOException, InterruptedException {
        table("Simulated proxies", "Ranks", "ssh: CPU ms", "ssh: peak MB", "Slurm: CPU ms", "Slurm: peak MB");
        for (int nodes = 10; nodes <= 10_000; nodes *= 10) {
            int ranksEach = nodes < 10_000 ? 100 : 16;
            List<Object> cells =
                    new ArrayList<>(List.of(round(nodes).replace(".0", ""), round(1.0 * ranksEach * nodes)));
            for (boolean tree : new boolean[] {true, false}) {
                Simulation.Usage usage = Simulation.run(nodes, ranksEach, WIRE_UP_BYTES, tree);
                cells.addAll(List.of(round((double) usage.cpu().toMillis()), usage.peakMegabytes()));
            }
            row(cells.toArray());
        }
    }

    private static void versus(
            String work, Shell shell, String setUp, int rounds, String check, String ours, Map<String, String> peers) {
        List<String> names = peers.keySet().stream().sorted().toList();
        List<String> commands = new ArrayList<>(List.of(ours));
        names.forEach(name -> commands.add(peers.get(name)));
        List<Times> times = Race.run(shell, setUp, rounds, check, commands.toArray(String[]::new));
        for (int i = 1; i < times.size(); i++) {
            row(
                    i == 1 ? work : "",
                    i == 1 ? times.get(0).show() : "",
                    names.get(i - 1),
                    times.get(i).show(),
                    times.get(0).against(times.get(i)));
        }
    }
}
