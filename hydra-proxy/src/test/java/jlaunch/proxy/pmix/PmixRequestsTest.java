package jlaunch.proxy.pmix;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.fleet.FenceGather;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.Phase;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.control.protocol.Worlds;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import jlaunch.platform.linux.Signals;
import jlaunch.proxy.pmi.Attendance;
import jlaunch.proxy.pmi.JobServices;
import jlaunch.proxy.pmix.link.Info;
import jlaunch.proxy.pmix.link.Key;
import jlaunch.proxy.pmix.link.Pmix;
import jlaunch.proxy.pmix.link.PmixEvent;
import jlaunch.proxy.pmix.link.PmixProc;
import jlaunch.proxy.pmix.link.PmixValue;
import jlaunch.proxy.pmix.link.Reply;
import jlaunch.proxy.pmix.link.Requests;
import org.junit.jupiter.api.Test;

/** Two nodes with two ranks each. Requests and the nodes' calls to each other pass through their encodings. */
class PmixRequestsTest implements JobServices {
    private static final WorldSpec SPEC = Worlds.of(2, 2);
    private static final PmixProc ALL = PmixProc.allOf(SPEC.name());

    private final List<Node> nodes = List.of(new Node(0), new Node(1));
    private final List<Reply> replies = new ArrayList<>();
    private final List<String> happened = new ArrayList<>();
    private final List<Call.Spawn> spawns = new ArrayList<>();
    private final Map<String, byte[]> published = new HashMap<>();
    private final FenceGather gather = new FenceGather(0, Integer.MAX_VALUE);
    private final List<Consumer<byte[]>> inFence = new ArrayList<>();

    @Test
    void aFenceWaitsForBothNodesAndGivesEachAllTheBytes() {
        on(0).exchange(Requests.Collective.FENCE, List.of(ALL), new byte[] {1}, replies::add);
        assertThat(replies).isEmpty();
        assertThat(nodes.getFirst().attendance.phase(1)).isEqualTo(Phase.IN_BARRIER);

        on(1).exchange(Requests.Collective.FENCE, List.of(ALL), new byte[] {2}, replies::add);
        assertThat(replies)
                .hasSize(2)
                .allSatisfy(reply -> assertThat(reply.value().data()).containsExactly(1, 2));
        assertThat(nodes.getFirst().attendance.phase(1)).isEqualTo(Phase.STARTED);
    }

    @Test
    void aFenceCompletesWithoutANodeOnceThatHasNoRankLeft() {
        Meetings meetings = nodes.getFirst().requests.meetings;
        on(0).exchange(Requests.Collective.FENCE, List.of(ALL), new byte[] {1}, replies::add);
        meetings.failed(rank(2));
        assertThat(replies).isEmpty();

        meetings.failed(rank(3));
        on(0).exchange(Requests.Collective.FENCE, List.of(ALL), new byte[] {2}, replies::add);
        assertThat(replies).extracting(reply -> reply.value().data()[0]).containsExactly((byte) 1, (byte) 2);
    }

    @Test
    void anotherJobsWorldAndARankPastTheEndDoNotExist() {
        for (PmixProc stranger : List.of(new PmixProc("other", 0), rank(4))) {
            on(0).exchange(Requests.Collective.CONNECT, List.of(rank(0), stranger), new byte[0], replies::add);
            on(0).fetch(stranger, replies::add);
            on(0).control(rank(0), List.of(stranger), new Info().add(Key.JOB_CTRL_KILL, PmixValue.TRUE), replies::add);
        }

        assertThat(replies).hasSize(6).allMatch(reply -> reply.status() == Pmix.ERR_NOT_FOUND);
        assertThat(happened).isEmpty();
    }

    @Test
    void aGroupHasOneNumberOnAllNodesAndTheNextAnother() {
        for (String group : List.of("first", "second")) {
            on(1).construct(
                            group,
                            List.of(rank(1), rank(2)),
                            new Info().add(Key.GROUP_ENDPT_DATA, PmixValue.of(new byte[] {7})),
                            replies::add);
            on(0).construct(group, List.of(rank(1), rank(2)), new Info(), replies::add);
        }
        List<Long> numbers = replies.stream()
                .map(reply -> new Info(reply.values()).number(Key.GROUP_CONTEXT_ID, -1))
                .toList();

        assertThat(numbers).containsExactly(1L, 1L, 2L, 2L);
        assertThat(new Info(replies.get(1).values())
                        .get(Key.GROUP_ENDPT_DATA)
                        .orElseThrow()
                        .data())
                .containsExactly(7);
    }

