package jlaunch.core.mode;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Caller;
import jlaunch.core.cli.Option;
import jlaunch.core.cli.Options;
import jlaunch.core.cli.Requests;
import jlaunch.core.cluster.Cluster;
import jlaunch.core.cluster.OwnCluster;
import jlaunch.core.cluster.Resources;
import jlaunch.core.cluster.Roster;
import jlaunch.core.cluster.Scheduler;
import jlaunch.core.inspect.Endpoint;
import jlaunch.core.map.HostEntry;
import jlaunch.core.output.Console;
import jlaunch.core.plan.Programs;
import jlaunch.core.site.Site;
import jlaunch.core.supervisor.Overview;
import jlaunch.core.supervisor.Session;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Heritage;
import jlaunch.platform.io.Invocation;
import jlaunch.platform.io.Join;
import jlaunch.platform.io.SignalTrap;
import jlaunch.platform.io.StandardStreams;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Self;
import jlaunch.platform.linux.Signals;

/**
 * The caller's side of the {@code jlaunch} command: its console and its signals. Every {@link Mode} goes through the one
 * sequence here: start, run until it ends, close what it has opened, write out the last lines.
 */
public final class Frontend {
    private static final int PROGRESS_MILLIS = 1000;

    /** How long a reader gets for the last lines once a signal or a time limit has asked jlaunch to end. */
    private static final int LAST_LINES_MILLIS = 1000;

    private final Invocation invocation;
    private final EventLoop loop;
    private final Children children;
    private final Console console;
    private final List<Consumer<Runnable>> closers = new ArrayList<>();
    private final Deadline lastLines;
    private Runnable onFinished = () -> {};
    private IntConsumer onSignal = _ -> {};
    private OptionalInt pid = OptionalInt.empty();
    private long signalsSeen;
    private boolean inHaste;
    private OptionalInt status = OptionalInt.empty();

    public Frontend(Invocation invocation, EventLoop loop, Children children, StandardStreams streams) {
        this.invocation = invocation;
        this.loop = loop;
        this.children = children;
        lastLines = new Deadline(loop);
        console = new Console(loop, streams);
    }

    public Invocation invocation() {
        return invocation;
    }

    public EventLoop loop() {
        return loop;
    }

    public Children children() {
        return children;
    }

    public Console console() {
        return console;
    }

    /** Names the process that the caller sees as this command, and under which {@code --inspect} finds it. */
    public void actFor(int callersPid) {
        pid = OptionalInt.of(callersPid);
    }

    /** Runs a mode to its end as this process's own, and returns the exit status. */
    public int run(Mode mode) {
        actFor(Self.pid());
        begin(mode, loop::stop);
        trapSignals();
        loop.run();
        if (diesOfInterrupt()) {
            Signals.sufferDefault(Signals.INT);
        }
        return status();
    }

    /** Starts a mode on a loop that another runs. The action runs when it has ended and its last lines are out. */
    public void begin(Mode mode, Runnable action) {
        onFinished = action;
        mode.start();
        onSignal = signal -> {
            if (!mode.signal(signal) && Signals.endsJobs(signal)) {
                end(128 + signal);
            }
        };
    }

    /** Takes a signal to the caller. */
    public void signal(int signal) {
        signalsSeen |= 1L << signal;
        inHaste |= Signals.endsJobs(signal);
        onSignal.accept(signal);
    }

    /** The exit status of a mode that has ended. */
    public int status() {
        return status.orElseThrow();
    }

    /** Whether the caller is to die of SIGINT: a shell only leaves its loop for a command that died of the Ctrl-C. */
    public boolean diesOfInterrupt() {
        return status() == 128 + Signals.INT && (signalsSeen & 1L << Signals.INT) != 0;
    }

    /** Ends the mode. Only the first call counts. */
    public void end(int exitStatus) {
        if (status.isEmpty()) {
            status = OptionalInt.of(exitStatus);
            Join all = new Join(closers.size() + 1, this::writeLastLines);
            closers.forEach(closer -> closer.accept(all));
            loop.post(all);
        }
    }

    /** The last lines are not to be waited for if their reader is stuck. */
    public void hurry() {
        inHaste = true;
    }

