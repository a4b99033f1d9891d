package jlaunch.core.keep;

import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Caller;
import jlaunch.control.protocol.RankLimits;
import jlaunch.core.cli.Shell;
import jlaunch.core.cluster.OwnCluster;
import jlaunch.core.cluster.Resources;
import jlaunch.core.cluster.SlotScheduler;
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
 * when the command ends. The socket is in the abstract namespace, so it leaves no file, and admits only this user.
 */
public final class Keeper {
    /** Where the command has the lifeline that kills it if the keeper is killed; above what scripts redirect. */
    private static final int LIFELINE_FD = 22;

    private final Shell shell;
    private final EventLoop loop;
    private final OwnCluster cluster;
    private final String socketName = "jlaunch-kept-" + HexFormat.of().formatHex(Self.randomBytes(12));
    private final int listener = Sockets.listenLocal(socketName);
    private final Set<Guest> guests = new HashSet<>();
    private int pid;
    private int status = -1;

    private Keeper(Shell shell, OwnCluster cluster) {
        this.shell = shell;
        this.cluster = cluster;
        loop = shell.loop();
    }

    /** The command gets the caller's environment, directory and limits, and shares its terminal. */
    public static int run(Shell shell, List<String> command, Caller caller, Resources resources, boolean verbose) {
        ProgramSearch program = ProgramSearch.find(command.getFirst(), ProgramSearch.pathOf(caller.environment()), ".");
        if (program.errno() != 0) {
            shell.console().say("cannot run " + command.getFirst() + ": " + program.why());
            return shell.finish(program.errno() == Errno.ENOENT ? 127 : 126);
        }
        SlotScheduler scheduler = new SlotScheduler(resources.pool(), SlotScheduler.Policy.KEPT);
        Keeper keeper = new Keeper(shell, shell.open(resources, scheduler, verbose));
        if (keeper.listener < 0) {
            throw LaunchException.system("cannot listen for launches: " + Errno.text(-keeper.listener));
        }
        keeper.cluster.reach(
                List.copyOf(resources.pool().slots().keySet()),
                () -> keeper.start(program.path(), command, caller),
                error -> keeper.end(error.category().exitStatus(), error.reason()));
        shell.onSignal(keeper::signal);
        shell.loop().run();
        return shell.finish(keeper.status);
    }

    private void start(String program, List<String> command, Caller caller) {
        if (status >= 0) {
            return;
        }
        shell.console().clearStatus();
        loop.watch(listener, this::accept);
        Environment environment = caller.environment().with(KeptCluster.VARIABLE, socketName + "@" + Self.hostName());
        Spawn spawn = new Spawn(Spawn.encode(environment.asMap()));
        Fd.Pair lifeline = Fd.pipeToChild();
        spawn.give(LIFELINE_FD, lifeline.theirs());
        spawn.limit(RankLimits.of(caller).changes());
        spawn.stayInSession(shell.invocation().ignoredSignals());
        Fd.hideAllFromChildren();
        pid = spawn.startProgramOrScript(program, command);
        if (pid < 0) {
            end(126, "cannot run " + command.getFirst() + ": " + Errno.text(-pid));
            return;
        }
        Fd.killOnHangUp(lifeline.theirs(), pid);
        Fd.close(lifeline.theirs());
        shell.children().watch(pid, exit -> end(exit.status(), ""));
    }

    private void end(int exitStatus, String message) {
        if (status < 0) {
            status = exitStatus;
            if (!message.isEmpty()) {
                shell.console().say(message);
            }
            cluster.close(loop::stop);
        }
    }

    private void signal(int signal) {
        if (signal == Signals.STOP || signal == Signals.CONT) { // Stopped with them, it could not pass on their word.
            guests.forEach(guest -> guest.signal(signal));
        } else if (pid <= 0 && Signals.endsJobs(signal)) {
            end(128 + signal, "");
        } else if (pid > 0 && status < 0 && !isFromTerminal(signal)) {
            Signals.send(pid, signal);
        }
    }

    /** The terminal signals its whole foreground group, the command included. */
    private static boolean isFromTerminal(int signal) {
        return (signal == Signals.INT || signal == Signals.QUIT) && Self.isInForeground();
    }

    private void accept() {
        int socket = Sockets.accept(listener);
        if (socket >= 0 && (Sockets.peerUid(socket) != Self.uid() || status >= 0)) {
            Fd.close(socket);
        } else if (socket >= 0) {
            EventLoop.Watch[] greeting = new EventLoop.Watch[1];
            greeting[0] = loop.watch(socket, () -> {
                int stdin = Sockets.receiveDescriptor(socket);
                if (stdin >= 0) {
                    greeting[0].release();
                    guests.add(new Guest(loop, cluster, socket, stdin, guests::remove));
                } else if (stdin != -Errno.EAGAIN) {
                    greeting[0].close();
                }
            });
        }
    }
}
