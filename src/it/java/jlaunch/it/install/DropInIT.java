package jlaunch.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import jlaunch.it.Hello;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Result;
import jlaunch.it.Site;
import jlaunch.it.Stage;
import org.junit.jupiter.api.Test;

/** Other launchers' command lines, with their own libraries, run through the links mpiexec and mpirun. */
class DropInIT {
    @Test
    void hydrasLinesRun() {
        assertThat(run(MpiLibrary.MPICH_5, """
                        printf 'node1:2\\nnode2:1\\n' >hosts
                        mpiexec -launcher ssh -f hosts -genvall -wdir /tmp -bind-to none -np 1 $app : -np 2 $app | sort
                        """).lines()).isEqualTo(Hello.onNodes(2, 1));
        assertThat(run(MpiLibrary.MPICH_5, """
                        mpiexec -hosts node1,node2 -ppn 1 -prepend-rank -genv A 1 -n 1 printenv A : -n 1 -env A 2 printenv A | sort
                        """).lines()).containsExactly("[0] 1", "[1] 2");
    }

    @Test
    void intelsLinesAndVariablesRun() {
        Result mapped = run(MpiLibrary.INTEL_MPI, """
                mpirun -bootstrap ssh -hosts node1,node2 -perhost 2 -n 3 -print-rank-map -genv I_MPI_PIN_DOMAIN=core $app >&2
                printf 'node1\\nnode2\\n' >hosts
                I_MPI_HYDRA_HOST_FILE=hosts I_MPI_HYDRA_BOOTSTRAP=ssh I_MPI_PERHOST=2 mpiexec -n 3 $app | sort
                """);
        assertThat(mapped.lines()).isEqualTo(Hello.onNodes(2, 1));
        assertThat(mapped.stderr())
                .contains("node1: ranks 0-1", "node2: ranks 2")
                .contains(Hello.onNodes(2, 1));

        assertThat(run(MpiLibrary.INTEL_MPI, """
                        I_MPI_PIN_DOMAIN=1 mpirun -rr -hosts node1:2,node2:2 -n 3 -l sh -c 'echo $(hostname) $(nproc)' | sort
                        """).lines()).containsExactly("[0] node1 1", "[1] node2 1", "[2] node1 1");
    }

    @Test
    void openMpisLinesRun() {
        assertThat(run(MpiLibrary.OPEN_MPI_5, """
                        mpirun --allow-run-as-root --oversubscribe -H node1:2,node2:2 --map-by ppr:2:node -np 3 \\
                          --bind-to none --mca pml ob1 --mca btl self,sm,tcp $app | sort
                        """).lines()).isEqualTo(Hello.onNodes(2, 1));
        // For Open MPI, -N counts for each program anew.
        assertThat(run(MpiLibrary.OPEN_MPI_5, """
                        printf 'node1 slots=4\\nnode2 slots=4\\n' >hosts
                        echo 'echo $(hostname) $A$B $OMPI_MCA_pml $OMPI_COMM_WORLD_LOCAL_RANK/$OMPI_COMM_WORLD_SIZE' >wrapper
                        printf -- '-np 1 sh wrapper\\n-np 1 -x B=3 sh wrapper\\n' >apps
                        A=1 mpirun --hostfile hosts -N 1 -x A -x B=2 --mca pml ob1 --tag-output --app apps | sort
                        """).lines())
                .containsExactly("[1,0]<stdout>:node1 12 ob1 0/2", "[1,1]<stdout>:node1 13 ob1 1/2");
    }

    private static Result run(MpiLibrary library, String script) {
        return Site.headNode()
                .after("PATH=" + Stage.DISTRIBUTION + "/compat:" + library.prefix() + "/bin:$PATH app="
                        + library.hello())
                .after("mpirun --version | grep -q '^jlaunch '; mpiexec --version | grep -q '^jlaunch '")
                .run(script)
                .succeeded();
    }
}
