package jlaunch.control.fleet;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import jlaunch.api.LaunchException;
import jlaunch.control.Version;
import jlaunch.control.wire.Channel;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import jlaunch.control.wire.Secret;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Sockets;
import org.jspecify.annotations.Nullable;

/** A proxy's call to its launcher: on every address at once, keeping the first that proves to be the launcher. */
public final class Callback {
    /** How often an address that hung up is called again: a port flooded by strangers drops callers. */
    private static final int REDIALS = 20;

    private final EventLoop loop;
    private final ProxyArguments arguments;
    private final Secret secret;
    private final ObjIntConsumer<Channel> onConnected;
    private final Deadline deadline;
    private final List<Channel> calls = new ArrayList<>();
    private final Map<String, String> failures = new LinkedHashMap<>();

    private List<String> addresses;
    private int port;
    private @Nullable LaunchException failure;

    public Callback(EventLoop loop, ProxyArguments arguments, Secret secret, ObjIntConsumer<Channel> onConnected) {
        this.loop = loop;
        this.arguments = arguments;
        this.secret = secret;
        this.onConnected = onConnected;
        deadline = new Deadline(loop);
        addresses = arguments.addresses();
        port = arguments.port();
    }

    public void start() {
        // Sooner than the launcher's own deadline, so that the user gets this more telling message.
        deadline.set(arguments.startSeconds() * 800L, this::giveUp);
        dialAll();
    }

    private void dialAll() {
        failures.clear();
        addresses.forEach(address -> dial(address, REDIALS));
    }

    /** When no address answers, the loop is stopped, and this throws the reason. */
    public void rethrowFailure() {
        if (failure != null) {
            throw failure;
        }
    }

    private void dial(String address, int redials) {
        int fd = Sockets.connect(InetAddress.ofLiteral(address).getAddress(), port);
        if (fd < 0) {
            failed(address, Errno.text(-fd));
            return;
        }
        calls.add(Channel.secured(loop, fd, secret, true, arguments.peerSeconds(), new Channel.Listener() {
            @Override
            public void opened(Channel channel) {
                channel.send(new Encoder()
                        .string(arguments.host())
                        .string(Version.NUMBER)
                        .toBytes());
            }

            // The launcher's welcome: this node's number, which it gives on one connection only, or a referral.
            @Override
            public void received(Channel channel, byte[] welcome) {
                Decoder in = new Decoder(welcome);
                int number = in.number();
                calls.remove(channel);
                calls.forEach(Channel::close);
                if (number == Referral.ELSEWHERE) {
                    channel.close();
                    addresses = in.strings();
                    port = in.number();
                    dialAll();
                } else {
                    deadline.clear();
                    onConnected.accept(channel, number);
                }
            }

            @Override
            public void closed(Channel channel, String why) {
                if (channel.wasHungUpOn() && redials > 0) {
                    dial(address, redials - 1);
                } else {
                    failed(address, why);
                }
            }
        }));
    }

    private void failed(String address, String why) {
        failures.put(address, why);
        if (failures.size() == addresses.size()) {
            giveUp();
        }
    }

    private void giveUp() {
        List<String> tried = new ArrayList<>();
        for (String address : addresses) {
            tried.add(address + " (" + failures.getOrDefault(address, "no answer") + ")");
        }
        loop.stop();
        failure = LaunchException.system("cannot reach the launcher on port " + port + " at " + String.join(", ", tried)
                + "; -iface chooses a network, and MPIEXEC_PORT_RANGE the ports");
    }
}
