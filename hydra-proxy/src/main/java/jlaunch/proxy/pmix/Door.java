package jlaunch.proxy.pmix;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.platform.io.Connection;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Proc;
import jlaunch.platform.linux.Self;
import jlaunch.platform.linux.Sockets;

/**
 * The loopback port that ranks are told is the PMIx server's. It costs three system calls, so libpmix need only be
 * loaded once somebody knocks; from then on connections are relayed to the library's own port.
 *
 * <p>libpmix believes a TCP client about its user, and reads a newcomer's greeting with its only thread. So the door
 * asks the kernel who is calling and admits only this user, and the library's port drops all that is not signed with the relay's key.
 */
final class Door {
    private static final byte[] LOOPBACK = {127, 0, 0, 1};
    private static final int MOST_AT_ONCE = 256;
    private static final int UID_FIELD = 7;
    private static final int INODE_FIELD = 9;

    private final EventLoop loop;
    private final IntConsumer admitted;
    private final int listener = require(Sockets.listen(LOOPBACK, 0));
    private final int port = Sockets.localPort(listener);
    private final byte[] key = Self.randomBytes(16);
    private int libraryPort;

    Door(EventLoop loop, IntConsumer admitted) {
        this.loop = loop;
        this.admitted = admitted;
        loop.watch(listener, this::answer);
    }

    int port() {
        return port;
    }

    /** Shuts everyone but the relay out of the library's port. */
    void guard(int librarysPort) {
        libraryPort = librarysPort;
        for (int fd : Fd.allOpen()) {
            if (Sockets.isListening(fd) && Sockets.localPort(fd) == libraryPort) {
                Sockets.requireKey(fd, key);
            }
        }
    }

    /** Connects a client to the library. */
    void relay(int client) {
        int server = Sockets.connectWithKey(LOOPBACK, libraryPort, key);
        if (server < 0) {
            Fd.close(client);
            require(server);
        }
        Side first = new Side(client);
        Side second = new Side(server);
        first.other = second;
        second.other = first;
    }

    private void answer() {
        List<Integer> callers = new ArrayList<>();
        for (int fd; callers.size() < MOST_AT_ONCE && (fd = Sockets.accept(listener)) >= 0; ) {
            callers.add(fd);
        }
        Set<Integer> ours = callers.isEmpty() ? Set.of() : ownCallers();
        for (int fd : callers) {
            if (ours.contains(Sockets.peerPortIfFrom(fd, LOOPBACK))) {
                admitted.accept(fd);
            } else {
                Fd.close(fd);
            }
        }
    }

    /** The ports from which this user's sockets are connected to the door. */
    private Set<Integer> ownCallers() {
        String here = "0100007F:";
        String door = " " + here + HexFormat.of().withUpperCase().toHexDigits((short) port) + " ";
        String uid = Integer.toUnsignedString(Self.uid());
        Set<Integer> ports = new HashSet<>();
        for (String line : Proc.text("/proc/net/tcp").lines().toList()) {
            List<String> fields = line.contains(door) ? Words.of(line) : List.of();
            // A socket that has been closed has no inode, and shows as root's.
            if (fields.size() > INODE_FIELD
                    && fields.get(1).startsWith(here)
                    && door.contains(fields.get(2))
                    && fields.get(UID_FIELD).equals(uid)
                    && !fields.get(INODE_FIELD).equals("0")) {
                ports.add(Integer.parseInt(fields.get(1).substring(here.length()), 16));
            }
        }
        return ports;
    }

    private static int require(int result) {
        if (result < 0) {
            throw LaunchException.system("cannot serve PMIx on the loopback interface: " + Errno.text(-result));
        }
        return result;
    }

    private final class Side implements Connection.Listener {
        final int fd;
        final Connection connection;
        Side other = this;

        Side(int fd) {
            this.fd = fd;
            Sockets.sendAtOnce(fd);
            connection = new Connection(loop, fd, this);
        }

        @Override
        public void received(byte[] bytes) {
            // libpmix writes in pieces with Nagle's algorithm on, so a delayed acknowledgement would hold it up for 40
            // ms.
            Sockets.acknowledgeNow(fd);
            other.connection.write(bytes);
            connection.setReading(!other.connection.hasBacklog());
        }

        @Override
        public void drained() {
            other.connection.setReading(true);
        }

        @Override
        public void closed(int errno) {
            other.connection.closeWhenSent();
        }
    }
}
