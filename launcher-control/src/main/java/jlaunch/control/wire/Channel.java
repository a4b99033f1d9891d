package jlaunch.control.wire;

import jlaunch.api.LaunchException;
import jlaunch.platform.io.Connection;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Self;
import jlaunch.platform.linux.Sockets;
import org.jspecify.annotations.Nullable;

/**
 * A control connection that carries frames. Over TCP it begins with the {@link Handshake}, is encrypted, and fails when the peer's
 * machine has been silent for the given time; a peer that is only stopped or slow is waited for.
 */
public final class Channel {
    /** What happens on a channel. */
    public interface Listener {
        /** The peer has proved itself, and frames may be sent. */
        default void opened(Channel channel) {}

        void received(Channel channel, byte[] payload);

        /** Not called after {@link Channel#close}. */
        void closed(Channel channel, String why);
    }

    private final int fd;
    private final Connection connection;
    private final ByteQueue arrived = new ByteQueue();
    private final Deadline silenceCheck;
    private final int peerSeconds;
    private Listener listener;
    private boolean hungUp;
    private @Nullable Handshake handshake;
    private Frames frames = Frames.plain();

    private Channel(EventLoop loop, int fd, int peerSeconds, Listener listener) {
        this.fd = fd;
        this.peerSeconds = peerSeconds;
        this.listener = listener;
        silenceCheck = new Deadline(loop);
        connection = new Connection(loop, fd, new Arrivals());
    }

    /** Over a TCP socket that is connected or connecting. {@link Cryptography#ofNode} should have been loaded. */
    public static Channel secured(
            EventLoop loop, int fd, Secret secret, boolean calling, int peerSeconds, Listener listener) {
        Sockets.sendAtOnce(fd);
        Sockets.keepAlive(fd, peerSeconds);
        Channel channel = new Channel(loop, fd, peerSeconds, listener);
        Handshake handshake =
                new Handshake(Cryptography.ofNode(), secret, calling, Self.randomBytes(Cryptography.KEY_BYTES));
        channel.handshake = handshake;
        channel.connection.write(handshake.opening());
        return channel;
    }

    /** Over a local socket whose peer is known to be this user. */
    public static Channel local(EventLoop loop, int fd, Listener listener) {
        return new Channel(loop, fd, 0, listener);
    }

    public void listen(Listener next) {
        listener = next;
    }

    /** Sends one frame for each payload, in as few writes as is cheap. */
    public void send(byte[]... payloads) {
        if (connection.isOpen()) {
            for (byte[] payload : payloads) {
                frames.add(payload);
            }
            pump();
        }
    }

    private void pump() {
        while (frames.hasUnsent() && connection.isOpen() && !connection.hasBacklog()) {
            connection.write(frames.nextWrite());
        }
        if (!silenceCheck.isSet()) {
            watchForSilence();
        }
    }

    /** Whether it has closed because its peer simply went away. */
    public boolean wasHungUpOn() {
        return hungUp;
    }

    public void close() {
        silenceCheck.clear();
        connection.close();
    }

    /** Keep-alive only covers an idle connection, so one with bytes on their way is looked at until it is idle. */
    private void watchForSilence() {
        if (peerSeconds > 0 && connection.isOpen()) {
            silenceCheck.set(peerSeconds * 1000L / 6, () -> {
                int silent = Sockets.unansweredMillis(fd);
                if (silent >= peerSeconds * 1000L) {
                    fail(silence());
                } else if (silent >= 0) {
                    watchForSilence();
                }
            });
        }
    }

    private String silence() {
        return "no answer for " + peerSeconds + " s";
    }

    private void fail(String why) {
        close();
        listener.closed(this, why);
    }

    private byte @Nullable [] nextFrame() {
        while (handshake != null) {
            if (arrived.size() < handshake.expected()) {
                return null;
            }
            connection.write(handshake.accept(arrived.take(handshake.expected())));
            if (handshake.expected() == 0) {
                frames = handshake.frames();
                handshake = null;
                listener.opened(this);
            }
        }
        return frames.unwrap(arrived);
    }

    private final class Arrivals implements Connection.Listener {
        @Override
        public void received(byte[] bytes) {
            arrived.add(bytes);
            try {
                for (byte[] payload; (payload = nextFrame()) != null && connection.isOpen(); ) {
                    listener.received(Channel.this, payload);
                }
            } catch (LaunchException e) {
                if (handshake != null) {
                    connection.write(Handshake.refusal());
                }
                fail(e.reason());
            }
        }

        @Override
        public void drained() {
            pump();
        }

        @Override
        public void closed(int errno) {
            hungUp = errno == 0 || errno == Errno.ECONNRESET || errno == Errno.EPIPE;
            fail(hungUp ? "the connection closed" : errno == Errno.ETIMEDOUT ? silence() : Errno.text(errno));
        }
    }
}
