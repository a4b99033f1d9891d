package jlaunch.proxy.pmi;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.control.fleet.FenceGather;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.control.protocol.Worlds;

/** A world's PMI servers on all of its nodes, joined without sockets. */
final class PretendJob implements JobServices {
    final List<String> aborts = new ArrayList<>();
    final List<Call> calls = new ArrayList<>();
    final List<PmiWorld> nodes = new ArrayList<>();
    Call.Result answer = Call.Result.DONE;
    int fenceMessages;

    private final FenceGather gather = new FenceGather(0, Integer.MAX_VALUE);
    private final Map<String, List<Consumer<byte[]>>> waiting = new HashMap<>();
    private final List<PmiSession> sessions = new ArrayList<>();
    private final List<StringBuilder> replies = new ArrayList<>();

    PretendJob(int... ranks) {
        WorldSpec spec = Worlds.of(ranks);
        for (int node = 0; node < ranks.length; node++) {
            nodes.add(new PmiWorld(spec, spec.map().ranksOn(node), new Attendance(0, this), this));
            for (int rank : spec.map().ranksOn(node)) {
                StringBuilder heard = new StringBuilder();
                replies.add(heard);
                sessions.add(new PmiSession(nodes.getLast(), rank, bytes -> heard.append(ByteText.decode(bytes))));
            }
        }
    }

    /** Sends a rank's bytes, and returns what it has been told since it last looked. */
    String send(int rank, String bytes) {
        sessions.get(rank).receive(ByteText.encode(bytes));
        return heard(rank);
    }

    String heard(int rank) {
        String text = replies.get(rank).toString();
        replies.get(rank).setLength(0);
        return text;
    }

    @Override
    public void fence(String key, int[] nodes, byte[] data, Consumer<byte[]> done) {
        fenceMessages++;
        waiting.computeIfAbsent(key, _ -> new ArrayList<>()).add(done);
        gather.enter(new Event.FenceIn(1, key, nodes, 1, data))
                .ifPresent(all -> waiting.remove(key).forEach(node -> node.accept(all.data())));
    }

    @Override
    public void call(Call call, Consumer<Call.Result> done) {
        calls.add(call);
        done.accept(answer);
    }

    @Override
    public void failNode(LaunchException error) {
        throw error;
    }

    @Override
    public void abort(int world, int rank, int status, String cause) {
        aborts.add(status + ": rank " + rank + " " + cause);
    }

    @Override
    public void print(WorldSpec world, int rank, boolean stderr, String lines) {}

    @Override
    public void notice(Event.Notice.Kind kind, String text) {}
}
