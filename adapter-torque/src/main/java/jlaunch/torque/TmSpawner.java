package jlaunch.torque;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import jdk.net.ExtendedSocketOptions;
import jlaunch.api.ProxyStarts;
import jlaunch.api.Words;

/**
 * One launch's conversation with the Torque MOM of this node, on a thread of its own: init, a spawn for each host, and
 * an obit request for each task that started. Every host is reported as ended once, with its task's fate or the reason
 * why that will never be known.
 *
 * <p>The MOM goes on writing a closed connection's late replies to whatever has its descriptor next, such as the next
 * launch. So a launch collects its obits before it hangs up, numbers its events afresh, and skips those of others.
 */
final class TmSpawner {
    /** For this node's MOM to accept the connection, and to answer init. */
    static final int ANSWER_MILLIS = 30_000;

    /** Unanswered spawns at a time. So few always fit the socket's buffer, and a write never blocks. */
    private static final int WINDOW = 64;

    private static final int LAST_OBITS_MILLIS = 1_000;

    record Task(String host, int node, List<String> arguments) {}

    private final TmProtocol protocol;
    private final int port;
    private final NodeFile nodes;
    private final List<Task> tasks;
    private final ProxyStarts starts;
    private final int answerMillis;
    private final Socket socket = new Socket(Proxy.NO_PROXY);

    /** From the clock. Task i has the events 2i + 1 (spawn) and 2i + 2 (obit) after this one. */
    private final int initEvent = (1 << 20) + (int) ((System.nanoTime() >>> 6) & ((1 << 29) - 1));

    private final BitSet spawning = new BitSet();
    private final BitSet running = new BitSet();
    private int asked;

    TmSpawner(PbsJob job, NodeFile nodes, List<Task> tasks, ProxyStarts starts, int answerMillis) {
        protocol = new TmProtocol(job);
        port = Words.number("PBS_MOMPORT", job.variable("PBS_MOMPORT"), 1, 65535);
        this.nodes = nodes;
        this.tasks = tasks;
        this.starts = starts;
        this.answerMillis = answerMillis;
    }

    void start() {
        Thread thread = new Thread(this::run, "torque-tm");
        thread.setDaemon(true);
        thread.start();
        starts.onClose(() -> {
            Uninterruptibles.joinUninterruptibly(thread, LAST_OBITS_MILLIS, TimeUnit.MILLISECONDS);
            try {
                socket.close();
            } catch (IOException _) {
                // The launch is over, and the MOM needs no goodbye.
            }
        });
    }

    private void run() {
        String mom = "Torque's MOM (port " + port + " on the launching node)";
        try (socket) {
            // The MOM refuses TM from any other address, ::1 included.
            socket.connect(
                    new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), answerMillis);
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(answerMillis);
            InputStream in = new BufferedInputStream(socket.getInputStream());
            OutputStream out = new BufferedOutputStream(socket.getOutputStream());
            init(in, out);
            // From here the launch's own deadlines apply, which the user can set, and which close this socket:
            // --start-timeout to a spawn (the MOM is silent about a node it cannot reach), --peer-timeout to an obit.
            socket.setSoTimeout(0);
            spawnAndWatch(in, out);
        } catch (SocketTimeoutException _) {
            // Silence is also its answer to a task that it does not know.
            giveUp(mom + " gave no answer in " + answerMillis / 1000
                    + " s; it is stuck, or PBS_TASKNUM is not as it set it");
        } catch (EOFException _) {
            giveUp(mom + " hung up, as it does when the job has ended or PBS_JOBID and PBS_JOBCOOKIE are not its own");
        } catch (IOException e) {
            giveUp("cannot use " + mom + ": " + e.getMessage());
        }
    }

    private void init(InputStream in, OutputStream out) throws IOException {
        out.write(protocol.init(initEvent));
        out.flush();
        TmProtocol.Reply reply;
        do {
            reply = protocol.read(in, initEvent);
        } while (reply.event() != initEvent);
        if (reply.failed()) {
            throw new ProtocolException("it refused this process with " + TmProtocol.describeError(reply.value()));
        }
        if (reply.value() != nodes.lines()) {
            throw new ProtocolException(
                    "it knows " + reply.value() + " slots, but " + nodes.path() + " lists " + nodes.lines());
        }
    }

    private void spawnAndWatch(InputStream in, OutputStream out) throws IOException {
        while (asked < tasks.size() || !spawning.isEmpty() || !running.isEmpty()) {
            for (; asked < tasks.size() && spawning.cardinality() < WINDOW; asked++) {
                Task task = tasks.get(asked);
                out.write(protocol.spawn(initEvent + 2 * asked + 1, task.node, task.arguments));
                spawning.set(asked);
            }
            out.flush();
            // The MOM holds back each reply until the last is acknowledged, which Linux would put off for 40 ms.
            socket.setOption(ExtendedSocketOptions.TCP_QUICKACK, true);
            handle(protocol.read(in, initEvent), out);
        }
    }

    private void handle(TmProtocol.Reply reply, OutputStream out) throws IOException {
        if (reply.event() <= initEvent) {
            return;
        }
        int index = (reply.event() - initEvent - 1) / 2;
        boolean answersSpawn = (reply.event() - initEvent) % 2 == 1;
        BitSet awaited = answersSpawn ? spawning : running;
        if (!awaited.get(index)) {
            return;
        }
        Task task = tasks.get(index);
        awaited.clear(index);
        if (reply.failed()) {
            starts.ended(
                    task.host,
                    "Torque " + (answersSpawn ? "could not start" : "lost track of") + " the proxy: "
                            + TmProtocol.describeError(reply.value()) + "; see the MOM's log on that node");
        } else if (answersSpawn) {
            running.set(index);
            out.write(protocol.obit(reply.event() + 1, task.node, reply.value()));
        } else {
            starts.ended(
                    task.host,
                    "Torque's task " + task.arguments.getFirst() + " " + TmProtocol.describeExit(reply.value())
                            + "; what it printed is in the job's error file");
        }
    }

    private void giveUp(String why) {
        for (int index = 0; index < tasks.size(); index++) {
            if (index >= asked || spawning.get(index) || running.get(index)) {
                starts.ended(tasks.get(index).host, why);
            }
        }
    }
}
