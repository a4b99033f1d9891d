package jlaunch.proxy.node;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.platform.io.Connection;
import jlaunch.platform.io.Invocation;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Reaped;
import jlaunch.platform.linux.Signals;
import jlaunch.platform.linux.Sockets;
import jlaunch.platform.linux.Spawn;
import org.jspecify.annotations.Nullable;

/**
 * An idle shell beside the ranks ({@code lib/janitor}), with two uses. If the proxy is killed, it removes the proxy's
 * directories and the processes that left their rank's group, which the lifelines miss. And because it is a child in a
 * session of its own just as they are, a signal that reaches it has reached the ranks too: schedulers differ on that.
 */
final class Janitor implements Connection.Listener {
    /** A scheduler's signal reaches all of a job's processes within this time. */
    private static final long SAME_SIGNAL_NANOS = 1_000_000_000L;

    private final Map<Integer, Long> lastSeen = new HashMap<>();
    private Runnable onGone = () -> {};
    private @Nullable Connection connection;
    private int pid;
    private volatile int orphan = -1;

    /**
     * Starts it, off the loop, and returns its pid.
     *
     * @param mark starts the environment entry that all of this proxy's ranks carry
     */
    int start(Node node, String mark, Scratch scratch, int devNull) {
        Fd.Pair socket = Sockets.pair();
        return node.children()
                .start(
                        () -> spawn("child", socket, mark, scratch, devNull),
                        child -> started(node, child, socket.ours()));
    }

    private void started(Node node, int child, int socket) {
        Connection opened = new Connection(node.loop(), socket, this);
        connection = opened;
        pid = child;
        node.children().watch(child, _ -> {
            connection = null;
            opened.close();
            onGone.run();
        });
    }

    /**
     * Starts a janitor that init adopts, so that it outlives a scheduler's kill of the proxy's whole tree. Call this
     * before the proxy adopts orphans itself.
     */
    void startOrphan(String mark, Scratch scratch, int devNull) {
        Fd.Pair socket = Sockets.pair();
        Reaped.await(spawn("orphan", socket, mark, scratch, devNull));
        orphan = socket.ours();
    }

    private static int spawn(String role, Fd.Pair socket, String mark, Scratch scratch, int devNull) {
        String script = Invocation.installation() + "/lib/janitor";
        List<String> arguments = new ArrayList<>(List.of(script, role, mark));
        arguments.addAll(scratch.roots());
        Spawn spawn = new Spawn(Spawn.encode(Map.of("PATH", "/usr/bin:/bin")));
        spawn.give(0, socket.theirs());
        spawn.give(1, socket.theirs());
        spawn.give(2, devNull);
        int pid = spawn.start(script, arguments);
        Fd.close(socket.theirs());
        if (pid < 0) {
            Fd.close(socket.ours());
            throw LaunchException.system("cannot run " + script + ": " + Errno.text(-pid));
        }
        return pid;
    }

    /** Adds the files that MPICH names after this world to what is removed if the proxy is killed. */
    void remember(String worldId) {
        tell("+" + worldId);
    }

    void forget(String worldId) {
        tell("-" + worldId);
    }

    private void tell(String line) {
        byte[] bytes = ByteText.encode(line + "\n");
        if (connection != null) {
            connection.write(bytes);
        }
        if (orphan >= 0) {
            Fd.write(orphan, bytes, 0, bytes.length);
        }
    }

    boolean justSaw(int signal) {
        if (connection != null) {
            connection.readPending();
        }
        Long seen = lastSeen.get(signal);
        return seen != null && System.nanoTime() - seen < SAME_SIGNAL_NANOS;
    }

    void dismiss(Runnable then) {
        if (orphan >= 0) {
            Fd.write(orphan, new byte[] {'\n'}, 0, 1);
        }
        if (connection == null) {
            then.run();
        } else {
            onGone = then;
            Signals.send(pid, Signals.KILL);
        }
    }

    /** One byte for each signal: its number. */
    @Override
    public void received(byte[] signals) {
        for (byte signal : signals) {
            lastSeen.put((int) signal, System.nanoTime());
        }
    }

    @Override
    public void closed(int errno) {}
}
