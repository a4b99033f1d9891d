package jlaunch.it.benchmark;

import static jlaunch.it.benchmark.Race.row;
import static jlaunch.it.benchmark.Race.table;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import jlaunch.it.LocalShell;
import jlaunch.it.MpiLibrary;
import jlaunch.it.benchmark.Race.Times;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * How long programs compute under each launcher's defaults, in milliseconds by their own clocks. A launcher can start
 * only its own library's programs, so each is set beside jlaunch on that library. It judges no time.
 */
@TestMethodOrder(MethodOrderer.MethodName.class)
class ApplicationBenchmark {
    private static final int ROUNDS = Integer.getInteger("rounds", 7);
    private static final List<MpiLibrary> PEERS =
            List.of(MpiLibrary.MPICH_5, MpiLibrary.OPEN_MPI_5, MpiLibrary.INTEL_MPI);

    /** {@code twice COMMAND...} runs two launches at once, and prints the slower's line. */
    private static final String SET_UP = """
            unset ${!OMP_*}; cpus=$(nproc)
            twice() { { "$@" & "$@"; wait; } | sort -k2,2nr; }
            """;

    /** In a command, {@code @} stands for the launcher. The count of ranks is an expression of the shell's. */
    private record Shape(String name, String command, String ranks, String steps) {}

    private static final List<Shape> SHAPES = List.of(
            new Shape("A rank a CPU", "@", "$cpus", "150"),
            new Shape(
                    "A rank a CPU, `OMP_PROC_BIND=true`, one thread",
                    "env OMP_PROC_BIND=true OMP_NUM_THREADS=1 @",
                    "$cpus",
                    "150"),
            new Shape("A rank a CPU, one thread", "env OMP_NUM_THREADS=1 @", "$cpus", "600"),
            new Shape("One threaded rank", "@", "1", "600"),
            new Shape("Two one-rank launches at once, one thread", "twice env OMP_NUM_THREADS=1 @", "1", "600"),
            new Shape("Two ranks a CPU", "@", "$((2 * cpus))", "150"),
            new Shape("Two ranks a CPU, one thread", "env OMP_NUM_THREADS=1 @", "$((2 * cpus))", "600"),
            new Shape("The same, with a sum at each step", "env OMP_NUM_THREADS=1 @", "$((2 * cpus))", "600 sum"));

    @Test
    void aStencil() {
        table(
                "Stencil",
                "jlaunch, MPICH 5",
                "Hydra",
                "jlaunch, Open MPI 5",
                "Its launcher",
                "jlaunch, Intel MPI",
                "Its launcher",
                "Over the best peer");
        for (Shape shape : SHAPES) {
            List<String> commands = new ArrayList<>();
            for (MpiLibrary library : PEERS) {
                String job = " -n " + shape.ranks + " " + library.compile("benchmark/stencil.c", "-fopenmp")
                        + " 200000 " + shape.steps;
                commands.add(shape.command.replace("@", "jlaunch") + job);
                commands.add(shape.command.replace("@", peer(library)) + job);
            }
            report(shape.name, race("", "grep \" ranks " + shape.ranks + " heat 1000$\"", commands));
        }
    }

    /** Debian builds both with Open MPI 4. */
    @Test
    void realCodes() {
        table("Code", "jlaunch", "Open MPI 4's launcher", "Over the peer");
        UnaryOperator<String> lammps = ranks -> " -n " + ranks + " lmp -log none -in $RESOURCES/benchmark/melt.lammps"
                + " | awk '/^Loop time/ { printf \"took %d\\n\", $4 * 1e6 } / MPI tasks x / { print \"ranks\", $5 }'";
        compare("LAMMPS, a rank a CPU", "", "", "$cpus", lammps);
        compare("LAMMPS, the same with `OMP_PROC_BIND=true`", "", "OMP_PROC_BIND=true ", "$cpus", lammps);
        String water = """
                cp "$RESOURCES"/benchmark/water.{mdp,top} .
                { gmx solvate -cs -box 2.5 -o water.gro -p water.top && gmx grompp -f water.mdp -c water.gro -p water.top; } &>log
                export GMX_MAXBACKUP=-1
                """;
        UnaryOperator<String> gromacs = ranks -> " -n " + ranks + " gmx_mpi mdrun -noconfout -notunepme >&2"
                + " && awk '$1 == \"Time:\" { printf \"took %d\\n\", $3 * 1e6 }' md.log && sed -n 's/^Using \\([0-9]*\\) MPI proc.*/ranks \\1/p' md.log";
        compare("GROMACS, a rank a CPU", water, "", "$cpus", gromacs);
        compare("GROMACS, one threaded rank", water, "", "1", gromacs);
    }

    private static void compare(String name, String setUp, String variables, String ranks, UnaryOperator<String> job) {
        List<String> commands = List.of(
                variables + "jlaunch" + job.apply(ranks), variables + peer(MpiLibrary.OPEN_MPI_4) + job.apply(ranks));
        report(name, race(setUp, "grep -x \"ranks " + ranks + "\"", commands));
    }

    private static String peer(MpiLibrary library) {
        return "env PATH=" + library.prefix() + "/bin:$PATH " + library.launcher()
                + (library.isOpenMpi() ? " --oversubscribe" : "");
    }

    private static List<Times> race(String setUp, String check, List<String> commands) {
        return Race.run(
                new LocalShell(),
                SET_UP + "export cpus; export -f twice\n" + setUp,
                ROUNDS,
                check,
                commands.toArray(String[]::new));
    }

    /** Times come in pairs, jlaunch's first. The last column is jlaunch's best over the peers' best. */
    private static void report(String name, List<Times> times) {
        List<String> cells = new ArrayList<>(List.of(name));
        double[] best = {Double.MAX_VALUE, Double.MAX_VALUE};
        for (int i = 0; i < times.size(); i++) {
            cells.add(times.get(i).show());
            best[i % 2] = Math.min(best[i % 2], times.get(i).median());
        }
        cells.add(Race.ratio(best[0] / best[1]));
        row(cells.toArray());
    }
}
