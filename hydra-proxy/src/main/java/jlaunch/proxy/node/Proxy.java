package jlaunch.proxy.node;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.NodeReport;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.control.protocol.Standings;
import jlaunch.platform.linux.Fd;
import jlaunch.proxy.inspect.Inspector;
import org.jspecify.annotations.Nullable;

/**
 * A node's proxy: runs that node's part of any number of jobs, at the launcher's command. It is the same object inside
 * the launcher's JVM and in a process of its own.
 */
public final class Proxy implements Command.ForProxy.Handler {
    private final Node node;
    private final Map<Integer, NodeJob> jobs = new HashMap<>();
    private final Map<Integer, NodeSetup> setups = new HashMap<>();
    private final Map<Integer, Integer> lentStdin = new HashMap<>();
    private final FreePorts ports = new FreePorts();
    private @Nullable Housekeeping housekeeping;
    private @Nullable Inspector inspector;
    private @Nullable Examiner examiner;
    private @Nullable Runnable onClosed;
    private boolean closing;

    /** What the proxy finds out about its node before it takes commands. */
    private record Probed(NodeReport report, Housekeeping housekeeping) {}

    public Proxy(Node node) {
        this.node = node;
        node.loop().offload(() -> new Probed(node.machine().report(), new Housekeeping(node)), this::ready, this::lost);
    }

    private void ready(Probed probed) {
        housekeeping = probed.housekeeping;
        node.launcher().accept(new Event.Ready(probed.report));
    }

    private void lost(LaunchException e) {
        node.launcher().accept(new Event.Lost(node.host() + ": " + e.reason()));
    }

    /** Gives the proxy a descriptor, to keep, that is to be the stdin of a job that starts next. */
    public void lendStdin(int job, int fd) {
        lentStdin.put(job, fd);
    }

    @Override
    public void examine(Command.Examine command) {
        examiner = examiner == null ? new Examiner(node) : examiner;
        examiner.examine(
                command.listens(),
                command.peers(),
                report -> node.launcher().accept(new Event.Examined(report)),
                this::lost);
    }

    @Override
    public void count(Command.Count command) {
        node.loop()
                .offload(
                        () -> node.machine().count(node.environment().with(command.variables()), command.share()),
                        inventory -> node.launcher().accept(new Event.Counted(inventory)),
                        this::lost);
    }

    @Override
    public void findPort(Command.FindPort command) {
        node.launcher().accept(new Event.FoundPort(ports.next()));
    }

    @Override
    public void setup(Command.Setup command) {
        setups.put(command.job(), command.setup());
    }

    @Override
    public void forwarded(Command.Forwarded command) {
        Consumer<Call.Result> answer =
                result -> node.launcher().accept(new Event.Answer(command.job(), command.id(), result));
        NodeJob job = jobs.get(command.job());
        if (job == null) {
            answer.accept(Call.Result.REFUSED);
        } else {
            job.starting.pass(() -> job.forwarded(command.message(), answer));
        }
    }

    @Override
    public void survey(Command.Survey command) {
        NodeJob job = jobs.get(command.job());
        List<Inspector.Target> targets = job == null ? List.of() : job.targets();
        Consumer<List<Standings.Standing>> answer = ranks -> node.launcher()
                .accept(new Event.Standing(
                        command.job(), command.number(), new Standings(List.of(node.number()), ranks)));
        if (command.stacks()) {
            inspector = inspector == null ? new Inspector(node.loop(), node.children(), node.environment()) : inspector;
            inspector.inspect(targets, answer);
        } else {
            answer.accept(targets.stream().map(Inspector.Target::standing).toList());
        }
    }

    @Override
    public void readCounters(Command.ReadCounters command) {
        node.loop()
                .offload(
                        node.machine()::traffic,
                        counters -> node.launcher().accept(new Event.Counters(command.job(), counters)),
                        this::lost);
    }

    @Override
    public void forJob(Command.ForJob command) {
        NodeJob job = jobs.get(command.job());
        if (job != null) {
            command.deliver(job);
        }
    }

    /** Kills whatever still runs, cleans up, and runs the action. */
    public void close(Runnable action) {
        closing = true;
        onClosed = action;
        List.copyOf(jobs.values()).forEach(NodeJob::kill);
        finishClosing();
    }

    @Override
    public void start(Command.Start start) {
        int id = start.job();
        NodeSetup setup = setups.remove(id);
        Integer stdin = lentStdin.remove(id);
        if (!closing) {
            jobs.computeIfAbsent(
                            id,
                            _ -> new NodeJob(
                                    node,
                                    Objects.requireNonNull(housekeeping),
                                    id,
                                    node.heritage().apply(id),
                                    () -> ended(id)))
                    .start(start.world(), setup == null ? NodeSetup.NONE : setup, stdin == null ? -1 : stdin);
        } else if (stdin != null) {
            Fd.close(stdin);
        }
    }

    private void ended(int job) {
        jobs.remove(job);
        finishClosing();
    }

    private void finishClosing() {
        Runnable action = onClosed;
        if (action != null && jobs.isEmpty()) {
            onClosed = null;
            if (housekeeping == null) {
                action.run();
            } else {
                housekeeping.close(action);
            }
        }
    }
}
