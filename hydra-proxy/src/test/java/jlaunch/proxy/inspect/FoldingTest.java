package jlaunch.proxy.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jlaunch.api.Words;
import jlaunch.proxy.inspect.StackTool.Frame;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FoldingTest {
    private static final Folding FOLDING = new Folding(new MemoryMap("""
            1000-2000 r-xp 00000000 fe:00 11    /home/u/my app (deleted)
            2000-3000 r-xp 00000000 fe:00 12    /lib/libmpi.so.12
            3000-4000 r-xp 00000000 fe:00 13    /lib/libc.so.6
            4000-5000 r-xp 00000000 00:00 0     [vdso]
            5000-6000 rw-p 00000000 00:00 0
            ffffffffff600000-ffffffffff601000 --xp 00000000 00:00 0    [vsyscall]
            """), "/home/u/my app", _ -> "");

    private static final Map<String, Long> PLACES =
            Map.of("app", 0x1010L, "mpi", 0x2010L, "c", 0x3010L, "vdso", 0x4010L);

    /** "mpi:PMPI_Recv app:main". */
    private static String fold(String stack) {
        List<Frame> frames = new ArrayList<>();
        for (String word : Words.of(stack)) {
            int colon = word.indexOf(':');
            frames.add(new Frame(PLACES.get(word.substring(0, colon)), word.substring(colon + 1)));
        }
        return String.join(" <- ", FOLDING.of(frames, List.of(frames)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            c:poll mpi: mpi:PMPI_Recv app:halo app:main c: c:__libc_start_main app:_start | MPI_Recv <- halo <- main
            mpi:PMPI_Wait mpi:PMPI_Barrier mpi:mpi_barrier_ app:MAIN__ app:main           | MPI_Barrier <- MAIN__
            mpi:ompi_mpi_init mpi:ompi_comm_dup mpi:PMPI_Init app:main                    | MPI_Init <- main
            mpi:PMPI_Recv mpi:ompi_recv_f mpi:mpi_recv_f08_ app:main                      | MPI_Recv <- main
            app:MPID_Progress app:PMPI_Comm_split app:mpi_setup app:main                  | MPI_Comm_split <- mpi_setup <- main
            c:sched_yield mpi:MPIR_Wait mpi: app:halo app:main                            | (in MPI) <- halo <- main
            vdso: c:clock_gettime app:spin app:main                                       | clock_gettime <- spin <- main
            app:fib app:fib app:fib app:main                                              | fib <- main
            app: app: c: c:__libc_start_main                                              | my app <- my app+0x10
            app:a app:b app:c app:d app:e app:f app:g app:h app:i app:j app:k app:l app:main | a <- b <- c <- d <- e <- f <- g <- h <- i <- j <- ... <- main
            """)
    void aStackIsCutToTheUsersCalls(String stack, String folded) {
        assertThat(fold(stack)).isEqualTo(folded);
    }

    @Test
    void bothToolsNamesLoseTheirDecorations() {
        assertThat(StackTool.parse("""
                        PID 7 - core
                        TID 7:
                        #0  0x0000000000003010 poll@@GLIBC_2.2.5
                        #1  0x0000000000001010 Grid<double, std::less<int> >::swap(int) const
                        #2  0x0000000000001020 step.constprop.0
                        #3  0x0000000000001030
                        Thread 2 (Thread 0x7f00 (LWP 8)):
                        #0  inlined (x=...) at a.c:3
                        #1  0x0000000000001040 in (anonymous namespace)::run (y=...) at a.cc:9
                        #2  0x0000000000003020 in ?? () from /lib/libc.so.6
                        """))
                .isEqualTo(Map.of(
                        7,
                        List.of(
                                new Frame(0x3010, "poll"),
                                new Frame(0x1010, "Grid::swap"),
                                new Frame(0x1020, "step"),
                                new Frame(0x1030, "")),
                        8,
                        List.of(new Frame(0, "inlined"), new Frame(0x1040, "run"), new Frame(0x3020, ""))));
    }

    @Property(tries = 200, seed = "1")
    void anyNameFromAToolFoldsToOneFrameAtMost(@ForAll String name) {
        List<Frame> frames =
                StackTool.parse("TID 1:\n#0  0x1010 " + name + "\n").get(1);
        assertThat(FOLDING.of(frames, List.of(frames))).hasSizeLessThanOrEqualTo(1);
    }
}
