package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * No turn of an event loop blocks. The test looks at the system calls of the loops' threads and not at the clock, so it
 * sees what the JDK does on their behalf, and a busy machine cannot upset it.
 */
class LoopIT {
    private static final String SLURM_JOB = "SLURM_JOB_ID=1 SLURM_JOB_NODELIST=a,b SLURM_TASKS_PER_NODE=2,2 ";
    private static final Shell HERE =
            new LocalShell().after("""
            export HYDRA_LAUNCHER=fork MPICH=%s OPEN_MPI=%s
            printf '%%s\\n' '-n 2 echo one' "-n 2 $MPICH" false nosuch >tasks
            """.formatted(MpiLibrary.MPICH_5.hello(), MpiLibrary.OPEN_MPI_4.hello()));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        -n 2 -bind-to core -outfile-pattern out.%r $MPICH                          | 0   | 1
        -hosts localhost,a,b -branch-count 1 -stdin all $OPEN_MPI                  | 0   | 3
        -hosts localhost,a sh -c 'setsid sleep 600 & exit 3'                       | 3   | 2
        -hosts localhost,a --timeout 1 sleep 600                                   | 124 | 1
        -hosts localhost,nobody@localhost -launcher ssh -launcher-exec false true  | 125 | 1
        -hosts localhost:2,a:2 --task-output out --tasks tasks                     | 1   | 2
        -hosts localhost,a --keep sh -c 'jlaunch -n 2 true && jlaunch --explain true' | 0 | 2
        -hosts localhost,a --explain $MPICH                                        | 0   | 2
        -rmk slurm --fabric tcp --tasks tasks                                      | 1   | 2
        -hosts localhost,a --usage -n 2 true                                       | 0   | 2
        -hosts localhost,a --keep sh -c 'jlaunch -n 2 sleep 4 & sleep 2; jlaunch --inspect $! && wait' | 0 | 2
        -hosts localhost,a --doctor                                                | 0   | 2
        """)
    void nothingThatMayWaitRunsOnALoop(String line, int status, int fewestLoops) {
        Result result = HERE.run(
                (line.contains("slurm") ? SLURM_JOB : "") + "$RESOURCES/faults/blocking-calls jlaunch " + line
                        + " >/dev/null; echo $?; cat loops blocking",
                Shell.LIMIT.multipliedBy(3));
        assertThat(result.lines().getFirst()).as(result.stderr()).isEqualTo(Integer.toString(status));
        assertThat(Integer.parseInt(result.lines().get(1))).isGreaterThanOrEqualTo(fewestLoops);
        assertThat(result.lines().stream().skip(2)).isEmpty();
    }
}