    @Test
    void aLookupNamesItsPublisherWhoCanTakeAllItsNamesBack() {
        on(1).publish(rank(3), new Info().add("port", "here").add(Key.TIMEOUT, Pmix.INT, 1), replies::add);
        on(1).publish(rank(2), new Info().add("other", "there"), replies::add);
        on(0).lookUp(rank(0), List.of("none", "port"), new Info(), replies::add);

        assertThat(replies.getLast().values()).hasSize(1);
        assertThat(replies.getLast().value().item(0).procs()).containsExactly(rank(3));
        assertThat(replies.getLast().value().item(2).text()).isEqualTo("here");

        on(1).unpublish(rank(3), List.of(), replies::add);
        assertThat(published).containsOnlyKeys("other");
    }

    @Test
    void anEventGoesToTheOtherNodesInItsRange() {
        on(0).announce(new PmixEvent(-9000, rank(0), Pmix.RANGE_NAMESPACE, new Info()), replies::add);
        on(0).announce(new PmixEvent(-9001, rank(0), Pmix.RANGE_RM, new Info()), replies::add);
        on(0).announce(new PmixEvent(-9002, rank(0), 0, new Info()).addressedTo(List.of(rank(1))), replies::add);

        assertThat(happened).containsExactly("node 1: event -9000 for " + List.of(ALL));
    }

    @Test
    void jobControlSignalsOnTheTargetsNodesAndRefusesWhatItCannotDo() {
        on(0).control(
                        rank(0),
                        List.of(rank(3)),
                        new Info().add(Key.JOB_CTRL_SIGNAL, Pmix.INT, Signals.USR1),
                        replies::add);
        on(0).control(rank(0), List.of(), new Info().add(Key.JOB_CTRL_SIGNAL, Pmix.INT, 99), replies::add);
        on(0).control(rank(0), List.of(), new Info().add("pmix.jctrl.ckpt", "now"), replies::add);

        assertThat(happened).containsExactly("node 1: signal 10 for " + List.of(rank(3)));
        assertThat(replies)
                .extracting(Reply::status)
                .containsExactly(Pmix.SUCCESS, Pmix.ERR_BAD_PARAM, Pmix.ERR_NOT_SUPPORTED);
    }

    @Test
    void aQueryGathersFromAllNodesAndSaysWhenOnlyPartIsKnown() {
        PmixValue keys =
                PmixValue.array(Pmix.STRING, List.of(PmixValue.of(Key.QUERY_PROC_TABLE), PmixValue.of("pmix.what")));
        Info qualifiers = new Info().add(Key.NSPACE, SPEC.name());
        on(1).query(
                        List.of(PmixValue.struct(Pmix.QUERY, keys, PmixValue.array(Pmix.INFO, qualifiers.entries()))),
                        replies::add);

        assertThat(replies.getFirst().status()).isEqualTo(Pmix.QUERY_PARTIAL_SUCCESS);
        assertThat(replies.getFirst().value().item(0).items())
                .extracting(row -> row.item(1).text())
                .containsExactly("n0", "n0", "n1", "n1");
    }

    @Test
    void aChildGetsItsParentsVariablesButNotTheParentsNodesSettings() {
        PmixValue variables =
                PmixValue.array(Pmix.STRING, List.of(PmixValue.of("SHM=/dev/shm/parent"), PmixValue.of("MINE=1")));
        PmixValue none = PmixValue.array(Pmix.STRING, List.of());
        PmixValue app = PmixValue.struct(
                Pmix.APP, PmixValue.of("child"), none, variables, PmixValue.of(""), PmixValue.of(Pmix.INT, 2), none);
        on(0).spawn(rank(1), new Info().add(Key.HOST, "n1"), List.of(app), replies::add);

        assertThat(spawns.getFirst().programs())
                .containsExactly(new Call.Program(2, List.of("child"), Map.of("host", "n1"), Map.of("MINE", "1")));
    }

