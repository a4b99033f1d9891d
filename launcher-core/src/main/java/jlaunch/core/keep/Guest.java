package jlaunch.core.keep;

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

/**
 * The keeper's side of a launch that has attached with a JVM of its own: passes its commands to the proxies and their
 * events back.
 */
final class Guest implements Attached, Channel.Listener, Cluster.Tenant {
    private final Lease lease;
    private final Channel channel;
    private final int stdin;
    private final int job;

    Guest(EventLoop loop, Cluster cluster, int socket, int stdin, Register register) {
        this.stdin = stdin;
        lease = new Lease(cluster, () -> register.checkOut(this));
        channel = Channel.local(loop, socket, this);
        job = lease.enter(this);
    }

    @Override
    public void signalRanks(int signal) {
        lease.signalRanks(signal);
    }

    @Override
    public void dismiss(int signal) {
        if (!lease.dismiss(signal)) {
            channel.close();
            closed(channel, "it was turned away");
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
            lease.send(nodes, command);
        } else if (kind == KeptMessage.RELEASE) {
            lease.release(job);
        } else if (kind == KeptMessage.LEND_STDIN) {
            lease.lendStdin(job, stdin);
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
        lease.place(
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
        Fd.close(stdin);
        lease.end();
    }

    @Override
    public void accept(int node, Event.OfJob event) {
        passOn(node, event);
    }

    @Override
    public void lost(int node, Event.Lost event) {
        passOn(node, event);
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

    static Encoder frame(KeptMessage kind) {
        return new Encoder().number(kind.ordinal());
    }
}
