package jlaunch.core.supervisor;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.control.fleet.FenceGather;
import jlaunch.control.fleet.Nodes;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.platform.io.EventLoop;

/** What a job's nodes exchange through the launcher: fences, published names, calls to one another, and spawns. */
final class Broker implements Call.Handler {
    private record Forwarded(int node, Consumer<Call.Result> answer) {}

    private final Nodes cluster;
    private final int job;
    private final Worlds worlds;
    private final WorldStarter starter;
    private final FenceGather gather = new FenceGather(0, Integer.MAX_VALUE);
    private final NameService names;
    private final Map<Integer, Forwarded> forwarded = new HashMap<>();
    private int callsForwarded;

    Broker(EventLoop loop, Nodes cluster, int job, Worlds worlds, WorldStarter starter) {
        this.cluster = cluster;
        this.job = job;
        this.worlds = worlds;
        this.starter = starter;
        names = new NameService(loop);
    }

    /** Returns whether that completed the fence. */
    boolean enter(Event.FenceIn entry) {
        Optional<Event.FenceIn> whole = gather.enter(entry);
        whole.ifPresent(all -> cluster.send(all.nodes(), new Command.FenceOut(job, all.key(), all.data())));
        return whole.isPresent();
    }

    void ask(int node, Event.Ask ask) {
        ask.call().deliver(this, result -> cluster.send(new int[] {node}, new Command.Answer(job, ask.id(), result)));
    }

    @Override
    public void spawn(Call.Spawn call, Consumer<Call.Result> answer) {
        starter.spawn(call, answer);
    }

    @Override
    public void publish(Call.Publish call, Consumer<Call.Result> answer) {
        answer.accept(names.publish(call));
    }

    @Override
    public void lookup(Call.Lookup call, Consumer<Call.Result> answer) {
        names.lookUp(call, answer);
    }

    @Override
    public void unpublish(Call.Unpublish call, Consumer<Call.Result> answer) {
        answer.accept(names.unpublish(call.name()));
    }

    void answered(Event.Answer answer) {
        Forwarded call = forwarded.remove(answer.id());
        if (call != null) {
            call.answer.accept(answer.result());
        }
    }

    /** The job has ended on a node, which will answer nothing more. */
    void nodeGone(int node) {
        forwarded.values().removeIf(call -> {
            if (call.node == node) {
                call.answer.accept(Call.Result.REFUSED);
            }
            return call.node == node;
        });
    }

    @Override
    public void forward(Call.Forward call, Consumer<Call.Result> answer) {
        if (!worlds.runOn(call.node())) {
            answer.accept(Call.Result.REFUSED);
            return;
        }
        forwarded.put(++callsForwarded, new Forwarded(call.node(), answer));
        cluster.send(new int[] {call.node()}, new Command.Forwarded(job, callsForwarded, call.message()));
    }
}
