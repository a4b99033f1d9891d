package jlaunch.control.binding;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.TaskGpus;
import jlaunch.api.TaskShape;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import jlaunch.platform.linux.Affinity;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Unless a test says otherwise: 2 sockets of 2 NUMA nodes of 24 cores, whose threads are CPUs n and n + 96. */
class BinderTest {
    private static final BitSet ALL = cpus("0-191");
    private static Topology large;

    @BeforeAll
    static void describeMachine(@TempDir Path root) throws IOException {
        large = new DescribedMachine(2, 2, 24, 2, false, Set.of()).writeTo(root);
    }

    @ParameterizedTest(name = "-bind-to {0} -map-by {1}")
    @CsvSource(delimiter = '|', textBlock = """
        core                  |                    | 0,96 1,97 2,98
        CORE                  | node               | 0,96 1,97
        core:overload-allowed |                    | 0,96 1,97
        hwthread              |                    | 0 96 1 97
        hwthread              | core               | 0 1 2
        core                  | hwthread           | 0,96 0,96 1,97
        core:4                |                    | 0-3,96-99 4-7,100-103
        core:2                | core:4             | 0-1,96-97 4-5,100-101
        core:2                | core               | 0-1,96-97 1-2,97-98
        l1cache               |                    | 0,96 1,97
        l2cache:2             |                    | 0-1,96-97 2-3,98-99
        l3cache               |                    | 0-47,96-143 48-95,144-191
        numa                  |                    | 0-23,96-119 24-47,120-143 48-71,144-167
        package               |                    | 0-47,96-143 48-95,144-191 0-47,96-143
        board                 |                    | 0-191 0-191
        core                  | socket             | 0,96 48,144 1,97 49,145
        core                  | numa               | 0,96 24,120 48,144 72,168 1,97
        socket                | numa               | 0-47,96-143 0-47,96-143 48-95,144-191
                              | socket             | 0-47,96-143 48-95,144-191
                              | socket:PE=2        | 0-1,96-97 48-49,144-145 2-3,98-99
                              | slot:PE=3          | 0-2,96-98 3-5,99-101
                              | core:PE=3          | 0-2,96-98 3-5,99-101
                              | ppr:2:node:pe=2    | 0-1,96-97 2-3,98-99
                              | node:PE=2:HWTCPUS  | 0,96 1,97
        core                  | ppr:2:socket       | 0,96 1,97 48,144 49,145 2,98
                              | ppr:2:socket:PE=2  | 0-1,96-97 2-3,98-99 48-49,144-145
                              | ppr:2:core         | 0,96 0,96 1,97
        hwthread              | ppr:2:core         | 0 96 1
        rr                    |                    | 0 1 2
        user:0+2,4-6,9x2      |                    | 0,2 4-6 9 9 unbound
        list:8,0-1            |                    | 8 0 1 8
        domain:socket         |                    | 0-47,96-143 48-95,144-191
        domain:cache2         |                    | 0,96 48,144
        domain:node           |                    | 0-191 0-191
        domain:4              |                    | 0-1,96-97 48-49,144-145
        domain:4:compact      |                    | 0-1,96-97 2-3,98-99
        domain:4:platform     |                    | 0-3 48-51
        domain:auto:compact   |                    | 0-31,96-127 32-63,128-159 64-95,160-191
        domain:[55,0xAA]      |                    | 0,2,4,6 1,3,5,7 0,2,4,6
        none                  | socket             | unbound unbound
                              |                    | unbound
                              | slot               | 0-47,96-143 48-95,144-191
                              |                    | 0-31,96-127 32-63,128-159 64-95,160-191
        """)
    void ranksGetTheseCpus(String bindTo, String mapBy, String expected) {
        int ranks = (int) expected.chars().filter(c -> c == ' ').count() + 1;
        assertThat(bind(spec(bindTo, mapBy, null), large, ALL, ranks)).isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0} {1} {2}")
    @CsvSource(delimiter = '|', textBlock = """
        cores            |             |           | -bind-to: 'cores' is not one of none, hwthread, core
        gpu              |             |           | -bind-to: 'gpu' is not one of
        core:0           |             |           | the count must be a whole number from 1 to 8192, not '0'
        core:            |             |           | the count must be
        core:no-overload |             |           | 'no-overload' is not supported
        user:            |             |           | a CPU must be a whole number
        user:3-1         |             |           | from 3 to 8191, not '1'
        user:0-999999999 |             |           | to 8191
        user:0x8192,1    |             |           | limit of 8192
        user:0           | socket      |           | contradicts -map-by
        none             | slot:pe=2   |           | contradicts -map-by
        socket           | numa:pe=2   |           | with PE=n it must be core or hwthread
        domain:[xyz]     |             |           | 'xyz' is not a hexadecimal mask
        domain:4:wide    |             |           | SIZE[:compact
                         | rack        |           | -map-by: 'rack' is not one of hwthread
                         | ppr:2       |           | write ppr:N:OBJECT
                         | socket:span |           | 'span' is not supported
                         |             | nexttouch | -membind: 'nexttouch' is not one of none, firsttouch
        """)
    void aWrongValueIsRefusedBeforeAnyNodeIsAsked(String bindTo, String mapBy, String membind, String message) {
        assertThatThrownBy(() -> spec(bindTo, mapBy, membind))
                .isInstanceOf(LaunchException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest(name = "{0} {1} {2}")
    @CsvSource(delimiter = '|', textBlock = """
        core:9 |                    |        | asks for 9 cores at a time, but the job has 8 on this node (CPUs 0-1,48-53)
        user:2 |                    |        | names CPUs 2, but the job may use only 0-1,48-53
        die    |                    |        | describes no die
               | socket:pe=7        |        | more than the job has in any socket
               | ppr:1:socket:pe=4  |        | more than the job has in the socket of CPUs 0-1
               |                    | bind:4 | has memory only on 0-3
        """)
    void whatTheJobDoesNotHaveIsRefused(String bindTo, String mapBy, String membind, String message) {
        BindingSpec spec = spec(bindTo, mapBy, membind);
        assertThatThrownBy(() -> bind(spec, large, cpus("0-1,48-53"), 1)).hasMessageContaining(message);
    }

    @Test
    void aCpusetWithOneThreadOfEachCoreStillHasEveryCore() {
        assertThat(bind(spec("core", "socket", null), large, cpus("0-95"), 3)).isEqualTo("0 48 1");
    }

    @Test
    void aFullSocketOfAnUnevenCpusetIsPassedOver() {
        assertThat(bind(spec("core", "socket", null), large, cpus("0,48-50"), 5))
                .isEqualTo("0 48 49 50 0");
    }

    @Test
    void coresAreInTreeOrderWhenFirmwareAlternatesTheSockets(@TempDir Path root) throws IOException {
        Topology alternating = new DescribedMachine(2, 1, 2, 1, true, Set.of()).writeTo(root);
        assertThat(bind(spec("core", null, null), alternating, ALL, 4)).isEqualTo("0 2 1 3");
    }

    @Test
    void offlineCpusAreNeverUsed(@TempDir Path root) throws IOException {
        Topology holed = new DescribedMachine(1, 1, 4, 2, false, Set.of(1, 5, 2)).writeTo(root);
        assertThat(bind(spec("core", null, null), holed, ALL, 4)).isEqualTo("0,4 3,7 6 0,4");
    }

    @Test
    void aKernelThatListsOnlyItsCpusGivesOneCoreForEach(@TempDir Path root) throws IOException {
        DescribedMachine.write(root.resolve("sys/devices/system/cpu/online"), "0-2");
        Topology bare = Topology.read(root.toString());
        assertThat(bind(spec("core", "numa", null), bare, ALL, 3)).isEqualTo("0 1 2");
    }

    @Test
    void thisMachinesThreadsAreExactlyItsAllowedCpus() {
        BitSet allowed = Affinity.own();
        assertThat(bindings(spec("hwthread", null, null), Topology.read(""), allowed, 0, allowed.cardinality()))
                .extracting(Binding::cpus)
                .containsExactlyInAnyOrderElementsOf(CpuList.singles(allowed));
    }

    @Test
    void pprCountsOnlyObjectsThatTheJobMayUse() {
        PerObject three = spec("none", "ppr:3:numa", null).perObject().orElseThrow();
        assertThat(three.on("a", Inventory.of(large, 0))).isEqualTo(12);
        assertThat(three.on("a", Inventory.of(large.restrictedTo(cpus("0-30")), 0)))
                .isEqualTo(6);
        assertThat(spec(null, "numa", null).perObject()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        1:0-1   | 48-49,144-145
        2       | 2,98
        1,3     | 1,3,97,99
        0:*     | 0-47,96-143
        S1      | 48-95,144-191
        0:1;1:2 | 1,50,97,146
        ''      | unbound
        """)
    void aRankFilesSlotsCountSocketsAndCores(String slots, String expected) {
        assertThat(bind(rankFile(slots), large, ALL, 1)).isEqualTo(expected);
    }

    @Test
    void aSlotThatTheJobLacksIsRefusedInItsRanksName() {
        BindingSpec spec = rankFile("0", "1:48");
        assertThatThrownBy(() -> bind(spec, large, ALL, 2))
                .hasMessageContainingAll("rank 1", "names core 48, but the job has 48 in that socket");
        assertThatThrownBy(() -> SlotList.check("0:x")).hasMessageContaining("a core must be a whole number");
    }

    @Test
    void cpusPerRankTakesOneThreadOfEachCoreWhileThereAreCoresEnough() {
        BindingSpec four = BindingSpec.parse(new CpuRequest("", "", "", "", "", 4, false, List.of()), "", 0, false);
        assertThat(bind(four, large, ALL, 2)).isEqualTo("0-3 48-51");
        assertThat(bind(four, large, cpus("0-3,96-99"), 2)).isEqualTo("0-1,96-97 2-3,98-99");
    }

    @ParameterizedTest(name = "{0} ranks with {1}")
    @CsvSource(delimiter = '|', textBlock = """
        2 | OMP_NUM_THREADS=2      | 0,96 1-2,97-98
        2 | OMP_NUM_THREADS=3      | 0-1,96 2,97-98
        2 | OMP_NUM_THREADS=4      | unbound unbound
        2 | OMP_NUM_THREADS=2,2    | unbound unbound
        2 | MKL_NUM_THREADS=4      | unbound unbound
        2 | OMP_NUM_THREADS=many   | 0,96 1-2,97-98
        4 | A=b                    | 0,96 1,97 2 98
        7 | A=b                    | unbound unbound unbound unbound unbound unbound unbound
        """)
    void onThreeCoresTheDefaultMakesRoomForTheThreads(int ranks, String variable, String expected) {
        Binder binder = new Binder(BindingSpec.NONE, NodeShare.WHOLE, ranks(0, ranks, variable));
        assertThat(text(binder.bind(large.restrictedTo(cpus("0-2,96-98"))))).isEqualTo(expected);
    }

    @Test
    void spawnedRanksAreNotBoundByDefault() {
        assertThat(text(bindings(BindingSpec.NONE, large, ALL, 2, 2))).isEqualTo("unbound unbound");
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiter = '|', textBlock = """
        BLOCK       | 1 | 0-1 2-3 48-49 50-51
        CYCLIC      | 0 | 0-1,96-97 48-49,144-145 2-3,98-99 50-51,146-147
        INTERLEAVED | 1 | 0,48 1,49 2,50 3,51
        """)
    void theJobsWishesShapeTheDefault(TaskShape.Sockets sockets, int threadsPerCore, String expected) {
        TaskShape job = new TaskShape(16, 1, threadsPerCore, sockets, TaskGpus.ALL);
        Binder binder =
                new Binder(BindingSpec.NONE, new NodeShare(Reservation.NONE, List.of(), List.of(), job), ranks(0, 4));
        assertThat(text(binder.bind(large.restrictedTo(cpus("0-3,48-51,96-99,144-147")))))
                .isEqualTo(expected);
    }

    @ParameterizedTest(name = "-bind-to {0} -membind {1}")
    @CsvSource(delimiter = '|', textBlock = """
        numa   | bind           | CPUs 24-47,120-143 (core 24-47, socket 0, NUMA node 1); memory on NUMA node 1
        socket | interleave     | CPUs 48-95,144-191 (core 48-95, socket 1, NUMA node 2-3); memory interleaved on NUMA node 2-3
        core   | firsttouch     | CPUs 1,97 (core 1, socket 0, NUMA node 0); memory where first touched
               | bind:0,3       | not bound; memory on NUMA node 0,3
               | interleave     | not bound; memory interleaved on NUMA node 0-3
        """)
    void theSecondRanksReportSays(String bindTo, String membind, String report) {
        assertThat(bindings(spec(bindTo, null, membind), large, ALL, 1, 1))
                .singleElement()
                .satisfies(binding -> assertThat(binding.describe(large)).isEqualTo(report));
    }

    @Test
    void aRankOnANumaNodeWithoutMemoryTakesTheNearest(@TempDir Path root) throws IOException {
        DescribedMachine.write(root.resolve("sys/devices/system/node/has_memory"), "0");
        Topology lopsided = new DescribedMachine(1, 2, 1, 1, false, Set.of()).writeTo(root);
        assertThat(bindings(spec("numa", null, "bind"), lopsided, ALL, 0, 2))
                .extracting(Binding::memoryMode)
                .containsExactly(MemoryPolicy.BIND, MemoryPolicy.LOCAL);
    }

    @Test
    void aLoneRankAndACrowdNeedNoTopology() {
        assertThat(new Binder(BindingSpec.NONE, NodeShare.WHOLE, ranks(0, 1)).bindsNothing(8))
                .isTrue();
        assertThat(new Binder(BindingSpec.NONE, NodeShare.WHOLE, ranks(0, 9)).bindsNothing(8))
                .isTrue();
        assertThat(new Binder(BindingSpec.NONE, NodeShare.WHOLE, ranks(0, 8)).bindsNothing(8))
                .isFalse();
    }

    @Test
    void aSpecSurvivesTheWire() {
        BindingSpec spec = BindingSpec.parse(
                        new CpuRequest("core", "numa", "fill", "0-3", "7", 2, true, List.of("1:2")), "bind", 2, true)
                .replacing(Dialect.INTEL);
        Encoder out = new Encoder();
        spec.write(out);
        assertThat(BindingSpec.read(new Decoder(out.toBytes()))).isEqualTo(spec);
    }

    static BindingSpec spec(String bindTo, String mapBy, String membind) {
        return BindingSpec.parse(CpuRequest.of(plain(bindTo), plain(mapBy)), plain(membind), 0, false);
    }

    private static BindingSpec rankFile(String... slots) {
        return BindingSpec.parse(new CpuRequest("", "", "", "", "", 0, false, List.of(slots)), "", 0, false);
    }

    private static String plain(String value) {
        return value == null ? "" : value.toLowerCase(Locale.ROOT);
    }

    static LocalRanks ranks(int before, int count, String... variables) {
        return new LocalRanks(
                before,
                IntStream.range(0, count).boxed().toList(),
                count,
                List.of(Environment.fromEntries(List.of(variables))));
    }

    static List<Binding> bindings(BindingSpec spec, Topology topology, BitSet allowed, int before, int count) {
        return new Binder(spec, NodeShare.WHOLE, ranks(before, count)).bind(topology.restrictedTo(allowed));
    }

    private static String bind(BindingSpec spec, Topology topology, BitSet allowed, int ranks) {
        return text(bindings(spec, topology, allowed, 0, ranks));
    }

    private static String text(List<Binding> bindings) {
        return bindings.stream()
                .map(binding -> binding.cpus().isEmpty() ? "unbound" : CpuList.format(binding.cpus()))
                .collect(joining(" "));
    }

    private static BitSet cpus(String list) {
        return CpuList.parse("a CPU", list);
    }
}