    public boolean hasEnded() {
        return status.isPresent();
    }

    /** Has something closed at the mode's end. The closer runs its argument when it is done. */
    public void closeAtEnd(Consumer<Runnable> closer) {
        closers.add(closer);
    }

    /** The allocation, and the way to its nodes. {@code hosts} are those given for all launches. */
    public Resources resources(Options options, Caller caller, Site site, List<HostEntry> hosts) {
        boolean kept = options.has(Option.KEEP);
        return Resources.find(Requests.cluster(options, caller.environment(), site, invocation.program(), hosts, kept))
                .passingOn(Heritage.of(invocation));
    }

    /** A cluster whose slow start shows on a terminal, and that is closed at the mode's end. */
    public OwnCluster open(Resources resources, Scheduler scheduler, boolean verbose) {
        if (verbose) {
            console.say("resource manager " + resources.manager() + " (" + resources.reason() + "), launcher "
                    + resources.launcher().name());
        }
        OwnCluster cluster = new OwnCluster(loop, children, resources, scheduler, verbose ? console::say : _ -> {});
        closeAtEnd(cluster::close);
        loop.after(PROGRESS_MILLIS, () -> showProgress(cluster.roster()));
        return cluster;
    }

    /** A session that {@code --inspect} can look into, and whose usage is reported at the mode's end. */
    public Session session(Cluster cluster, Programs programs, boolean shared) {
        return new Session(loop, cluster, console, programs, shared, showToInspection());
    }

    /** From now until the mode's end, {@code --inspect} finds this command, and sees the jobs of the overview. */
    public Overview showToInspection() {
        Overview overview = new Overview();
        Optional<Endpoint> endpoint =
                pid.isPresent() ? Optional.of(new Endpoint(loop, pid.getAsInt(), overview)) : Optional.empty();
        closeAtEnd(done -> {
            endpoint.ifPresent(Endpoint::close);
            overview.reportUsage(console);
            done.run();
        });
        return overview;
    }

    private void showProgress(Roster roster) {
        List<String> missing = roster.missing();
        if (!missing.isEmpty() && console.showsStatus()) {
            console.showStatus((roster.size() - missing.size()) + " of " + roster.size() + " nodes are up; waiting for "
                    + Hostlist.fold(missing));
            loop.after(PROGRESS_MILLIS / 4, () -> showProgress(roster));
        } else {
            console.clearStatus();
        }
    }

    /**
     * Passes on the signals that ranks should get. Ctrl-Z becomes SIGSTOP, then stops this process too, and becomes
     * SIGCONT when that goes on.
     */
    private void trapSignals() {
        List<Integer> signals = new ArrayList<>(SignalTrap.FORWARDED);
        signals.add(Signals.TSTP);
        SignalTrap.install(loop, invocation, signals, signal -> {
            signal(signal == Signals.TSTP ? Signals.STOP : signal);
            if (signal == Signals.TSTP) {
                loop.post(
                        () -> { // After the local proxy has had its turn.
                            Signals.sufferDefault(Signals.TSTP);
                            signal(Signals.CONT);
                        });
            }
        });
    }

    private void writeLastLines() {
        console.clearStatus();
        onSignal = signal -> {
            if (Signals.endsJobs(signal)) {
                finish();
            }
        };
        if (inHaste) {
            lastLines.set(LAST_LINES_MILLIS, this::finish);
        }
        console.flush(this::checkPrinted);
    }

    /** What a mode prints is its result, so it has not succeeded unless that was written. */
    private void checkPrinted() {
        int errno = console.printError();
        if (errno != 0 && status() == 0) {
            status = OptionalInt.of(
                    errno == Errno.EPIPE ? 128 + Signals.PIPE : LaunchException.Category.SYSTEM.exitStatus());
        }
        if (errno != 0 && errno != Errno.EPIPE) {
            console.say("cannot write stdout: " + Errno.text(errno));
        }
        console.flush(this::finish);
    }

    private void finish() {
        Runnable action = onFinished;
        onFinished = () -> {};
        lastLines.clear();
        action.run();
    }
}
