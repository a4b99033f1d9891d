package jlaunch.control.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import jlaunch.api.LaunchException;
import jlaunch.api.RankFact;
import jlaunch.api.TaskGpus;
import jlaunch.api.TaskShape;
import jlaunch.control.binding.Inventory;
import jlaunch.control.binding.NodeShare;
import jlaunch.control.binding.Reservation;
import jlaunch.control.wire.Decoder;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class MessagesTest {
    private static final byte[] DATA = {0, -1, 10};
    private static final Call SPAWN = new Call.Spawn(
            1,
            2,
            List.of(new Call.Program(3, List.of("a", ""), Map.of("host", "n"), Map.of("A", "b"))),
            Map.of("k", "v"));

    private static final NodeShare SHARE = new NodeShare(
            new Reservation(new int[] {2, 3}, 8, true, new int[] {1}, 4),
            List.of(5, 7),
            List.of("2"),
            new TaskShape(8, 2, 1, TaskShape.Sockets.CYCLIC, TaskGpus.listed(List.of(List.of(3, 1)))));

    @Test
    void commandsComeBackAsSent() {
        for (Command command : List.of(
                new Command.Shutdown(),
                new Command.Examine(true, List.of(new Findings.Peer(-5, 80, Long.MIN_VALUE))),
                new Command.Setup(3, NodeSetup.NONE),
                new Command.Setup(
                        3,
                        new NodeSetup(
                                Map.of(),
                                Map.of("K", "0f"),
                                Map.of(),
                                SHARE,
                                new RankIdentity(Map.of("R", RankFact.NODE), "n", 80),
                                true,
                                "series")),
                new Command.Count(SHARE, Map.of("A", "b")),
                new Command.FindPort(),
                new Command.Start(3, Worlds.of(Map.of("A", "\uDCFF"), true, 2, 1)),
                new Command.Introduce(3, Worlds.of(1)),
                new Command.FenceOut(3, "key", DATA),
                new Command.Signal(3, 10),
                new Command.Stop(3, 2000),
                new Command.Abandon(3),
                new Command.Input(3, DATA),
                new Command.OutputTaken(3, 1, 2, true),
                new Command.Departed(3, 1, 2, 4, true),
                new Command.Survey(3, 2, true),
                new Command.ReadCounters(3),
                new Command.Answer(3, 9, new Call.Result(true, DATA)),
                new Command.Forwarded(3, 9, new byte[] {1, 2}))) {
            assertThat(Command.decode(command.encode()))
                    .hasSameClassAs(command)
                    .usingRecursiveComparison()
                    .isEqualTo(command);
        }
    }

    @Test
    void eventsComeBackAsSent() {
        for (Event event : List.of(
                new Event.Lost("why"),
                new Event.Signalled(15),
                new Event.Counted(new Inventory(List.of(1, 2, 0, 4, 4, 8, 8, 8, 16), 4)),
                new Event.FoundPort(80),
                new Event.Started(3, 1),
                new Event.Output(3, 1, 2, true, false, DATA),
                new Event.NodeFailed(3, 125, "cause"),
                new Event.Examined(new NodeReport("n", "id", 2, true, FabricReport.NONE)
                        .withFindings(new Findings(Map.of("rxe0", ""), 80, -1, List.of("refused")))),
                new Event.InputTaken(3, true),
                new Event.FenceIn(3, "key", new int[] {1, 2, 5}, 2, DATA),
                new Event.Failed(3, 1, 2, 139, "cause", true, 4),
                new Event.Left(3, 1, 2, 4),
                new Event.Ended(3, 1, List.of(new RankEnd(0, 5, 4, 1L << 33, false), RankEnd.NEVER_STARTED)),
                new Event.Notice(3, "text", Event.Notice.Kind.HINT),
                new Event.Standing(
                        3,
                        1,
                        new Standings(
                                List.of(4, 2),
                                List.of(
                                        new Standings.Standing(
                                                0,
                                                7,
                                                Phase.RUNNING,
                                                new Standings.Activity(812, "running", "0-3", 5, 6, 7),
                                                new Standings.Stack(List.of("MPI_Recv", "main"), "")),
                                        new Standings.Standing(
                                                1, 0, Phase.ENDED, Standings.Activity.NONE, Standings.Stack.NONE)))),
                new Event.Counters(3, List.of(new Traffic("rxe0:1", Traffic.Kind.FABRIC, 1L << 40, 2, true))),
                new Event.Ask(3, 9, SPAWN),
                new Event.Ask(3, 9, new Call.Publish("n", DATA, true)),
                new Event.Listening(List.of("10.0.0.2", "fd00::2"), 4000),
                new Event.Answer(3, 9, Call.Result.REFUSED))) {
            Decoder in = new Decoder(event.encode(7));
            assertThat(in.number()).isEqualTo(7);
            assertThat(Event.read(in))
                    .hasSameClassAs(event)
                    .usingRecursiveComparison()
                    .isEqualTo(event);
        }
    }

    @Property(seed = "7", tries = 2000)
    void aDamagedMessageIsReadOrRefusedAndNothingWorse(@ForAll @IntRange(max = 999) int at, @ForAll byte value) {
        byte[] bytes = new Command.Start(3, Worlds.of(2, 1)).encode();
        bytes[at % bytes.length] = value;
        try {
            assertThat(Command.decode(bytes)).isNotNull();
        } catch (LaunchException e) {
            assertThat(e).hasMessageContaining("malformed");
        }
    }

    @Property(seed = "8")
    void theMappingCoversEveryRank(@ForAll @Size(min = 1, max = 60) List<@IntRange(max = 3) Integer> nodes) {
        RankMap map = mapOf(nodes);

        assertThat(expand(map.pmiMapping(false).orElseThrow())).isEqualTo(nodes);
        for (int rank = 0; rank < nodes.size(); rank++) {
            assertThat(map.nodeOf(rank)).isEqualTo(nodes.get(rank));
            assertThat(map.ranksOn(nodes.get(rank))).contains(rank).isSorted();
        }
    }

    @Test
    void aMappingTooLongForAReplyIsOneTurnOrNothing() {
        List<Integer> cyclic = new ArrayList<>();
        for (int rank = 0; rank < 1001; rank++) {
            cyclic.add(rank % 4);
        }

        assertThat(mapOf(cyclic).pmiMapping(true)).contains("(vector,(0,4,1))");
        assertThat(mapOf(cyclic).pmiMapping(false)).isEmpty();
        cyclic.add(3);
        assertThat(mapOf(cyclic).pmiMapping(true)).isEmpty();
    }

    private static RankMap mapOf(List<Integer> nodes) {
        RankMap.Builder builder = new RankMap.Builder();
        nodes.forEach(node -> builder.add(node, 1));
        return builder.build();
    }

    private static List<Integer> expand(String mapping) {
        List<Integer> nodes = new ArrayList<>();
        Pattern.compile("\\((\\d+),(\\d+),(\\d+)\\)").matcher(mapping).results().forEach(block -> {
            int each = Integer.parseInt(block.group(3));
            for (int i = 0; i < Integer.parseInt(block.group(2)) * each; i++) {
                nodes.add(Integer.parseInt(block.group(1)) + i / each);
            }
        });
        return nodes;
    }
}
