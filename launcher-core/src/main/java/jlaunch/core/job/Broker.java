package jlaunch.core.job;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import jlaunch.control.fleet.FenceGather;
import jlaunch.control.fleet.Nodes;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.platform.io.EventLoop;

/** What a job's nodes exchange through the launcher: fences, published names, fetches from one another, and spawns. */
final class Broker {
    private record Forwarded(int node, Consumer<Call.Result> answer) {}

    private final Nodes cluster;
    private final int job;
    private final List<World> worlds;
    private final BiConsumer<Call.Spawn, Consumer<Call.Result>> spawner;
    private final FenceGather gather = new FenceGather(0, Integer.MAX_VALUE);
    private final NameService names;
    private final Map<Integer, Forwarded> forwarded = new HashMap<>();
    private int callsForwarded;

    Broker(
            EventLoop loop,
            Nodes cluster,
            int job,
            List<World> worlds,
            BiConsumer<Call.Spawn, Consumer<Call.Result>> spawner) {
        this.cluster = cluster;
        this.job = job;
        this.worlds = worlds;
        this.spawner = spawner;
        names = new NameService(loop);
    }

    /** Returns whether that completed the fence. */
    boolean enter(Event.FenceIn entry) {
        Optional<Event.FenceIn> whole = gather.enter(entry);
        whole.ifPresent(all -> cluster.send(all.nodes(), new Command.FenceOut(job, all.key(), all.data())));
        return whole.isPresent();
    }

    void ask(int node, Event.Ask ask) {
        Consumer<Call.Result> answer =
                result -> cluster.send(new int[] {node}, new Command.Answer(job, ask.id(), result));
        Call call = ask.call();
        if (call instanceof Call.Publish entry) {
            answer.accept(names.publish(entry));
        } else if (call instanceof Call.Lookup lookup) {
            names.lookUp(lookup, answer);
        } else if (call instanceof Call.Unpublish name) {
            answer.accept(names.unpublish(name.name()));
        } else if (call instanceof Call.Spawn spawn) {
            spawner.accept(spawn, answer);
        } else if (call instanceof Call.Fetch fetch) {
            forward(fetch, answer);
        }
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

    private void forward(Call.Fetch fetch, Consumer<Call.Result> answer) {
        Optional<World> world = named(fetch.world())
                .filter(found ->
                        fetch.rank() >= 0 && fetch.rank() < found.spec.map().size());
        if (world.isEmpty()) {
            answer.accept(Call.Result.REFUSED);
            return;
        }
        int node = world.get().nodeOf(fetch.rank());
        forwarded.put(++callsForwarded, new Forwarded(node, answer));
        cluster.send(new int[] {node}, new Command.Ask(job, callsForwarded, fetch));
    }

    private Optional<World> named(String name) {
        return worlds.stream().filter(world -> world.spec.name().equals(name)).findFirst();
    }
}
