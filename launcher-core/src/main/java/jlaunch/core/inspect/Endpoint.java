package jlaunch.core.inspect;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import jlaunch.api.ByteText;
import jlaunch.core.supervisor.Overview;
import jlaunch.platform.io.Connection;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Self;
import jlaunch.platform.linux.Sockets;

/**
 * Where a running launch answers {@code jlaunch --inspect}: a socket in the abstract namespace, named after the launch's
 * user and pid, which admits only that user. A caller sends one byte for the format, and reads to the end.
 */
public final class Endpoint {
    static final byte TEXT = 't';
    static final byte JSON = 'j';

    private final EventLoop loop;
    private final Overview overview;
    private final Set<Connection> callers = new HashSet<>();
    private final int listener;
    private final List<EventLoop.Watch> watch;

    /** If the socket cannot be had, the launch runs without. {@code pid} is the one that the user sees. */
    public Endpoint(EventLoop loop, int pid, Overview overview) {
        this.loop = loop;
        this.overview = overview;
        listener = Sockets.listenLocal(prefix() + pid);
        watch = listener < 0 ? List.of() : List.of(loop.watch(listener, this::accept));
    }

    /** The sockets' names are this and a pid. */
    static String prefix() {
        return "jlaunch-inspect-" + Integer.toUnsignedString(Self.uid()) + "-";
    }

    public void close() {
        for (EventLoop.Watch open : watch) {
            open.close();
        }
        for (Connection caller : List.copyOf(callers)) {
            caller.close();
        }
    }

    private void accept() {
        int socket = Sockets.accept(listener);
        if (socket >= 0 && Sockets.peerUid(socket) != Self.uid()) {
            Fd.close(socket);
        } else if (socket >= 0) {
            callers.add(new Caller(socket).connection);
        }
    }

    private final class Caller implements Connection.Listener {
        final Connection connection;
        private boolean asked;

        Caller(int socket) {
            connection = new Connection(loop, socket, this);
        }

        @Override
        public void received(byte[] bytes) {
            if (!asked) {
                asked = true;
                overview.look(view -> answer(() -> bytes[0] == JSON ? view.json() : view.text()));
            }
        }

        private void answer(Supplier<String> text) {
            if (callers.remove(connection) && connection.isOpen()) {
                connection.write(ByteText.encode(text.get()));
                connection.closeWhenSent();
            }
        }

        @Override
        public void closed(int errno) {
            callers.remove(connection);
        }
    }
}
