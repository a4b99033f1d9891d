package jlaunch.control.binding;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Set;
import jlaunch.api.LaunchException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.BeforeContainer;

/** On 4 sockets of 2 NUMA nodes of 6 cores of 2 threads, numbered alternately, with some CPUs offline. */
class BindingPropertiesTest {
    private static final DescribedMachine MACHINE = new DescribedMachine(4, 2, 6, 2, true, Set.of(3, 51, 70));
    private static Topology topology;

    @BeforeContainer
    static void describeMachine() throws IOException {
        Path root = Files.createTempDirectory("sysfs");
        topology = MACHINE.writeTo(root);
        MoreFiles.deleteRecursively(root);
    }

    @Provide
    Arbitrary<BitSet> cpusets() {
        return Arbitraries.of(MACHINE.online().boxed().toList())
                .set()
                .ofMinSize(1)
                .map(cpus -> cpus.stream().collect(BitSet::new, BitSet::set, BitSet::or));
    }

    @Provide
    Arbitrary<String> stops() {
        return Arbitraries.of("", "core", "l2cache", "l3cache", "numa", "socket", "board");
    }

    @Provide
    Arbitrary<String> values() {
        return Arbitraries.of(
                        "core",
                        "hwthread",
                        "socket",
                        "numa",
                        "l3cache",
                        "node",
                        "ppr",
                        "user",
                        "list",
                        "domain",
                        "auto",
                        "scatter",
                        "omp",
                        "spread",
                        "cell=core",
                        "cpu-list",
                        "pe=2",
                        "pe=",
                        "1",
                        "2",
                        "5",
                        "0-3",
                        "0+1,2",
                        "4x2",
                        "[f,f0]",
                        "[",
                        "-1",
                        "",
                        "none")
                .list()
                .ofMaxSize(3)
                .map(parts -> String.join(":", parts));
    }

    @Property(seed = "28")
    void everyAllowedCoreGetsOneRankBeforeAnyGetsTwo(@ForAll("cpusets") BitSet allowed, @ForAll("stops") String mapBy) {
        int cores = (int) allowed.stream().map(MACHINE::core).distinct().count();
        BitSet used = new BitSet();
        for (Binding binding : BinderTest.bindings(BinderTest.spec("core", mapBy, null), topology, allowed, 0, cores)) {
            assertThat(binding.cpus().stream().map(MACHINE::core).distinct()).hasSize(1);
            assertThat(used.intersects(binding.cpus())).isFalse();
            used.or(binding.cpus());
        }
        assertThat(used).isEqualTo(allowed);
    }

    @Property(seed = "32")
    void byDefaultRanksDivideAllTheCpusEvenlyAndSplitNoCoreNeedlessly(
            @ForAll("cpusets") BitSet allowed, @ForAll @IntRange(min = 2, max = 96) int wanted) {
        Assume.that(allowed.cardinality() > 1);
        int ranks = Math.min(wanted, allowed.cardinality());
        List<BitSet> shares = BinderTest.bindings(BindingSpec.NONE, topology, allowed, 0, ranks).stream()
                .map(Binding::cpus)
                .toList();
        assertThat(CpuList.union(shares)).isEqualTo(allowed);
        assertThat(shares.stream().mapToInt(BitSet::cardinality).sum()).isEqualTo(allowed.cardinality());
        IntSummaryStatistics cores =
                shares.stream().mapToInt(BindingPropertiesTest::cores).summaryStatistics();
        assertThat(cores.getMin()).isPositive().isGreaterThanOrEqualTo(cores.getMax() - 1);
        assertThat(cores.getSum()).isEqualTo(Math.max(ranks, cores(allowed)));
    }

    @Property(seed = "33")
    void aShareStaysOnOneSocketWhenTheRanksGoIntoTheSocketsEvenly(@ForAll @IntRange(min = 1, max = 11) int perSocket) {
        assertThat(BinderTest.bindings(BindingSpec.NONE, topology, topology.cpus(), 0, 4 * perSocket))
                .allMatch(binding ->
                        binding.cpus().stream().map(MACHINE::socket).distinct().count() == 1);
    }

    private static int cores(BitSet cpus) {
        return (int) cpus.stream().map(MACHINE::core).distinct().count();
    }

    @Property(seed = "29")
    void laterRanksContinueWhereEarlierOnesEnded(
            @ForAll("cpusets") BitSet allowed,
            @ForAll("stops") String mapBy,
            @ForAll @IntRange(min = 0, max = 99) int first) {
        BindingSpec spec = BinderTest.spec("hwthread", mapBy, "bind");
        assertThat(BinderTest.bindings(spec, topology, allowed, first, 100 - first))
                .isEqualTo(BinderTest.bindings(spec, topology, allowed, 0, 100).subList(first, 100));
    }

    @Property(seed = "30", tries = 5000)
    void anyValueIsRefusedAsInputOrStaysInsideTheCpuset(
            @ForAll("cpusets") BitSet allowed, @ForAll("values") String bindTo, @ForAll("values") String mapBy) {
        try {
            assertThat(BinderTest.bindings(BinderTest.spec(bindTo, mapBy, null), topology, allowed, 0, 7))
                    .hasSize(7)
                    .allMatch(binding -> CpuList.contains(allowed, binding.cpus()));
        } catch (LaunchException e) {
            assertThat(e.category()).isEqualTo(LaunchException.Category.INPUT);
        }
    }

    @Property(seed = "31")
    void aCpuListReadsBackAsWritten(@ForAll("cpusets") BitSet cpus) {
        assertThat(CpuList.parse("a CPU", CpuList.format(cpus))).isEqualTo(cpus);
    }
}
