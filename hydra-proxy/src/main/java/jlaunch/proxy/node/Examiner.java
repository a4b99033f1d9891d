package jlaunch.proxy.node;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Findings;
import jlaunch.control.protocol.NodeReport;
import jlaunch.platform.io.Connection;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.Join;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Self;
import jlaunch.platform.linux.Sockets;
import jlaunch.proxy.helper.VerbsTrial;
import org.jspecify.annotations.Nullable;

/**
 * A proxy's part in {@code --doctor}. The first examination tries the node's adapters, and opens a port as an MPI library
 * would: one that the kernel picks. That reads nothing, and answers with a random number, by which a caller knows that it
 * has reached this node and not another with the same address. A later examination calls other nodes' ports.
 */
final class Examiner {
    private static final int CALL_MILLIS = 5000;
    private static final byte[] ANY_ADDRESS = new byte[4];

    private final Node node;
    private final long token = Longs.fromByteArray(Self.randomBytes(Long.BYTES));
    private @Nullable NodeReport report;

    Examiner(Node node) {
        this.node = node;
    }

    void examine(
            boolean listens, List<Findings.Peer> peers, Consumer<NodeReport> done, Consumer<LaunchException> failed) {
        NodeReport known = report;
        if (known != null) {
            call(peers, known, done);
            return;
        }
        int port = listens ? listen() : 0;
        node.loop()
                .offload(
                        () -> look(port),
                        found -> {
                            report = found;
                            call(peers, found, done);
                        },
                        failed);
    }

    private NodeReport look(int port) {
        NodeReport seen = node.machine().examine();
        Map<String, String> trials =
                node.machine().isReal() ? VerbsTrial.run(seen.fabric(), node.children(), node.environment()) : Map.of();
        return seen.withFindings(new Findings(trials, port, token, List.of()));
    }

    private int listen() {
        int listener = Sockets.listen(ANY_ADDRESS, 0);
        if (listener < 0) {
            return 0;
        }
        node.loop().watch(listener, () -> {
            int socket = Sockets.accept(listener);
            if (socket >= 0) {
                Fd.write(socket, Longs.toByteArray(token), 0, Long.BYTES);
                Fd.close(socket);
            }
        });
        return Sockets.localPort(listener);
    }

    private void call(List<Findings.Peer> peers, NodeReport known, Consumer<NodeReport> done) {
        String[] errors = new String[peers.size()];
        Findings before = known.findings();
        Join all = new Join(
                peers.size() + 1,
                () -> done.accept(
                        known.withFindings(new Findings(before.trials(), before.port(), token, List.of(errors)))));
        for (int i = 0; i < errors.length; i++) {
            int index = i;
            new Call(peers.get(i), error -> {
                        errors[index] = error;
                        all.run();
                    })
                    .start();
        }
        all.run();
    }

    private final class Call implements Connection.Listener {
        private final Findings.Peer peer;
        private final Consumer<String> done;
        private final Deadline deadline = new Deadline(node.loop());
        private @Nullable Connection connection;

        Call(Findings.Peer peer, Consumer<String> done) {
            this.peer = peer;
            this.done = done;
        }

        void start() {
            int socket = Sockets.connect(Ints.toByteArray(peer.address()), peer.port());
            if (socket < 0) {
                closed(-socket);
            } else {
                connection = new Connection(node.loop(), socket, this);
                deadline.set(CALL_MILLIS, () -> end("no answer within " + CALL_MILLIS / 1000 + " s"));
            }
        }

        @Override
        public void received(byte[] bytes) {
            end(Arrays.equals(bytes, Longs.toByteArray(peer.token())) ? "" : "another machine answers at its address");
        }

        @Override
        public void closed(int errno) {
            end(errno == 0 ? "the connection closed" : Errno.text(errno));
        }

        private void end(String error) {
            deadline.clear();
            if (connection != null) {
                connection.close();
            }
            done.accept(error);
        }
    }
}
