package jlaunch.proxy.node;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
public final class Proxy {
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

    public void handle(Command command) {
        NodeJob job = jobs.get(command.job());
        if (command instanceof Command.Setup setup) {
            setups.put(setup.job(), setup.setup());
        } else if (command instanceof Command.Start start) {
            start(start);
        } else if (command instanceof Command.Examine) {
            node.launcher().accept(new Event.Ready(node.machine().examine()));
        } else if (job != null) {
            job.handle(command);
        } else if (command instanceof Command.Ask ask) {
            node.launcher().accept(new Event.Answer(ask.job(), ask.id(), Call.Result.REFUSED));
        }
    }

    /** Kills whatever still runs, cleans up, and runs the action. */
    public void close(Runnable action) {
        closing = true;
        onClosed = action;
        List.copyOf(jobs.values()).forEach(NodeJob::abandon);
        finishClosing();
    }

    private void start(Command.Start start) {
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
            node.launcher().accept(new Event.Failed(id, world, -1, e.category().exitStatus(), e.reason(), true, 0));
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
