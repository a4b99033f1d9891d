package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that fails leaves nothing in /dev/shm, and takes nothing of another's. */
class SharedMemoryIT {
    /** Starts a job whose rank 0 waits inside MPI for rank 1, and lists in "held" the files that it has made by then. */
    private static final String STALLED = """
            start -n 2 %s 2>/dev/null; await test -s pid.0 -a -s pid.1
            held() { grep -oE '/dev/shm/[^ ]*$' /proc/$(<pid.0)/maps | sort -u >held; [ -s held ]; }
            await held
            """;

    private static final String NONE_LEFT = "for file in $(<held); do [ ! -e $file ] || echo $file; done\n";

    @ParameterizedTest
    @EnumSource(names = {"MPICH_4", "MPICH_5", "MVAPICH", "INTEL_MPI"})
    void aFailedJobsFilesGoAndOthersStay(MpiLibrary library) {
        Result result = Place.ONE_NODE.run(STALLED.formatted(library.compile("mpi/stall.c")) + """
                others=(/dev/shm/{mpich_shm_,mpich_shar_tmp,Intel_MPI_}{idle,used}$$)
                touch "${others[@]}"; exec 5<"${others[1]}" 6<"${others[3]}" 7<"${others[5]}"
                kill -KILL $(<pid.1); wait $job; echo $?
                rm "${others[@]}"
                """ + NONE_LEFT);
        assertThat(result.succeededQuietly().lines()).containsExactly("137");
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT", "KILL"})
    void mpich5sLastingFileGoesWithASignalledLauncher(String signal) {
        Result result = Place.ONE_NODE.run(
                STALLED.formatted(MpiLibrary.MPICH_5.compile("mpi/stall.c")) + """
                lasting=$(grep mpich_shm_ held) || fail "no such file"
                { kill -%s $job; wait $job; } 2>/dev/null
                await test ! -e $lasting; xargs rm -f <held
                """.formatted(signal));
        result.succeededQuietly();
    }
}
