package jlaunch.core.keep;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Caller;
import jlaunch.control.protocol.RankLimits;
import jlaunch.core.cli.KeptOptions;
import jlaunch.core.cli.Layout;
import jlaunch.core.cli.ModeLine;
import jlaunch.core.cli.Option;
import jlaunch.core.cli.Options;
import jlaunch.core.cluster.OwnCluster;
import jlaunch.core.cluster.Resources;
import jlaunch.core.cluster.SlotScheduler;
import jlaunch.core.mode.Frontend;
import jlaunch.core.mode.Mode;
import jlaunch.core.site.Site;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.ProgramSearch;
import jlaunch.platform.linux.Self;
import jlaunch.platform.linux.Signals;
import jlaunch.platform.linux.Sockets;
import jlaunch.platform.linux.Spawn;

/**
 * {@code jlaunch --keep}: starts all proxies, runs a command, lets the launches inside it attach, and ends everything
 * when the command ends. Launches that outlive it, as they do when a signal kills a script, first get their grace
 * period. The socket is in the abstract namespace, so it leaves no file, and admits only this user.
 */
public final class Keeper implements Mode {
    /** Where the command has the lifeline that kills it if the keeper is killed; above what scripts redirect. */
    private static final int LIFELINE_FD = 22;

    private final Frontend frontend;
    private final EventLoop loop;
    private final Options options;
    private final List<String> command;
    private final Caller caller;
    private final Resources resources;
    private final String socketName = "jlaunch-kept-" + HexFormat.of().formatHex(Self.randomBytes(12));
    private final int listener = Sockets.listenLocal(socketName);
    private final Set<Attached> launches = new HashSet<>();
    private final Attached.Register register = new Register();
    private final List<Integer> earlySignals = new ArrayList<>();
    private boolean starting;
    private int pid;
    private OptionalInt status = OptionalInt.empty();
    private int endingSignal = Signals.TERM;

    /** The command gets the caller's environment, directory and limits, and shares its terminal. */
    public Keeper(Frontend frontend, ModeLine asked, Caller outside, Site site) {
        this.frontend = frontend;
        loop = frontend.loop();
        options = asked.keepOptions();
        command = asked.command();
        caller = outside.withEnvironment(
                KeptOptions.passOn(options, frontend.invocation().environment()));
        resources = frontend.resources(options, outside, site, Layout.hosts(options));
        if (listener < 0) {
            throw LaunchException.system("cannot listen for launches: " + Errno.text(-listener));
        }
    }

    @Override
    public void start() {
        ProgramSearch program = ProgramSearch.find(command.getFirst(), ProgramSearch.pathOf(caller.environment()), ".");
        if (program.errno() != 0) {
            fail(
                    program.errno() == Errno.ENOENT ? 127 : 126,
                    "cannot run " + command.getFirst() + ": " + program.why());
            return;
        }
        SlotScheduler scheduler = new SlotScheduler(resources.pool(), SlotScheduler.Policy.KEPT);
        OwnCluster cluster = frontend.open(resources, scheduler, options.isOn(Option.VERBOSE));
        frontend.showToInspection();
        cluster.reach(
                List.copyOf(resources.pool().slots().keySet()),
                () -> startCommand(program.path(), cluster),
                error -> fail(error.category().exitStatus(), error.reason()));
    }

    private void startCommand(String program, OwnCluster cluster) {
        if (frontend.hasEnded()) {
            return;
        }
        frontend.console().clearStatus();
        loop.watch(listener, () -> accept(cluster));
        String name = socketName + "@" + Self.hostName();
        Desk desk = new Desk(frontend, cluster, name, caller.umask(), register);
        Environment environment =
                caller.environment().with(KeptCluster.VARIABLE, name).with(Desk.VARIABLE, desk.address());
        Spawn spawn = new Spawn(Spawn.encode(environment.asMap()));
        Fd.Pair lifeline = Fd.pipeToChild();
        spawn.give(LIFELINE_FD, lifeline.theirs());
        spawn.limit(RankLimits.of(caller).changes());
        spawn.stayInSession(frontend.invocation().ignoredSignals());
        starting = true;
        loop.offload(
                () -> frontend.children().start(() -> execute(spawn, program, lifeline.theirs()), this::commandStarted),
                _ -> {},
                error -> fail(126, error.reason()));
    }

    private int execute(Spawn spawn, String program, int lifeline) {
        Fd.hideAllFromChildren();
        int child = spawn.startProgramOrScript(program, command);
        if (child < 0) {
            throw Errno.exception("cannot run " + command.getFirst(), -child);
        }
        Fd.killOnHangUp(lifeline, child);
        Fd.close(lifeline);
        return child;
    }

    private void commandStarted(int child) {
        pid = child;
        starting = false;
        frontend.children().watch(pid, this::commandEnded);
        earlySignals.forEach(this::signal);
    }

    private void commandEnded(Children.Exit exit) {
        status = OptionalInt.of(exit.status());
        int signal = Signals.endsJobs(exit.signal()) ? exit.signal() : endingSignal;
        List.copyOf(launches).forEach(launch -> launch.dismiss(signal));
        endIfAlone();
    }

    private void endIfAlone() {
        if (launches.isEmpty()) {
            status.ifPresent(frontend::end);
        }
    }

    private void fail(int status, String message) {
        if (!frontend.hasEnded()) {
            frontend.console().say(message);
            frontend.end(status);
        }
    }

    @Override
    public boolean signal(int signal) {
        if (starting) { // It is for the command, unless that hangs on a file server and the user insists.
            earlySignals.add(signal);
            return earlySignals.size() == 1;
        }
        if (signal == Signals.STOP || signal == Signals.CONT) { // Stopped with them, it could not pass on their word.
            launches.forEach(launch -> launch.signalRanks(signal));
        } else if (status.isPresent() && Signals.endsJobs(signal)) {
            List.copyOf(launches).forEach(launch -> launch.hurry(signal));
        } else if (pid > 0 && status.isEmpty() && !isFromTerminal(signal)) {
            Signals.send(pid, signal);
        }
        endingSignal = Signals.endsJobs(signal) ? signal : endingSignal;
        return pid > 0;
    }

    /** The terminal signals its whole foreground group, the command included. */
    private static boolean isFromTerminal(int signal) {
        return (signal == Signals.INT || signal == Signals.QUIT) && Self.isInForeground();
    }

    private void accept(OwnCluster cluster) {
        int socket = Sockets.accept(listener);
        if (socket >= 0 && (Sockets.peerUid(socket) != Self.uid() || frontend.hasEnded())) {
            Fd.close(socket);
        } else if (socket >= 0) {
            EventLoop.Watch[] greeting = new EventLoop.Watch[1];
            greeting[0] = loop.watch(socket, () -> {
                int stdin = Sockets.receiveDescriptor(socket);
                if (stdin >= 0) {
                    greeting[0].release();
                    register.checkIn(new Guest(loop, cluster, socket, stdin, register));
                } else if (stdin != -Errno.EAGAIN) {
                    greeting[0].close();
                }
            });
        }
    }

    private final class Register implements Attached.Register {
        @Override
        public void checkIn(Attached launch) {
            launches.add(launch);
            if (status.isPresent()) {
                launch.dismiss(endingSignal);
            }
        }

        @Override
        public void checkOut(Attached launch) {
            launches.remove(launch);
            endIfAlone();
        }
    }
}
