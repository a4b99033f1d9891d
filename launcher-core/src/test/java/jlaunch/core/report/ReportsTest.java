package jlaunch.core.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import jlaunch.control.protocol.Phase;
import jlaunch.control.protocol.RankEnd;
import jlaunch.control.protocol.Standings.Activity;
import jlaunch.control.protocol.Standings.Stack;
import jlaunch.control.protocol.Standings.Standing;
import jlaunch.control.protocol.Traffic;
import org.junit.jupiter.api.Test;

class ReportsTest {
    /** Four ranks a host, with pids from 811, as they might arrive: the last first. */
    private static Sighting sighting(int ranks, IntFunction<Stack> stacks) {
        return new Sighting(
                IntStream.range(0, ranks)
                        .mapToObj(rank -> new Sighting.Seen(
                                "n" + rank / 4,
                                new Standing(
                                        0,
                                        rank,
                                        Phase.RUNNING,
                                        new Activity(811 + rank, "running", "0", 1, 1, 1),
                                        stacks.apply(rank))))
                        .toList()
                        .reversed(),
                List.of());
    }

    private static Stack in(String function) {
        return new Stack(List.of(function, "main"), "");
    }

    @Test
    void theOddRankComesFirstAndRanksWithoutAStackLast() {
        Sighting seen = sighting(
                512, rank -> rank >= 508 ? Stack.missing("no tool") : in(rank == 1 ? "MPI_Recv" : "MPI_Barrier"));

        assertThat(seen.stacks())
                .containsExactly(
                        "rank 1 (n0, pid 812)   MPI_Recv <- main",
                        "ranks 0,2-507          MPI_Barrier <- main",
                        "no stack for these ranks: no tool",
                        "ranks 508-511 (n127, pids 1319-1322)   running");
    }

    @Test
    void ofManyStacksTheRarestAndTheCommonestAreShown() {
        List<String> lines =
                sighting(1000, rank -> in(rank < 100 ? "f" + rank : "g")).stacks();

        assertThat(lines).hasSize(17);
        assertThat(lines.get(12)).endsWith("85 more stacks");
        assertThat(lines.getLast()).startsWith("ranks 100-999");
    }

    @Test
    void usageShowsAnIdleFabricButNoIdleInterface() {
        Usage usage = new Usage();
        usage.addRank(new RankEnd(0, 1000, 900, 40 << 10, true), () -> "rank 0 on n1");
        usage.addRank(new RankEnd(0, 61_000, 250, 1536 << 10, false), () -> "rank 1 on n1");
        usage.addRank(new RankEnd(0, 2000, 10, 100 << 10, false), () -> "rank 2 on n1");
        usage.addSpan(5000, 67_000);
        for (long bytes : new long[] {7, 7 + (3L << 30)}) {
            usage.addReading(
                    "n1",
                    List.of(
                            new Traffic("mlx5_0:1", Traffic.Kind.FABRIC, 9, 9, false),
                            new Traffic("eth0", Traffic.Kind.ETHERNET, bytes, 7, false),
                            new Traffic("eth1", Traffic.Kind.ETHERNET, 1, 1, false)));
        }

        assertThat(usage.lines())
                .containsExactly(
                        "3 ranks used 1.16 s of CPU time in 62.0 s",
                        "  a rank's      least       median    most",
                        "  wall time     1.00 s      2.00 s    61.0 s    rank 1 on n1",
                        "  CPU time      0.01 s      0.25 s    0.90 s    rank 0 on n1",
                        "  peak memory   <= 40 MiB   100 MiB   1.5 GiB   rank 1 on n1",
                        "  node   network             sent    received",
                        "  n1     mlx5_0:1 (fabric)   0 B     0 B",
                        "  n1     eth0 (Ethernet)     3 GiB   0 B");
    }
}
