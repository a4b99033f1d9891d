package jlaunch.it.dropin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jlaunch.it.EmulatedCluster;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Stage;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A few lines in a real Slurm job on machines with two sockets: the same hosts and CPUs as under the real launcher. */
@Tag(EmulatedCluster.TAG)
class TwoSocketsIT {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OPEN_MPI_5 | --map-by ppr:1:socket --bind-to socket
            INTEL_MPI  | -ppn 2
            MPICH_5    | -ppn 2 -map-by socket -bind-to core
            """)
    void ranksGetTheHostsAndCpusThatTheirOwnLauncherGives(MpiLibrary library, String options) {
        List<String> lines = EmulatedCluster.sbatch("-N2 --ntasks-per-node=2 -c2 --exclusive")
                .run("""
                        PATH=%s/compat:%s/bin:$PATH
                        echo 'echo ${PMI_RANK:-$OMPI_COMM_WORLD_RANK} $(hostname) $(grep Cpus_allowed_list /proc/$$/status)' >where
                        for launcher in %s mpiexec; do $launcher %s sh where | sort | paste -sd ';'; done
                        """.formatted(Stage.DISTRIBUTION, library.prefix(), library.launcher(), options))
                .succeeded()
                .lines();

        assertThat(lines).hasSize(2);
        assertThat(lines.getLast()).contains("0 node1", "3 node2").isEqualTo(lines.getFirst());
    }
}
