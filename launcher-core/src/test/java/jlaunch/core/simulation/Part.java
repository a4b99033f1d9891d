package jlaunch.core.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.Phase;
import jlaunch.control.protocol.RankEnd;
import jlaunch.control.protocol.Standings;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.linux.Signals;

/** One world's ranks on one simulated node, which report as a real proxy's do. */
final class Part {
    final SimulatedNode node;
    final Run run;
    final WorldSpec spec;
    final List<Rank> ranks = new ArrayList<>();

    private final List<Rank> inBarrier = new ArrayList<>();
    private boolean stopping;
    private boolean departed;
    private boolean toldOfExit;
    private boolean ended;

    Part(SimulatedNode node, Run run, WorldSpec spec) {
        this.node = node;
        this.run = run;
        this.spec = spec;
    }

    void start(Program program) {
        for (int number : spec.map().ranksOn(spec.nodes().indexOf(node.number))) {
            ranks.add(new Rank(this, spec.number(), number, program));
        }
        run.ranks.addAll(ranks);
        send(new Event.Started(run.job, spec.number()), () -> {});
        ranks.forEach(Rank::go);
    }

    /** The node is short of processes or memory. */
    void refuse() {
        fail(new Event.NodeFailed(run.job, 125, "cannot fork"), 125);
        advance();
    }

    void send(Event event, Runnable onRead) {
        node.send(event, onRead);
    }

    boolean hasEnded() {
        return ended;
    }

    void handle(Command.ForJob command) {
        switch (command) {
            case Command.OutputTaken taken
            when taken.world() == spec.number() ->
                ranks.stream()
                        .filter(rank -> rank.number == taken.rank())
                        .forEach(
                                rank -> rank.streams.get(taken.stderr() ? 1 : 0).taken());
            case Command.FenceOut fence when fence.key().equals(spec.name()) -> leaveBarrier();
            case Command.Departed gone
            when gone.world() == spec.number() && gone.failed() -> {
                departed = true;
                abortBarrier();
            }
            case Command.Signal signal -> signal(signal.signal());
            case Command.Stop stop -> stop(stop.graceMillis());
            case Command.Abandon _ -> abandon();
            default -> {}
        }
        advance();
    }

    void signal(int signal) {
        ranks.forEach(rank -> rank.signal(signal));
    }

    void abandon() {
        ranks.forEach(Rank::discardOutput);
        stop(0);
        advance();
    }

    void enterBarrier(Rank rank) {
        inBarrier.add(rank);
        abortBarrier();
        if (inBarrier.size() == ranks.size() && spec.nodes().size() == 1) {
            node.after(0, this::leaveBarrier);
        } else if (inBarrier.size() == ranks.size()) {
            send(new Event.FenceIn(run.job, spec.name(), spec.risingNodes(), 1, new byte[0]), () -> {});
        }
    }

    void spawn(Rank parent, Program child) {
        Call.Program program =
                new Call.Program(child.ranks().size(), List.of("app", "" + child.number()), Map.of(), Map.of());
        node.call(run.job, new Call.Spawn(spec.number(), parent.number, List.of(program), Map.of()), parent::goOn);
    }

    void exited(Rank rank) {
        if (rank.status != 0 && !stopping) {
            fail(new Event.Failed(run.job, spec.number(), rank.number, rank.status, "failed", false, 1), rank.status);
        }
        advance();
    }

    private void leaveBarrier() {
        List<Rank> waiting = List.copyOf(inBarrier);
        inBarrier.clear();
        waiting.forEach(Rank::goOn);
    }

    private void abortBarrier() {
        if (departed && !inBarrier.isEmpty()) {
            fail(new Event.Failed(run.job, spec.number(), inBarrier.getFirst().number, 1, "waits in vain", true, 0), 1);
        }
    }

    private void fail(Event event, int status) {
        send(event, () -> run.failed(status, node.millis()));
    }

    private void stop(long graceMillis) {
        stopping = true;
        signal(graceMillis > 0 ? Signals.TERM : Signals.KILL);
        if (graceMillis > 0) {
            node.after(graceMillis, () -> stop(0));
        }
    }

    List<Standings.Standing> survey() {
        run.aliveAtSurvey |= ranks.stream().anyMatch(rank -> rank.status == Rank.ALIVE);
        return ranks.stream()
                .map(rank -> new Standings.Standing(
                        spec.number(),
                        rank.number,
                        rank.status == Rank.ALIVE ? Phase.RUNNING : Phase.ENDED,
                        Standings.Activity.NONE,
                        Standings.Stack.NONE))
                .toList();
    }

    private void advance() {
        if (ended || ranks.stream().anyMatch(rank -> rank.status == Rank.ALIVE)) {
            return;
        }
        if (ranks.stream().allMatch(Rank::isDrained)) {
            ended = true;
            List<RankEnd> ends =
                    ranks.stream().map(rank -> RankEnd.of(rank.status)).toList();
            send(new Event.Ended(run.job, spec.number(), ends), () -> {});
        } else if (!toldOfExit) {
            toldOfExit = true;
            send(new Event.Exited(run.job, spec.number()), () -> {});
        }
    }
}
