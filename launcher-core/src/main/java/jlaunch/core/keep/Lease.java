package jlaunch.core.keep;

import com.google.common.primitives.Ints;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.core.cluster.Cluster;
import jlaunch.core.cluster.Grant;
import jlaunch.core.map.MapRequest;
import jlaunch.platform.linux.Signals;
import org.jspecify.annotations.Nullable;

/**
 * The keeper's cluster as one attached launch has it. It follows where the launch runs, so that the keeper can signal
 * and end it. Ranks that the launch leaves behind are killed, and its slots are free once they are gone.
 */
final class Lease implements Cluster, Cluster.Tenant {
    private final Cluster cluster;
    private final Runnable onOver;

    /** By node, how many of the job's worlds run there. */
    private final TreeMap<Integer, Integer> running = new TreeMap<>();

    private @Nullable Tenant tenant;
    private int job;
    private boolean ending;
    private boolean released;
    private boolean left;

    /** {@code onOver} runs once the launch has left and nothing of it runs. */
    Lease(Cluster cluster, Runnable onOver) {
        this.cluster = cluster;
        this.onOver = onOver;
    }

    int job() {
        return job;
    }

    /** Signals the ranks behind the launch's back. */
    void signalRanks(int signal) {
        cluster.send(Ints.toArray(running.keySet()), new Command.Signal(job, signal));
    }

    /**
     * Asks the launch to end as it would for this signal, with its own grace period, unless it is ending already.
     * Returns false if it has no ranks yet, and so must be turned away.
     */
    boolean dismiss(int signal) {
        if (!running.isEmpty() && !ending && !isVacated()) {
            // As from a proxy, so that it counts as one with the same signal to the launch itself.
            tenant().signalled(running.firstKey(), new Event.Signalled(signal));
        }
        return isVacated() || !running.isEmpty();
    }

    /** Whether the launch has no more than output left. */
    boolean isVacated() {
        return released || left;
    }

    @Override
    public int enter(Tenant launch) {
        tenant = launch;
        job = cluster.enter(this);
        return job;
    }

    @Override
    public void place(int unused, MapRequest request, Consumer<Grant> granted, Consumer<LaunchException> refused) {
        cluster.place(job, request, granted, refused);
    }

    @Override
    public void lendStdin(int unused, int fd) {
        cluster.lendStdin(job, fd);
    }

    @Override
    public void send(int[] nodes, Command.ForProxy command) {
        for (int i = 0; i < nodes.length && command instanceof Command.Start; i++) {
            running.merge(nodes[i], 1, Integer::sum);
        }
        ending |= command instanceof Command.Stop
                || (command instanceof Command.Signal signal && Signals.endsJobs(signal.signal()));
        cluster.send(nodes, command);
    }

    @Override
    public void release(int unused) {
        released = true;
        cluster.release(job);
    }

    @Override
    public void leave(int unused) {
        end();
    }

    /** Kills what still runs, and drops its output. */
    void end() {
        if (!left) {
            left = true;
            if (!running.isEmpty()) {
                cluster.send(Ints.toArray(running.keySet()), new Command.Abandon(job));
            }
            leaveIfDone();
        }
    }

    @Override
    public void close(Runnable action) {
        action.run();
    }

    @Override
    public void accept(int node, Event.OfJob event) {
        if (event instanceof Event.Ended) {
            running.computeIfPresent(node, (_, worlds) -> worlds > 1 ? worlds - 1 : null);
        }
        boolean hadLeft = left;
        tenant().accept(node, event);
        if (hadLeft) {
            leaveIfDone();
        }
    }

    @Override
    public void lost(int node, Event.Lost event) {
        running.remove(node);
        boolean hadLeft = left;
        tenant().lost(node, event);
        if (hadLeft) {
            leaveIfDone();
        }
    }

    @Override
    public void signalled(int node, Event.Signalled event) {
        tenant().signalled(node, event);
    }

    private Tenant tenant() {
        return Objects.requireNonNull(tenant);
    }

    private void leaveIfDone() {
        if (running.isEmpty()) {
            cluster.leave(job);
            onOver.run();
        }
    }
}
