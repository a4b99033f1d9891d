package jlaunch.proxy.pmix;

import java.util.Objects;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.wire.ByteQueue;
import jlaunch.platform.io.Connection;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Sockets;
import jlaunch.proxy.pmix.link.PmixProc;
import org.jspecify.annotations.Nullable;

/**
 * One connection from a rank: first its {@link Greeting} is awaited, and then it is relayed to the library. While the
 * library is dead or missing the rank is left waiting until it is stopped. Turned away, Open MPI would run as a
 * singleton, or bury the cause under its own errors.
 */
final class Client implements Connection.Listener {
    private final EventLoop loop;
    private final int fd;
    private final Connection rank;
    private final Consumer<Client> greeted;
    private final ByteQueue arrived = new ByteQueue();
    private @Nullable PmixProc name;
    private @Nullable Library library;

    Client(EventLoop loop, int fd, Consumer<Client> greeted) {
        this.loop = loop;
        this.fd = fd;
        this.greeted = greeted;
        Sockets.sendAtOnce(fd);
        rank = new Connection(loop, fd, this);
    }

    /** Who its greeting says it is. */
    PmixProc name() {
        return Objects.requireNonNull(name);
    }

    boolean isOpen() {
        return rank.isOpen();
    }

    /** @throws LaunchException if the machine is out of descriptors or ports */
    void relayTo(PmixServer server) {
        if (isOpen()) {
            library = new Library(server);
            rank.setReading(true);
            received(arrived.take(arrived.size()));
        }
    }

    void close() {
        rank.close();
        closed(0);
    }

    @Override
    public void received(byte[] bytes) {
        if (library != null) {
            library.server.expectLife();
            pass(bytes, fd, rank, library.connection);
            return;
        }
        arrived.add(bytes);
        int length =
                arrived.size() < Greeting.HEADER ? Greeting.HEADER : Greeting.length(arrived.peek(Greeting.HEADER));
        if (arrived.size() < length) {
            return;
        }
        name = length < 0 ? null : Greeting.caller(arrived.peek(length)).orElse(null);
        if (name == null) {
            close();
        } else {
            rank.setReading(false);
            greeted.accept(this);
        }
    }

    @Override
    public void drained() {
        if (library != null) {
            library.connection.setReading(true);
        }
    }

    @Override
    public void closed(int errno) {
        if (library != null) {
            library.connection.closeWhenSent();
        }
    }

    private static void pass(byte[] bytes, int fromFd, Connection from, Connection to) {
        // libpmix writes in pieces with Nagle's algorithm on, so a delayed acknowledgement would cost it 40 ms.
        Sockets.acknowledgeNow(fromFd);
        to.write(bytes);
        from.setReading(!to.hasBacklog());
    }

    private final class Library implements Connection.Listener {
        final PmixServer server;
        final int socket;
        final Connection connection;

        Library(PmixServer server) {
            this.server = server;
            socket = server.connect();
            Sockets.sendAtOnce(socket);
            connection = new Connection(loop, socket, this);
        }

        @Override
        public void received(byte[] bytes) {
            pass(bytes, socket, connection, rank);
        }

        @Override
        public void drained() {
            rank.setReading(true);
        }

        /** Passed on only if the library meant it. */
        @Override
        public void closed(int errno) {
            rank.setReading(true);
            server.orders().ping(_ -> rank.closeWhenSent());
        }
    }
}
