package jlaunch.core.mpi;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Set;
import jlaunch.api.Words;
import jlaunch.core.mpi.SharedLibraries.Loaded;

/** What can be ruled out of a program whose own code is all in its file, with no library of its own or preloaded. */
final class OwnCode {
    /** The MPI libraries' bindings for other languages. */
    private static final Set<String> BINDINGS = Set.copyOf(Words.of("""
            libmpi_ilp64 libmpifort libmpichfort libmpicxx libmpichcxx
            libmpi_cxx libmpi_mpifh libmpi_usempi libmpi_usempif08 libmpi_usempi_ignore_tkr"""));

    /**
     * Parts of the names of calls that reach out of a world, in lower case as Fortran has them: to another world; to a window
     * in the program's own memory, which an adapter may serve; to C++'s classes, which hide what they call; and to code that
     * is loaded or run later.
     */
    private static final List<String> REACHING_OUT = Words.of("""
            comm_spawn comm_connect comm_accept comm_join open_port get_parent win_create n3mpi
            dlopen dlmopen dlsym execl execv execute_command posix_spawn popen system\0 system_sub""");

    private OwnCode() {}

    /** Whether the program names nothing but its MPI library and the run-times of the system and the compilers. */
    static boolean isAllInOneFile(Loaded program, NotedVariables environment) {
        for (String name : program.needed()) {
            String stem = SharedLibraries.stem(name);
            if (!MpiDetector.LIBRARIES.contains(stem) && !BINDINGS.contains(stem) && !SharedLibraries.isRunTime(name)) {
                return false;
            }
        }
        return !environment.has("LD_PRELOAD");
    }

    /** Of such a program: whether all of its messages go between the ranks of its own world. */
    static boolean staysInItsWorld(Loaded program) {
        return LibraryFile.ask(program.path(), file -> file.elf().allNames())
                .filter(names -> !reachesOut(Ascii.toLowerCase(names)))
                .isPresent();
    }

    private static boolean reachesOut(String names) {
        for (String part : REACHING_OUT) {
            if (names.contains(part)) {
                return true;
            }
        }
        return false;
    }
}
