package jlaunch.proxy.node;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.proxy.pmi.JobServices;

/** One job's requests from this node to the launcher, and the answers that they wait for. */
final class Uplink implements JobServices {
    private final Node node;
    private final int job;
    private final Map<String, Integer> fencesEntered = new HashMap<>();
    private final Map<String, Consumer<byte[]>> fences = new HashMap<>();
    private final Map<Integer, Consumer<Call.Result>> calls = new HashMap<>();
    private int callsMade;
    private boolean aborted;

    Uplink(Node node, int job) {
        this.node = node;
        this.job = job;
    }

    @Override
    public void fence(String key, int[] nodes, byte[] data, Consumer<byte[]> done) {
        if (nodes.length == 1) {
            done.accept(data);
            return;
        }
        String numbered = key + "#" + fencesEntered.merge(key, 1, Integer::sum);
        fences.put(numbered, done);
        node.launcher().accept(new Event.FenceIn(job, numbered, nodes, 1, data));
    }

    @Override
    public void call(Call call, Consumer<Call.Result> done) {
        calls.put(++callsMade, done);
        node.launcher().accept(new Event.Ask(job, callsMade, call));
    }

    @Override
    public void abort(int world, int rank, int status, String cause) {
        if (!aborted) {
            aborted = true;
            node.launcher().accept(new Event.Failed(job, world, rank, status, cause, true, 0));
        }
    }

    @Override
    public void failNode(LaunchException error) {
        if (!aborted) {
            aborted = true;
            node.launcher().accept(new Event.NodeFailed(job, error.category().exitStatus(), error.reason()));
        }
    }

    @Override
    public void print(WorldSpec world, int rank, boolean stderr, String lines) {
        boolean apart = stderr && !world.streams().merged();
        node.launcher().accept(new Event.Output(job, world.number(), rank, apart, false, ByteText.encode(lines)));
    }

    @Override
    public void notice(Event.Notice.Kind kind, String text) {
        node.launcher().accept(new Event.Notice(job, text, kind));
    }

    void completed(Command.FenceOut fence) {
        Consumer<byte[]> done = fences.remove(fence.key());
        if (done != null) {
            done.accept(fence.data());
        }
    }

    void answered(Command.Answer answer) {
        Consumer<Call.Result> done = calls.remove(answer.id());
        if (done != null) {
            done.accept(answer.result());
        }
    }
}
