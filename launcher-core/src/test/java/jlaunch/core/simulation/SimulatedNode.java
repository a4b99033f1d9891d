package jlaunch.core.simulation;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.Standings;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.control.wire.Decoder;

/**
 * A node and its proxy. It can die, which kills its ranks, and it can freeze, which only puts off all that it does. The
 * first node of a branch relays for the rest, which die and freeze with it.
 */
final class SimulatedNode implements Link.Peer {
    final String host;
    int number = -1;

    /** How many more worlds it starts before it refuses one. */
    int startsBeforeRefusal = Integer.MAX_VALUE;

    private final SimulatedCluster cluster;
    private final SimulatedKernel kernel;
    private final List<Part> parts = new ArrayList<>();
    private final List<SimulatedNode> branch = new ArrayList<>(List.of(this));
    private final Map<Integer, Runnable> calls = new HashMap<>();
    private final Queue<Runnable> putOff = new ArrayDeque<>();
    private SimulatedNode head = this;
    private Link link;
    private int[] addressees;
    private Runnable onGone = () -> {};
    private boolean frozen;
    private boolean wasFrozen;
    private boolean gone;

    SimulatedNode(SimulatedCluster cluster, SimulatedKernel kernel, String host) {
        this.cluster = cluster;
        this.kernel = kernel;
        this.host = host;
    }

    /** It has called back. The action runs when its proxy ends. */
    void connected(Link toLauncher, Runnable whenGone) {
        link = toLauncher;
        onGone = whenGone;
    }

    long millis() {
        return kernel.millis();
    }

    boolean isFrozen() {
        return head.frozen;
    }

    boolean wasFrozen() {
        return head.wasFrozen;
    }

    boolean isGone() {
        return gone;
    }

    /** Whether its proxy is up, so that a signal or a freeze can reach it. */
    boolean isUp() {
        return number >= 0 && !gone;
    }

    void after(long millis, Runnable action) {
        kernel.after(millis, () -> act(action));
    }

    void send(Event event, Runnable onRead) {
        if (!gone) {
            head.link.send(event.encode(number), onRead);
        }
    }

    void call(int job, Call call, Runnable answered) {
        calls.put(calls.size(), answered);
        send(new Event.Ask(job, calls.size() - 1, call), () -> {});
    }

    /** As a scheduler does it: to the proxy and its ranks alike. */
    void signalAll(int signal) {
        act(() -> {
            send(new Event.Signalled(signal), () -> {});
            List.copyOf(parts).forEach(part -> part.signal(signal));
        });
    }

    void freeze(long millis) {
        SimulatedNode relay = head;
        relay.frozen = true;
        relay.wasFrozen = true;
        kernel.after(millis, () -> {
            relay.frozen = false;
            while (!relay.putOff.isEmpty()) {
                relay.putOff.remove().run();
            }
        });
    }

    void die() {
        if (gone) {
            return;
        }
        if (head != this) {
            Event lost = new Event.Lost("lost the proxy on " + host);
            head.act(() -> head.link.send(lost.encode(number), () -> {}));
        }
        for (SimulatedNode node : branch) {
            node.gone = true;
            node.parts.forEach(Part::abandon);
        }
        if (link != null) {
            link.closeFar();
        }
        onGone.run();
    }

    @Override
    public void received(byte[] payload) {
        act(() -> {
            if (number < 0) {
                comeUp(this, new Decoder(payload).number());
            } else if (addressees == null) {
                addressees = new Decoder(payload).rising();
            } else {
                int[] nodes = addressees;
                addressees = null;
                Command command = Command.decode(payload);
                for (SimulatedNode node : List.copyOf(branch)) {
                    if (!node.gone && Arrays.binarySearch(nodes, node.number) >= 0) {
                        node.handle(command);
                    }
                }
            }
        });
    }

    @Override
    public void closed() {
        act(this::die);
    }

    private void act(Runnable action) {
        if (head.frozen) {
            head.putOff.add(() -> act(action));
        } else if (!gone) {
            action.run();
        }
    }

    private void comeUp(SimulatedNode relay, int itsNumber) {
        head = relay;
        number = itsNumber;
        Event event = gone ? new Event.Lost("cannot start on " + host) : new Event.Ready(cluster.report(host));
        relay.link.send(event.encode(number), () -> {});
    }

    private void handle(Command command) {
        parts.removeIf(Part::hasEnded);
        switch (command) {
            case Command.Shutdown _ -> die();
            case Command.Adopt adopt -> {
                for (String name : adopt.subtree().hosts()) {
                    branch.add(cluster.node(name));
                    branch.getLast().comeUp(this, adopt.subtree().firstNode() + branch.size() - 2);
                }
            }
            case Command.Start start -> start(start.job(), start.world());
            case Command.Answer answer -> calls.get(answer.id()).run();
            case Command.Survey survey -> answer(survey);
            case Command.ForJob forJob ->
                List.copyOf(parts).stream()
                        .filter(part -> part.run.job == forJob.job())
                        .forEach(part -> part.handle(forJob));
            default -> {}
        }
    }

    /** Stacks take a while, during which anything may happen to the job. */
    private void answer(Command.Survey survey) {
        List<Standings.Standing> ranks = parts.stream()
                .filter(part -> part.run.job == survey.job())
                .flatMap(part -> part.survey().stream())
                .toList();
        Event answer = new Event.Standing(survey.job(), survey.number(), new Standings(List.of(number), ranks));
        if (survey.stacks()) {
            after(20L * ranks.size(), () -> send(answer, () -> {}));
        } else {
            send(answer, () -> {});
        }
    }

    private void start(int job, WorldSpec world) {
        Program program = cluster.program(world);
        Part part = new Part(this, cluster.run(job, program), world);
        parts.add(part);
        if (startsBeforeRefusal-- == 0) {
            part.refuse();
        } else {
            cluster.starting(
                    this,
                    world.number() == 0
                            ? world.map().ranksOn(world.nodes().indexOf(number)).size()
                            : 0);
            part.start(program);
        }
    }

    /** Those of first worlds, which are the ones that take slots. */
    long liveRanks() {
        return parts.stream()
                .flatMap(part -> part.ranks.stream())
                .filter(rank -> rank.world == 0 && rank.status == Rank.ALIVE)
                .count();
    }
}
