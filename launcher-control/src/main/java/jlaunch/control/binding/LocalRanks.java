package jlaunch.control.binding;

import com.google.common.primitives.Ints;
import java.util.List;
import jlaunch.api.Environment;

/**
 * A world's ranks on one node.
 *
 * @param before how many ranks of the job the node has already, whose places are passed over
 * @param numbers their numbers in the world
 * @param environments those of their programs, in order
 */
public record LocalRanks(int before, List<Integer> numbers, int worldSize, List<Environment> environments) {
    public static final String OPENMP_THREADS = "OMP_NUM_THREADS";

    private static final List<String> THREAD_COUNTS =
            List.of(OPENMP_THREADS, "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "JULIA_NUM_THREADS");

    int count() {
        return numbers.size();
    }

    /** The most threads that the user has asked any of them to run; at least 1. */
    int mostThreads() {
        long most = 1;
        for (Environment environment : environments) {
            for (String name : THREAD_COUNTS) {
                long nested = 1;
                for (String level : environment.get(name).orElse("").split(",", -1)) {
                    nested = Math.min(Integer.MAX_VALUE, nested * Math.max(1, number(level)));
                }
                most = Math.max(most, nested);
            }
        }
        return (int) most;
    }

    /** The outermost OpenMP threads of the first program, or 0. */
    int firstProgramsThreads() {
        return number(environments.getFirst().get(OPENMP_THREADS).orElse("").split(",", -1)[0]);
    }

    /** What is no number is the run-time's to complain of. */
    private static int number(String text) {
        Integer value = Ints.tryParse(text.strip());
        return value == null ? 0 : Math.max(0, value);
    }
}