    @Test
    void aLargeWorldsInformationHasAFewBytesForARankElsewhere() {
        int[] counts = new int[1000];
        Arrays.fill(counts, 100);
        WorldSpec large = Worlds.of(counts);
        JobWorlds worlds = new JobWorlds();
        worlds.add(world(large, 7, new Attendance(0, this)));

        List<Info> parts = new JobInfo(worlds.of(ALL), worlds, "/tmp").parts();

        assertThat(parts.getLast().all(Key.PROC_INFO_ARRAY)).hasSize(100);
        assertThat(new Encoder().list(parts, Info::write).toBytes())
                .hasSizeLessThan(10 * large.map().size());
    }

    private static PmixProc rank(int rank) {
        return new PmixProc(SPEC.name(), rank);
    }

    private static PmixWorld world(WorldSpec spec, int node, Attendance attendance) {
        PmixWorld.Processes none = PmixWorld.elsewhere(spec, attendance).processes();
        return new PmixWorld(
                spec,
                spec.map().ranksOn(node),
                0,
                _ -> Optional.empty(),
                List.of(Map.of("SHM", "/dev/shm/parent")),
                attendance,
                none);
    }

    private Requests.Sender on(int node) {
        return new Requests.Sender((call, done) -> Requests.serve(new Decoder(call.toBytes()), nodes.get(node), done));
    }

    private final class Node implements Peer, Requests.Host {
        final int number;
        final Attendance attendance = new Attendance(0, PmixRequestsTest.this);
        final JobWorlds worlds = new JobWorlds();
        final PmixRequests requests;

        Node(int number) {
            this.number = number;
            worlds.add(world(SPEC, number, attendance));
            requests = new PmixRequests(worlds, PmixRequestsTest.this, number, this, () -> {});
        }

        @Override
        public void withJobOf(String world, Consumer<Reply> done, Consumer<Requests> action) {
            if (worlds.has(world)) {
                action.accept(requests);
            } else {
                done.accept(Reply.NOT_FOUND);
            }
        }

        @Override
        public void query(List<PmixValue> queries, Consumer<Reply> done) {
            new Queries(List.of(requests)).answer(queries, done);
        }

        @Override
        public void fetch(PmixProc proc, Consumer<Reply> done) {
            happened.add("node " + number + ": fetch " + proc);
        }

        @Override
        public void deliver(PmixEvent event, Consumer<Reply> done) {
            List<PmixProc> targets =
                    event.info().get(Key.EVENT_CUSTOM_RANGE).orElseThrow().procs();
            happened.add("node " + number + ": event " + event.code() + " for " + targets);
        }

        @Override
        public void signal(List<PmixProc> targets, int signal, Consumer<Reply> done) {
            happened.add("node " + number + ": signal " + signal + " for " + targets);
            done.accept(Reply.DONE);
        }

        @Override
        public void describe(String world, Consumer<Reply> done) {
            done.accept(new Reply(
                    Pmix.SUCCESS,
                    worlds.localRanks(ALL).stream()
                            .map(rank -> JobInfo.process(worlds.of(ALL), rank))
                            .toList()));
        }
    }

    @Override
    public void fence(String key, int[] members, byte[] data, Consumer<byte[]> done) {
        inFence.add(done);
        gather.enter(new Event.FenceIn(1, key, members, 1, data)).ifPresent(all -> {
            inFence.forEach(node -> node.accept(all.data()));
            inFence.clear();
        });
    }

    @Override
    public void call(Call call, Consumer<Call.Result> done) {
        switch (call) {
            case Call.Forward forward ->
                nodes.get(forward.node())
                        .serve(
                                new Decoder(forward.message()),
                                reply -> done.accept(new Call.Result(
                                        true, reply.write(new Encoder()).toBytes())));
            case Call.Spawn spawn -> spawns.add(spawn);
            case Call.Publish entry ->
                done.accept(stored(published.put(entry.name(), entry.value()) == null ? new byte[0] : null));
            case Call.Lookup lookup -> done.accept(stored(published.get(lookup.name())));
            case Call.Unpublish name -> done.accept(stored(published.remove(name.name())));
        }
    }

    private static Call.Result stored(byte[] value) {
        return value == null ? Call.Result.REFUSED : new Call.Result(true, value);
    }

    @Override
    public void failNode(LaunchException error) {
        throw error;
    }

    @Override
    public void abort(int world, int rank, int status, String cause) {
        happened.add("abort " + status);
    }

    @Override
    public void print(WorldSpec world, int rank, boolean stderr, String lines) {}

    @Override
    public void notice(Event.Notice.Kind kind, String text) {}
}
