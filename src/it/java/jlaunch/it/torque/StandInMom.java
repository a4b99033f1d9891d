package jlaunch.it.torque;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Stands in for Torque's node daemon, which no distribution packages. StandInMomIT holds it to what a real one said.
 *
 * <p>It serves TM to clients on its own node. A request for another node goes to that node's stand-in, with the new
 * task's number in front. Like the real one, it hangs up on a wrong cookie and is silent about a node that it cannot
 * reach. Unlike it, it never cleans up after a job, so whatever a launch leaves behind stays to be found.
 *
 * <p>It needs java.base alone, because the nodes run it on the distribution's runtime.
 */
public final class StandInMom {
    private static final int PORT = 15003;
    private static final int FROM_ANOTHER_MOM = 'M';
    private static final int OKAY = 0;
    private static final int ERROR = 999;
    private static final int NOT_FOUND = 17006;

    private final String host;
    private final ServerSocket listener;
    private final Path spool;
    private final Function<String, InetSocketAddress> moms;
    private final Map<String, MomJob> jobs = new HashMap<>();

    /** @param spool holds a folder for each {@link MomJob}, named by its id */
    StandInMom(String host, ServerSocket listener, Path spool, Function<String, InetSocketAddress> moms) {
        this.host = host;
        this.listener = listener;
        this.spool = spool;
        this.moms = moms;
    }

    /** Takes this node's name and the spool folder. */
    public static void main(String[] arguments) throws IOException {
        new StandInMom(
                        arguments[0],
                        new ServerSocket(PORT),
                        Path.of(arguments[1]),
                        other -> new InetSocketAddress(other, PORT))
                .serve();
    }

    /** Serves until the listener is closed. */
    void serve() throws IOException {
        while (true) {
            Socket client = listener.accept();
            inBackground(() -> converse(client));
        }
    }

    private void converse(Socket client) throws IOException {
        try (client) {
            client.setTcpNoDelay(true);
            InputStream in = new BufferedInputStream(client.getInputStream());
            in.mark(1);
            if (in.read() == FROM_ANOTHER_MOM) {
                int newTask = new DataInputStream(in).readInt();
                TmRequest request = new TmRequest(in);
                client.getOutputStream().write(perform(job(request), request, newTask));
                return;
            }
            in.reset();
            while (client.getInetAddress().getHostAddress().equals("127.0.0.1")) {
                TmRequest request = new TmRequest(in);
                MomJob job = job(request);
                int newTask = request.command == TmRequest.SPAWN ? job.nextTask() : 0;
                inBackground(() -> {
                    byte[] reply = route(job, request, newTask);
                    synchronized (client) {
                        client.getOutputStream().write(reply);
                    }
                });
            }
        }
    }

    private synchronized MomJob job(TmRequest request) throws IOException {
        if (!jobs.containsKey(request.job)) {
            jobs.put(request.job, new MomJob(spool.resolve(request.job)));
        }
        if (!jobs.get(request.job).hasCookie(request.cookie)) {
            throw new IOException("wrong cookie");
        }
        return jobs.get(request.job);
    }

    private byte[] route(MomJob job, TmRequest request, int newTask) throws IOException {
        if (request.node >= job.nodes.size()) {
            return request.reply(ERROR, List.of(NOT_FOUND));
        }
        if (job.nodes.get(request.node).equals(host)) {
            return perform(job, request, newTask);
        }
        try (Socket sister = new Socket()) {
            sister.connect(moms.apply(job.nodes.get(request.node)));
            sister.setTcpNoDelay(true);
            DataOutputStream out = new DataOutputStream(sister.getOutputStream());
            out.write(FROM_ANOTHER_MOM);
            out.writeInt(newTask);
            out.write(request.bytes());
            return sister.getInputStream().readAllBytes();
        }
    }

    private byte[] perform(MomJob job, TmRequest request, int newTask) throws IOException {
        if (request.command == TmRequest.INIT) {
            List<Object> values = new ArrayList<>(List.of(job.nodes.size()));
            IntStream.range(0, job.nodes.size()).forEach(values::add);
            values.addAll(List.of(request.job, -1, 0));
            return request.reply(OKAY, values);
        }
        if (request.command == TmRequest.SPAWN) {
            job.spawn(newTask, request, listener.getLocalPort());
            return request.reply(OKAY, List.of(newTask));
        }
        if (!job.has(request.task)) {
            return request.reply(ERROR, List.of(NOT_FOUND));
        }
        if (request.command == TmRequest.SIGNAL) {
            job.signal(request.task, request.signal);
            return request.reply(OKAY, List.of());
        }
        return request.reply(OKAY, List.of(job.exitStatus(request.task)));
    }

    interface Work {
        void run() throws IOException;
    }

    static void inBackground(Work work) {
        Thread.ofPlatform().daemon().start(() -> {
            try {
                work.run();
            } catch (IOException _) {
                // A MOM tells its client nothing about a broken request or connection.
            }
        });
    }
}
