package jlaunch.core.keep;

import com.google.common.primitives.Ints;
import java.util.TreeMap;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.Version;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.wire.Channel;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import jlaunch.core.cluster.Cluster;
import jlaunch.core.map.MapRequest;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Signals;

/**
 * The keeper's side of one attached launch: passes its commands to the proxies and their events back. If the launch
 * dies, its ranks are killed, and its slots are free once they are gone.
 */
final class Guest implements Channel.Listener, Cluster.Tenant {
    private final Cluster cluster;
    private final Channel channel;
    private final int stdin;
    private final int job;
    private final Consumer<Guest> onGone;

    /** By node, how many of the job's worlds run there. */
    private final TreeMap<Integer, Integer> running = new TreeMap<>();

    private boolean ending;
    private boolean hungUp;

    Guest(EventLoop loop, Cluster cluster, int socket, int stdin, Consumer<Guest> onGone) {
        this.cluster = cluster;
        this.stdin = stdin;
        this.onGone = onGone;
        channel = Channel.local(loop, socket, this);
        job = cluster.enter(this);
    }

    void signal(int signal) {
        cluster.send(Ints.toArray(running.keySet()), new Command.Signal(job, signal));
    }

    /** Asks the launch to end as it would for this signal, with its own grace period, unless it is ending already. */
    void dismiss(int signal) {
        if (running.isEmpty() && !hungUp) { // It has no ranks to wait for, and must not get any.
            channel.close();
            closed(channel, Channel.HUNG_UP);
        } else if (!ending && !hungUp) {
            // As from a proxy, so that it counts as one with the same signal to the launch itself.
            passOn(running.firstKey(), new Event.Signalled(signal));
        }
    }

    @Override
    public void received(Channel from, byte[] payload) {
        Decoder in = new Decoder(payload);
        KeptMessage kind = in.constant(KeptMessage.values());
        if (kind == KeptMessage.COMMAND) {
            int[] nodes = in.rising();
            if (!(Command.read(job, in) instanceof Command.ForProxy command)) {
                throw Decoder.malformed();
            }
            for (int i = 0; i < nodes.length && command instanceof Command.Start; i++) {
                running.merge(nodes[i], 1, Integer::sum);
            }
            ending |= command instanceof Command.Stop
                    || (command instanceof Command.Signal signal && Signals.endsJobs(signal.signal()));
            cluster.send(nodes, command);
        } else if (kind == KeptMessage.LEND_STDIN) {
            cluster.lendStdin(job, stdin);
        } else {
            place(in.string(), in.number(), in);
        }
    }

    private void place(String version, int ticket, Decoder request) {
        Consumer<LaunchException> refuse = error -> channel.send(frame(KeptMessage.REFUSED)
                .number(ticket)
                .flag(error.category() == LaunchException.Category.INPUT)
                .string(error.reason())
                .toBytes());
        if (!version.equals(Version.NUMBER)) {
            refuse.accept(LaunchException.system(
                    "this is jlaunch " + version + ", but the proxies are kept by jlaunch " + Version.NUMBER));
            return;
        }
        cluster.place(
                job,
                MapRequest.read(request),
                grant -> {
                    Encoder out = frame(KeptMessage.GRANTED).number(ticket);
                    grant.write(out);
                    channel.send(out.toBytes());
                },
                refuse);
    }

    @Override
    public void closed(Channel from, String why) {
        hungUp = true;
        Fd.close(stdin);
        cluster.send(Ints.toArray(running.keySet()), new Command.Abandon(job));
        leaveIfDone();
    }

    @Override
    public void accept(int node, Event.OfJob event) {
        passOn(node, event);
        if (event instanceof Event.Ended) {
            running.computeIfPresent(node, (_, worlds) -> worlds > 1 ? worlds - 1 : null);
            leaveIfDone();
        }
    }

    @Override
    public void lost(int node, Event.Lost event) {
        passOn(node, event);
        running.remove(node);
        leaveIfDone();
    }

    @Override
    public void signalled(int node, Event.Signalled event) {
        passOn(node, event);
    }

    private void passOn(int node, Event event) {
        Encoder out = frame(KeptMessage.EVENT).number(node).number(event.job());
        event.write(out);
        channel.send(out.toBytes());
    }

    private void leaveIfDone() {
        if (hungUp && running.isEmpty()) {
            cluster.leave(job);
            onGone.accept(this);
        }
    }

    static Encoder frame(KeptMessage kind) {
        return new Encoder().number(kind.ordinal());
    }
}
