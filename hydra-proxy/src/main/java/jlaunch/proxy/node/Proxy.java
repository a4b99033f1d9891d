package jlaunch.proxy.node;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.platform.linux.Fd;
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
    private @Nullable Housekeeping housekeeping;
    private @Nullable Runnable onClosed;
    private boolean closing;

    public Proxy(Node node) {
        this.node = node;
        node.launcher().accept(new Event.Ready(node.machine().report()));
    }

    /** Gives the proxy a descriptor, to keep, that is to be the stdin of a job that starts next. */
    public void lendStdin(int job, int fd) {
        lentStdin.put(job, fd);
    }

    @Override
    public void examine(Command.Examine command) {
        node.launcher().accept(new Event.Examined(node.machine().examine()));
    }

    @Override
    public void setup(Command.Setup command) {
        setups.put(command.job(), command.setup());
    }

    @Override
    public void fetch(Command.Fetch command) {
        Consumer<Call.Result> answer =
                result -> node.launcher().accept(new Event.Answer(command.job(), command.id(), result));
        NodeJob job = jobs.get(command.job());
        if (job == null) {
            answer.accept(Call.Result.REFUSED);
        } else {
            job.housekeeping.pmix.fetch(command.call(), answer);
        }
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
        try {
            if (housekeeping == null) {
                housekeeping = new Housekeeping(node);
            }
            Housekeeping kept = housekeeping;
            if (!closing) {
                jobs.computeIfAbsent(id, _ -> new NodeJob(node, kept, id, () -> ended(id)))
                        .start(start.world(), setup == null ? NodeSetup.NONE : setup, stdin == null ? -1 : stdin);
            }
        } catch (LaunchException e) {
            int world = start.world().number();
            node.launcher().accept(new Event.NodeFailed(id, e.category().exitStatus(), e.reason()));
            node.launcher().accept(new Event.Ended(id, world, List.of()));
        } finally {
            if (stdin != null) {
                Fd.close(stdin);
            }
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
