package jlaunch.core.keep;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.control.Version;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.wire.Channel;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import jlaunch.core.cluster.Cluster;
import jlaunch.core.cluster.Grant;
import jlaunch.core.map.MapRequest;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Self;
import jlaunch.platform.linux.Sockets;
import org.jspecify.annotations.Nullable;

/** The proxies of a {@code jlaunch --keep} around this process, as the cluster of this process's one job. */
public final class KeptCluster implements Cluster, Channel.Listener {
    /** Holds the keeper's socket and host: {@code NAME@HOST}. */
    static final String VARIABLE = "JLAUNCH_KEPT";

    static final String GONE = "the jlaunch --keep around this launch has ended";

    private record Placing(Consumer<Grant> granted, Consumer<LaunchException> refused) {}

    private final Channel channel;
    private final Map<Integer, Placing> placing = new HashMap<>();
    private final Set<Integer> nodes = new HashSet<>();
    private @Nullable Tenant job;
    private int tickets;

    private KeptCluster(EventLoop loop, int socket) {
        channel = Channel.local(loop, socket, this);
    }

    /** Attaches to the keeper on this machine that the environment names, if it names one. */
    public static Optional<Cluster> attach(EventLoop loop, Environment environment, int stdin) {
        return environment
                .get(VARIABLE)
                .filter(address -> address.endsWith("@" + Self.hostName()))
                .map(address -> new KeptCluster(loop, connect(address.substring(0, address.indexOf('@')), stdin)));
    }

    private static int connect(String name, int stdin) {
        int socket = Sockets.connectLocal(name);
        // Once the keeper is gone, anyone can take its name.
        if (socket < 0 || Sockets.peerUid(socket) != Self.uid()) {
            String why = socket < 0 ? Errno.text(-socket) : "it is another user's";
            throw LaunchException.system("cannot attach to the jlaunch --keep that " + VARIABLE + " names (" + why
                    + "); unset that to run alone");
        }
        Sockets.sendDescriptor(socket, stdin);
        return socket;
    }

    @Override
    public int enter(Tenant listener) {
        job = listener;
        return 1;
    }

    @Override
    public void place(int unused, MapRequest request, Consumer<Grant> granted, Consumer<LaunchException> refused) {
        placing.put(++tickets, new Placing(granted, refused));
        Encoder out = Guest.frame(KeptMessage.PLACE).string(Version.NUMBER).number(tickets);
        request.write(out);
        channel.send(out.toBytes());
    }

    @Override
    public void lendStdin(int unused, int fd) {
        channel.send(Guest.frame(KeptMessage.LEND_STDIN).toBytes());
    }

    @Override
    public void send(int[] to, Command.ForProxy command) {
        Encoder out = Guest.frame(KeptMessage.COMMAND).rising(to);
        command.write(out);
        channel.send(out.toBytes());
    }

    @Override
    public void release(int unused) {
        channel.send(Guest.frame(KeptMessage.RELEASE).toBytes());
    }

    @Override
    public void leave(int unused) {
        channel.close();
    }

    @Override
    public void close(Runnable action) {
        action.run();
    }

    @Override
    public void received(Channel from, byte[] payload) {
        Decoder in = new Decoder(payload);
        KeptMessage kind = in.constant(KeptMessage.values());
        if (kind == KeptMessage.EVENT) {
            pass(in.number(), Event.read(in));
            return;
        }
        Placing asked = placing.remove(in.number());
        if (asked != null && kind == KeptMessage.GRANTED) {
            Grant grant = Grant.read(in);
            grant.members().forEach(member -> nodes.add(member.number()));
            asked.granted.accept(grant);
        } else if (asked != null) {
            asked.refused.accept(in.flag() ? LaunchException.input(in.string()) : LaunchException.system(in.string()));
        }
    }

    private void pass(int node, Event event) {
        Tenant tenant = Objects.requireNonNull(job);
        if (event instanceof Event.OfJob ofJob) {
            tenant.accept(node, ofJob);
        } else if (event instanceof Event.Lost lost) {
            tenant.lost(node, lost);
        } else if (event instanceof Event.Signalled signalled) {
            tenant.signalled(node, signalled);
        } else {
            throw Decoder.malformed();
        }
    }

    @Override
    public void closed(Channel from, String why) {
        nodes.forEach(node -> pass(node, new Event.Lost(GONE)));
        List.copyOf(placing.values()).forEach(asked -> asked.refused.accept(LaunchException.system(GONE)));
    }
}
