package jlaunch.it.binding;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import jlaunch.it.LocalShell;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Result;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Bindings on two sockets against those of the real launchers, which are given the same machine through hwloc. It has
 * two NUMA nodes of three cores in each socket, and two threads a core.
 */
class PeerBindingIT {
    private static final String STAND_IN = "jlaunch --drop-in";

    private static final String MACHINE = Cpus.DESCRIBE + """
            describe machine 2 2 3; export JLAUNCH_SYSROOT=machine
            synthetic='pack:2 numa:2 l2:3 core:1 pu:2'
            ours() { "$@" 2>&1 | sed -nE 's/^jlaunch: rank ([0-9]+) on [^ ]+ (CPUs ([^ ]+)|not bound).*/\\1 \\3/p' | column; }
            column() { sort -n | cut -d' ' -f2- | paste -sd'|'; }
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        I_MPI_PIN=1                                                 | -n 3
        I_MPI_PIN=1                                                 | -n 7
        I_MPI_PIN=1                                                 | -n 9
        I_MPI_PIN_ORDER=spread                                      | -n 6
        I_MPI_PIN=on                                                | -n 15
        I_MPI_PIN_DOMAIN=core                                       | -n 5
        I_MPI_PIN_DOMAIN=core                                       | -n 14
        I_MPI_PIN_DOMAIN=socket                                     | -n 3
        I_MPI_PIN_DOMAIN=numa                                       | -n 2
        I_MPI_PIN_DOMAIN=3                                          | -n 3
        I_MPI_PIN_DOMAIN=auto:compact                               | -n 5
        I_MPI_PIN_DOMAIN=core I_MPI_PIN_ORDER=compact               | -n 4
        I_MPI_PIN_DOMAIN=core I_MPI_PIN_ORDER=scatter               | -n 5
        I_MPI_PIN_DOMAIN=core I_MPI_PIN_ORDER=spread                | -n 6
        I_MPI_PIN_ORDER=scatter                                     | -n 4
        I_MPI_PIN_CELL=core                                         | -n 3
        I_MPI_PIN_CELL=core I_MPI_PIN_DOMAIN=2                      | -n 3
        I_MPI_PIN_PROCESSOR_LIST=allcores                           | -n 8
        I_MPI_PIN_PROCESSOR_LIST=0,3,13                             | -n 4
        I_MPI_PIN_PROCESSOR_EXCLUDE_LIST=0-3                        | -n 2
        I_MPI_PIN_DOMAIN=omp OMP_NUM_THREADS=4                      | -n 4
        I_MPI_PIN_DOMAIN=omp OMP_NUM_THREADS=99                     | -n 2
        I_MPI_PIN_DOMAIN=omp                                        | -n 1 -env OMP_NUM_THREADS 4 ./rank : -n 2 -env OMP_NUM_THREADS 2
        A=b                                                         | -n 2 -env I_MPI_PIN_DOMAIN core
        """)
    void intelsVariablesPinAsUnderItsLauncher(String variables, String options) {
        MpiLibrary intel = MpiLibrary.INTEL_MPI;
        assertSame(Cpus::parse, """
                printf '#!/bin/sh\\necho $PMI_RANK $I_MPI_PIN_INFO' >rank; chmod +x rank
                export %1$s
                HWLOC_SYNTHETIC=$synthetic PATH=%3$s/bin:$PATH mpiexec %2$s ./rank | column
                ours jlaunch -report-bindings %2$s ./rank
                """.formatted(variables, options, intel.prefix()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        -n 2 --bind-to core
        -n 6 --bind-to core
        -n 5 --bind-to hwthread
        -n 4 --map-by node --bind-to core
        -n 4 --map-by socket --bind-to core
        -n 4 --map-by socket --rank-by core --bind-to core
        -n 4 --map-by socket:PE=2
        -n 4 --map-by ppr:2:socket --bind-to core
        -n 2 --use-hwthread-cpus
        -n 5 --use-hwthread-cpus
        -n 3 --use-hwthread-cpus --map-by slot:PE=3
        -n 3 --cpu-list 1,5,6 --bind-to cpu-list:ordered
        """)
    void anOpenMpi4ProgramIsBoundAsUnderItsLauncher(String options) {
        assertSameAsOpenMpi4("jlaunch", options, "");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        -n 2
        -n 5
        -n 2 --bind-to socket
        -n 4 --bind-to socket
        -n 4 --map-by node
        -n 6 --map-by ppr:3:socket
        -n 2 --map-by ppr:1:socket
        -n 3 --cpus-per-rank 2
        """)
    void underItsNameOpenMpi4sDefaultsHoldToo(String options) {
        assertSameAsOpenMpi4(STAND_IN, options, "true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        -n 3
        -n 4 --bind-to core
        -n 4 --bind-to socket
        -n 4 --map-by socket
        -n 4 --map-by socket --bind-to core
        -n 4 --map-by numa:PE=2
        -n 3 --use-hwthread-cpus
        -n 3 --map-by pe-list=1,2,7:ordered
        """)
    void andSoDoOpenMpi5s(String options) {
        MpiLibrary library = MpiLibrary.OPEN_MPI_5;
        assertSame(PeerBindingIT::named, """
                lstopo-no-graphics -i "$synthetic" machine.xml
                %3$s --prtemca hwloc_use_topo_file machine.xml --runtime-options donotlaunch --display map %2$s true 2>&1 |
                  sed -nE 's/.*Process rank: ([0-9]+) Bound: /\\1 /p' | column
                ours %1$s -report-bindings -H localhost:24 %2$s true %4$s
                """.formatted(STAND_IN, options, library.launcher(), library.hello()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        -n 4 -bind-to core
        -n 3 -bind-to socket
        -n 4 -bind-to core -map-by socket
        -n 3 -bind-to core:2
        -n 3 -bind-to hwthread -map-by core
        -n 3 -bind-to user:0+2,5,7-9
        """)
    void hydrasOptionsBindAsUnderHydra(String options) {
        // It prints a digit for each CPU.
        assertSame(digits -> drawn(digits.replace('1', 'B').replace('0', '.')), """
                HYDRA_TOPO_DEBUG=1 HWLOC_SYNTHETIC=$synthetic %2$s %1$s true 2>&1 |
                  sed -nE 's/^process ([0-9]+) binding: /\\1 /p' | column
                ours jlaunch -report-bindings %1$s true
                """.formatted(
                        options, MpiLibrary.MPICH_5.launcher()));
    }

    /** Open MPI 5's {@code package[0][core:L0-3]}. */
    private static BitSet named(String binding) {
        BitSet objects = Cpus.parse(binding.replaceAll(".*:L|]", ""));
        BitSet cpus = new BitSet();
        objects.stream().forEach(core -> cpus.set(2 * core, 2 * core + 2));
        return binding.contains("hwt") ? objects : cpus;
    }

    /** A stand-in also knows the library by a wrapper's argument, which spares starting the program. */
    private static void assertSameAsOpenMpi4(String ours, String options, String wrapper) {
        MpiLibrary library = MpiLibrary.OPEN_MPI_4;
        // The launcher draws a binding as [BB/../..][../../..], a letter for each thread.
        assertSame(PeerBindingIT::drawn, """
                lstopo-no-graphics -i "$synthetic" machine.xml
                HWLOC_XMLFILE=machine.xml HWLOC_THISSYSTEM=1 %3$s --do-not-launch --display-devel-map -H localhost:24 %2$s true 2>&1 |
                  sed -nE '/Data for proc/ { s/.*,([0-9]+)\\]$/\\1/; h }; /Binding:/ { s/.*Binding: //; H; g; s/\\n/ /p }' | column
                ours %1$s -report-bindings -H localhost:24 %2$s %5$s %4$s
                """.formatted(ours, options, library.launcher(), library.hello(), wrapper));
    }

    private static BitSet drawn(String picture) {
        String threads = picture.replaceAll("[^B.]", "");
        BitSet cpus = new BitSet();
        for (int cpu = 0; cpu < threads.length(); cpu++) {
            cpus.set(cpu, threads.charAt(cpu) == 'B');
        }
        return cpus;
    }

    /** The script prints the peer's bindings on one line, and jlaunch's on the next. */
    private static void assertSame(Function<String, BitSet> peers, String script) {
        Result result = new LocalShell().run(MACHINE + script);
        assertThat(result.lines()).as("%s", result).hasSize(2);
        assertThat(bindings(result.lines().getLast(), Cpus::parse))
                .as("%s", result)
                .isNotEmpty()
                .isEqualTo(bindings(result.lines().getFirst(), peers));
    }

    private static List<BitSet> bindings(String line, Function<String, BitSet> parser) {
        return line.isEmpty()
                ? List.of()
                : Splitter.on('|').splitToStream(line).map(parser).toList();
    }
}
