package jlaunch.it.benchmark;

import static jlaunch.it.benchmark.Race.round;
import static jlaunch.it.benchmark.Race.row;
import static jlaunch.it.benchmark.Race.table;

import java.util.ArrayList;
import java.util.List;
import jlaunch.it.LocalShell;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Shell;
import jlaunch.it.Site;
import jlaunch.it.benchmark.Race.Times;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * {@code --tasks} beside {@code xargs -P}, over the bare program and over other launchers. Every peer really runs all the
 * tasks, as many at a time as fit jlaunch's slots. Each task gets its number as an argument. jlaunch's times include its
 * start-up and its log.
 */
@TestMethodOrder(MethodOrderer.MethodName.class)
class TasksBenchmark {
    private static final Shell LOCAL = new LocalShell();
    private static final int CPUS = Runtime.getRuntime().availableProcessors();
    private static final int CLUSTER_SLOTS = 3 * Site.SLOTS;
    private static final String HYDRA = "mpiexec.mpich ";

    /** Without these, steps wait for one another's CPUs and memory, and then sleep before they ask again. */
    private static final String SIDE_BY_SIDE = "env SLURM_OVERLAP=1 ";

    private record Peer(String name, String command) {}

    /** @param lines how many each task prints */
    private record Work(String name, int tasks, int atOnce, String line, int lines) {}

    @Test
    void oneNode() {
        heading("Tasks on one node");
        for (int tasks : new int[] {2000, 10_000, 30_000}) {
            race(LOCAL, new Work("`true`", tasks, CPUS, "true", 0), new Peer("`xargs -P`", "true"));
        }
    }

    @Test
    void oneNodeWithWork() {
        heading("Tasks on one node");
        race(
                LOCAL,
                new Work("`echo`", 1000, CPUS, "echo", 1),
                new Peer("`xargs -P`", "echo"),
                new Peer("`xargs -P` over Hydra", HYDRA + "-n 1 echo"));
        race(
                LOCAL,
                new Work("10 ms of sleep", 400, CPUS, "sh -c 'sleep .01'", 0),
                new Peer("`xargs -P`", "sh -c 'sleep .01'"));
        String hello = "-n 1 " + MpiLibrary.MPICH_4.hello();
        race(LOCAL, new Work("MPI hello", 20, CPUS, hello, 1), new Peer("`xargs -P` over Hydra", HYDRA + hello));
    }

    @Test
    void threeNodesUnderSlurm() {
        heading("Tasks on three nodes, under Slurm");
        race(
                Site.SLURM,
                sixRanks(),
                new Peer("`xargs -P` over Hydra", SIDE_BY_SIDE + HYDRA + sixRanks().line),
                new Peer("`xargs -P` over `srun`", SIDE_BY_SIDE + "srun -N 3 -n 6 --ntasks-per-node=2 echo"));
        race(
                Site.SLURM,
                new Work("one-rank `echo`", 180, CLUSTER_SLOTS, "echo", 1),
                new Peer("`xargs -P` over `srun`", SIDE_BY_SIDE + "srun -N 1 -n 1 --ntasks-per-node=1 echo"));
    }

    @Test
    void threeNodesOverSsh() {
        heading("Tasks on three nodes, over ssh");
        race(Site.SSH, sixRanks(), new Peer("`xargs -P` over Hydra", HYDRA + sixRanks().line));
    }

    @Test
    void throughput() {
        table("Tasks under Slurm, start-up included", "Result");
        row("10,000 one-rank `true` tasks", round(1e7 / alone("yes true | head -10000")) + " a second");
        row(
                "10 rounds of one-second tasks on " + CLUSTER_SLOTS + " slots",
                "slots busy %.1f%% of the time".formatted(1e6 / alone("yes sleep 1 | head -" + 10 * CLUSTER_SLOTS)));
    }

    private static double alone(String tasks) {
        return Race.run(Site.SLURM, tasks + " >tasks", 1, "rm tasks.jlaunch-log", "jlaunch --tasks tasks")
                .getFirst()
                .median();
    }

    private static Work sixRanks() {
        return new Work("six-rank `echo`", 30, CLUSTER_SLOTS / 6, "-n 6 -ppn 2 echo", 6);
    }

    private static void heading(String title) {
        table(title, "At once", "jlaunch, ms", "Peer", "Its time", "Ratio");
    }

    private static void race(Shell shell, Work work, Peer... peers) {
        List<String> commands = new ArrayList<>(List.of("jlaunch --tasks tasks"));
        for (Peer peer : peers) {
            // Hydra may die of SIGPIPE if its stdin ends just as its program does.
            commands.add("xargs -a numbers -n 1 -P " + work.atOnce + " " + peer.command + " <>idle");
        }
        List<Times> times = Race.run(
                shell,
                "mkfifo idle; seq %d >numbers; sed \"s|^|%s |\" numbers >tasks".formatted(work.tasks, work.line),
                shell.equals(LOCAL) ? 5 : 3,
                "test $(wc -l) = " + work.tasks * work.lines + " && rm -f tasks.jlaunch-log",
                commands.toArray(String[]::new));
        for (int i = 0; i < peers.length; i++) {
            row(
                    i == 0 ? "%,d x %s".formatted(work.tasks, work.name) : "",
                    i == 0 ? work.atOnce : "",
                    i == 0 ? times.getFirst().show() : "",
                    peers[i].name,
                    times.get(i + 1).show(),
                    times.getFirst().against(times.get(i + 1)));
        }
    }
}
