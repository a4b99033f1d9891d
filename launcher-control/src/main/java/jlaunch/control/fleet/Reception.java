package jlaunch.control.fleet;

import java.net.InetAddress;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Subtree;
import jlaunch.control.wire.Channel;
import jlaunch.control.wire.Cryptography;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Secret;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Limit;
import jlaunch.platform.linux.Sockets;

/**
 * The port that proxies call back on, open only until all have. Anyone can connect to it, so strangers are kept cheap:
 * each holds a descriptor and a few bytes, and the oldest makes room for the newest. A proxy that loses its place that
 * way calls again.
 */
final class Reception implements Outreach.Port, Channel.Listener {
    private static final int SPARE_PLACES = 1024;

    private final EventLoop loop;
    private final Secret secret;
    private final int peerSeconds;
    private final long places;
    private final Outreach.Arrivals arrivals;
    private final int fd;
    private final EventLoop.Watch watch;
    private final SequencedSet<Channel> strangers = new LinkedHashSet<>();

    Reception(
            EventLoop loop,
            Subtree.Way way,
            List<InetAddress> addresses,
            Secret secret,
            int expected,
            Outreach.Arrivals next) {
        this.loop = loop;
        this.secret = secret;
        peerSeconds = way.peerSeconds();
        places = Math.min(expected + SPARE_PLACES, Limit.NOFILE.soft() / 2);
        arrivals = next;
        // A single address is all that is listened on; the last of several is IPv6 if any is.
        byte[] last = addresses.getLast().getAddress();
        fd = listen(addresses.size() == 1 ? last : new byte[last.length], way.ports());
        watch = loop.watch(fd, this::accept);
        watch.want(false, false); // Callers wait in the backlog; a launch's first proxy takes longer than this anyway.
        loop.offload(Cryptography::ofNode, _ -> watch.want(true, false), _ -> watch.want(true, false));
    }

    @Override
    public int number() {
        return Sockets.localPort(fd);
    }

    @Override
    public void close() {
        watch.close();
        strangers.forEach(Channel::close);
        strangers.clear();
    }

    private static int listen(byte[] address, List<Integer> ports) {
        int fd = 0;
        for (int port = ports.getFirst(); port <= ports.getLast(); port++) {
            fd = Sockets.listen(address, port);
            if (fd >= 0) {
                return fd;
            }
        }
        String range = ports.getLast() == 0 ? "" : " from " + ports.getFirst() + " to " + ports.getLast();
        throw LaunchException.system("cannot listen for the proxies on any port" + range + ": " + Errno.text(-fd));
    }

    private void accept() {
        int socket = Sockets.accept(fd);
        if (socket >= 0) {
            strangers.add(Channel.secured(loop, socket, secret, false, peerSeconds, this));
        }
        if (strangers.size() > places || (socket == -Errno.EMFILE && !strangers.isEmpty())) {
            strangers.removeFirst().close();
        }
    }

    @Override
    public void received(Channel channel, byte[] payload) {
        strangers.remove(channel);
        Decoder hello = new Decoder(payload);
        arrivals.arrived(channel, hello.string(), hello.string());
    }

    @Override
    public void closed(Channel channel, String why) {
        strangers.remove(channel);
    }
}
