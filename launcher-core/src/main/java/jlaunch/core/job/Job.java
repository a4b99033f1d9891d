package jlaunch.core.job;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import jlaunch.api.ByteText;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.core.cluster.Cluster;
import jlaunch.core.cluster.Grant;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.output.JobOutput;
import jlaunch.core.plan.LaunchPlan;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.plan.Planner;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Signals;
import org.jspecify.annotations.Nullable;

/**
 * One launch, from its request to its {@link Outcome}: has the cluster place it, plans it, starts it, follows its
 * nodes' events, and ends it at the first failure. Worlds that it spawns are part of it.
 */
public final class Job {
    private static final int SYSTEM = LaunchException.Category.SYSTEM.exitStatus();
    private static final int SURVEY_MILLIS = 1000;

    /** When one proxy cannot start, Slurm terminates the others. That cause has this long to be reported first. */
    private static final int CAUSE_MILLIS = 1000;

    private final Session session;
    private final Cluster cluster;
    private final LaunchRequest request;
    private final Consumer<Outcome> onOutcome;
    private final int id;
    private final Planner planner = new Planner();
    private final List<World> worlds = new ArrayList<>();
    private final Verdict verdict = new Verdict();
    private final JobOutput output;
    private final Commentary commentary;
    private final Broker broker;
    private final Ending ending;
    private final Deadline timeLimit;
    private @Nullable StdinPump stdin;
    private @Nullable Survey survey;
    private long startMillis = System.currentTimeMillis();
    private int placing;
    private int runningParts;
    private String lastHost = "";
    private boolean ended;
    private boolean reported;

    Job(Session session, LaunchRequest request, Consumer<Outcome> onOutcome) {
        this.session = session;
        this.request = request;
        this.onOutcome = onOutcome;
        cluster = session.cluster();
        output = new JobOutput(session.loop(), session.console(), request.output(), this::cannotWrite);
        commentary = new Commentary(request.supervision(), session.console()::say);
        ending = new Ending(session.loop(), request.supervision().graceMillis(), new Controls());
        timeLimit = new Deadline(session.loop());
        id = cluster.enter(this::accept);
        broker = new Broker(session.loop(), cluster, id, worlds, this::spawn);
        if (!session.shared()) {
            startClock();
        }
        launch(request, Planner.Parent.NONE, "", _ -> {});
    }

    /** A signal that the launcher got: SIGSTOP and SIGCONT go straight to the ranks, others as {@link Ending} says. */
    public void signal(int signal) {
        if (signal == Signals.STOP || signal == Signals.CONT) {
            toAll(new Command.Signal(id, signal));
        } else if (worlds.isEmpty() && Signals.endsJobs(signal)) {
            cancel(128 + signal, "");
        } else {
            ending.signal(signal, true);
        }
    }

    /** Ends the launch as a failure would. */
    public void cancel(int status, String message) {
        verdict.fail(status, message);
        ending.now();
        checkEnd();
    }

    /** Whether it has got its slots and nodes. */
    public boolean hasStarted() {
        return !worlds.isEmpty();
    }

    /** When it started, by the wall clock; or when it was submitted, if it has not. */
    public long startMillis() {
        return startMillis;
    }

    private void proxySignalled(int node, int signal) {
        if (!host(node).isEmpty()) {
            ending.signal(signal, false);
        } else if (worlds.isEmpty() && !session.shared() && Signals.endsJobs(signal)) {
            session.loop().after(CAUSE_MILLIS, () -> actOnEarlySignal(signal));
        }
    }

    private void actOnEarlySignal(int signal) {
        if (ended) {
            return;
        }
        if (worlds.isEmpty()) {
            cancel(SYSTEM, "a proxy got " + Signals.name(signal) + " before the ranks had started");
        } else {
            ending.signal(signal, false);
        }
    }

    private void launch(LaunchRequest asked, Planner.Parent parent, String blame, Consumer<World> started) {
        placing++;
        Consumer<LaunchException> refused = error -> {
            fail(error.category().exitStatus(), blame + error.reason());
            checkEnd();
        };
        // Placing comes first, so that proxies start while the program is looked at.
        List<MpiLibrary> mpi = new ArrayList<>();
        cluster.place(
                id,
                asked.map(),
                grant -> {
                    placing--;
                    try {
                        if (!ended && !ending.isUnderWay()) {
                            started.accept(start(asked, mpi.getFirst(), grant, parent));
                        }
                        checkEnd();
                    } catch (LaunchException e) {
                        refused.accept(e);
                    }
                },
                error -> {
                    placing--;
                    refused.accept(error);
                });
        mpi.add(Planner.detect(asked));
    }

    private World start(LaunchRequest asked, MpiLibrary mpi, Grant grant, Planner.Parent parent) {
        // A rank has a session of its own, where the kernel would let it read a terminal even from the background.
        boolean lendable = asked.stdinRank() >= 0 && !Fd.isBackgroundTerminal(0);
        Planner.Wiring wiring = new Planner.Wiring(lendable, output.isMerged(), session.shared());
        LaunchPlan plan = planner.plan(asked, mpi, grant, worlds.size(), parent, wiring);
        output.add(plan.world());
        commentary.planned(plan);
        World world = new World(plan);
        worlds.add(world);
        runningParts += world.nodes.length;
        WorldSpec.Streams streams = world.spec.streams();
        if (streams.stdinLent()) {
            cluster.lendStdin(id, 0);
        }
        world.start(id, cluster);
        worlds.forEach(other -> world.meet(other, id, cluster));
        if (!streams.stdinLent() && streams.stdinRank() != WorldSpec.Streams.NO_RANK) {
            int[] readers = streams.stdinRank() < 0 ? world.nodes : new int[] {world.nodeOf(streams.stdinRank())};
            stdin = new StdinPump(session.loop(), cluster, id, readers, error -> fail(SYSTEM, error));
        }
        if (session.shared() && worlds.size() == 1) { // Waiting for slots does not count.
            startMillis = System.currentTimeMillis();
            startClock();
        }
        return world;
    }

    private void spawn(Call.Spawn call, Consumer<Call.Result> answer) {
        World parent = worlds.get(call.world());
        String blame = parent.describe(call.rank()) + " cannot spawn: ";
        App app = parent.spec.apps().get(parent.spec.appOf(call.rank()));
        int live = worlds.stream()
                .mapToInt(world -> world.runningNodes() > 0 ? world.spec.map().size() : 0)
                .sum();
        try {
            launch(
                    Spawning.request(request, app, call, Math.max(1, live)),
                    new Planner.Parent(parent.spec.name(), call.rank(), call.preset()),
                    blame,
                    child -> answer.accept(new Call.Result(true, ByteText.encode(child.spec.name()))));
        } catch (LaunchException e) {
            fail(e.category().exitStatus(), blame + e.reason());
        }
    }

    private void accept(int node, Event event) {
        if (event instanceof Event.Output data) {
            Command receipt = new Command.OutputTaken(id, data.world(), data.rank(), data.stderr());
            output.write(data, data.wantsReceipt() ? () -> cluster.send(new int[] {node}, receipt) : null);
        } else if (event instanceof Event.FenceIn entry) {
            if (broker.enter(entry)) {
                commentary.barrierDone(host(node));
            }
        } else if (event instanceof Event.Started) {
            commentary.started(host(node));
        } else if (event instanceof Event.Left left) {
            World world = worlds.get(left.world());
            if (world.isNews(left.inits())) {
                cluster.send(world.nodes, new Command.Departed(id, left.world(), left.rank(), left.inits(), false));
            }
        } else if (event instanceof Event.Ended end) {
            endedOn(node, worlds.get(end.world()), end.statuses());
        } else if (event instanceof Event.InputTaken taken && stdin != null) {
            stdin.taken(node, taken.closed());
        } else if (event instanceof Event.Ask ask) {
            broker.ask(node, ask);
        } else if (event instanceof Event.Answer answer) {
            broker.answered(answer);
        } else {
            acceptTrouble(node, event);
        }
    }

    private void acceptTrouble(int node, Event event) {
        if (event instanceof Event.Failed failure) {
            failed(node, failure);
        } else if (event instanceof Event.Lost lost) {
            for (World world : List.copyOf(worlds)) {
                if (world.runsOn(node)) {
                    fail(SYSTEM, lost.message());
                    endedOn(node, world, List.of());
                }
            }
        } else if (event instanceof Event.Signalled signalled) {
            proxySignalled(node, signalled.signal());
        } else if (event instanceof Event.Standing standing && survey != null) {
            survey.add(node, standing);
            if (survey.isComplete()) {
                timeUp(survey);
            }
        } else if (event instanceof Event.Notice notice) {
            switch (notice.kind()) {
                case REPORT -> session.console().say(notice.text());
                case WARNING -> commentary.warn(host(node), notice.text());
                case HINT -> verdict.hint("on " + host(node) + ", " + notice.text());
            }
        }
    }

    private void failed(int node, Event.Failed failure) {
        World world = worlds.get(failure.world());
        String who = failure.rank() < 0 ? "on " + host(node) + "," : world.describe(failure.rank());
        verdict.fail(failure.status(), who + " " + failure.cause());
        if (failure.fatal() || request.supervision().cleanUp()) {
            ending.afterFailure();
        } else {
            cluster.send(world.nodes, new Command.Departed(id, failure.world(), failure.rank(), failure.inits(), true));
        }
    }

    private void cannotWrite(String name, int errno) {
        // A reader that has had enough is no error, and a shell would not mention it either.
        boolean closed = errno == Errno.EPIPE;
        fail(closed ? 128 + Signals.PIPE : SYSTEM, closed ? "" : "cannot write " + name + ": " + Errno.text(errno));
    }

    private void fail(int status, String message) {
        verdict.fail(status, message);
        if (!ended) {
            ending.afterFailure();
        }
    }

    private void startClock() {
        if (request.supervision().timeoutMillis() > 0) {
            timeLimit.set(request.supervision().timeoutMillis(), () -> {
                Survey asked = new Survey(worlds);
                survey = asked;
                toAll(new Command.Survey(id));
                timeLimit.set(asked.isComplete() ? 0 : SURVEY_MILLIS, () -> timeUp(asked));
            });
        }
    }

    private void timeUp(Survey answers) {
        timeLimit.clear();
        survey = null;
        long seconds = request.supervision().timeoutMillis() / 1000;
        cancel(Outcome.TIMED_OUT, "the time limit of " + seconds + " s is up: " + answers.describe());
    }

    private void endedOn(int node, World world, List<Integer> statuses) {
        if (!world.runsOn(node)) {
            return;
        }
        lastHost = host(node);
        commentary.trace("the ranks on " + lastHost + " have ended");
        world.endedOn(node, statuses);
        runningParts--;
        if (stdin != null && world.spec.number() == 0) {
            stdin.taken(node, true);
        }
        if (host(node).isEmpty()) {
            broker.nodeGone(node);
        }
        checkEnd();
    }

    private void checkEnd() {
        if (runningParts == 0 && (placing == 0 || verdict.hasFailed())) {
            end();
        }
    }

    private void end() {
        if (ended) {
            return;
        }
        ended = true;
        ending.ranksEnded();
        cluster.leave(id);
        if (stdin != null) {
            stdin.stop();
        }
        output.finish(this::report);
    }

    private void report() {
        if (!reported) {
            reported = true;
            timeLimit.clear();
            ending.cancel();
            commentary.ended(worlds, lastHost, !verdict.hasFailed());
            Outcome outcome = verdict.outcome(verdict.hasFailed() ? output.stderrTail() : "", ending.wasInterrupted());
            session.loop().post(() -> onOutcome.accept(outcome));
        }
    }

    /** The name of a node on which the job is running; else empty. */
    private String host(int node) {
        for (World world : worlds) {
            if (world.runsOn(node)) {
                return world.spec.hosts().get(world.indexOf(node));
            }
        }
        return "";
    }

    private void toAll(Command command) {
        if (worlds.size() == 1) {
            cluster.send(worlds.getFirst().nodes, command);
        } else if (!worlds.isEmpty()) {
            cluster.send(
                    worlds.stream()
                            .flatMapToInt(world -> Arrays.stream(world.nodes))
                            .sorted()
                            .distinct()
                            .toArray(),
                    command);
        }
    }

    private final class Controls implements Ending.Controls {
        @Override
        public void signalRanks(int signal) {
            commentary.trace("passing on " + Signals.name(signal));
            toAll(new Command.Signal(id, signal));
        }

        @Override
        public void stopRanks(long graceMillis) {
            commentary.trace("stopping the ranks");
            toAll(new Command.Stop(id, graceMillis));
        }

        @Override
        public void overdue(int signal, String why) {
            verdict.fail(128 + signal, "");
            verdict.add(why);
        }

        @Override
        public boolean stuck(boolean impatient) {
            if (output.isBackedUp() && !impatient) {
                return true;
            }
            List<String> silent = worlds.stream()
                    .flatMap(world -> world.runningHosts().stream())
                    .distinct()
                    .toList();
            verdict.fail(SYSTEM, "");
            verdict.add(
                    output.isBackedUp() || silent.isEmpty()
                            ? "gave up on the rest of the output, which nobody reads"
                            : Hostlist.fold(silent) + " did not confirm the end of the job; "
                                    + "ranks there are killed as soon as their proxy runs again");
            end();
            report();
            return false;
        }
    }
}
