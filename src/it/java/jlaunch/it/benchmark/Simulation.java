package jlaunch.it.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import jlaunch.api.Environment;
import jlaunch.api.Words;
import jlaunch.control.fleet.Callback;
import jlaunch.control.fleet.ProxyArguments;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.FabricReport;
import jlaunch.control.protocol.NodeReport;
import jlaunch.control.protocol.RankEnd;
import jlaunch.control.wire.Channel;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Secret;
import jlaunch.it.Stage;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Threads;
import jlaunch.platform.linux.Proc;

/**
 * The real {@code jlaunch} against proxies that only pretend. Each connection is real, and answers for its node or its
 * whole branch: ready, started, one barrier with so many bytes for each rank, ended.
 */
public final class Simulation {
    /** What the launcher's own process used. */
    public record Usage(Duration wall, Duration cpu, long peakMegabytes, int nodesEnded) {}

    private final EventLoop loop = new EventLoop();
    private final List<Socket> startCommands = new CopyOnWriteArrayList<>();
    private final int nodes;
    private final int ranksEach;
    private final int wireUpBytes;
    private final boolean tree;
    private final long start = System.nanoTime();
    private Process launcher;
    private Usage usage;
    private int ended;

    private Simulation(int nodes, int ranksEach, int wireUpBytes, boolean tree) {
        this.nodes = nodes;
        this.ranksEach = ranksEach;
        this.wireUpBytes = wireUpBytes;
        this.tree = tree;
    }

    /** With {@code tree} through the ssh launcher, else through Slurm's, where every proxy calls the launcher first. */
    public static Usage run(int nodes, int ranksEach, int wireUpBytes, boolean tree)
            throws IOException, InterruptedException {
        return new Simulation(nodes, ranksEach, wireUpBytes, tree).run();
    }

    private Usage run() throws IOException, InterruptedException {
        try (ServerSocket desk = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
                loop) {
            Path standIn = Stage.save("#!/bin/bash\nexec 3<>/dev/tcp/127.0.0.1/" + desk.getLocalPort()
                    + "\n{ cat; echo \"$*\"; } >&3\nexec cat <&3\n");
            Files.setPosixFilePermissions(standIn, PosixFilePermissions.fromString("rwx------"));
            ProcessBuilder builder = new ProcessBuilder(
                    Stage.DISTRIBUTION + "/bin/jlaunch",
                    "-iface",
                    "127.0.0.1",
                    "-stdin",
                    "none",
                    "--start-timeout",
                    "600",
                    "-launcher-exec",
                    standIn.toString());
            builder.command().addAll(tree ? List.of("-launcher", "ssh", "true") : List.of("true"));
            // An allocation in both cases, so that no made-up name is looked up.
            builder.environment()
                    .putAll(Map.of(
                            "SLURM_JOB_ID", "1",
                            "SLURM_JOB_NODELIST", "n[1-" + nodes + "]",
                            "SLURM_TASKS_PER_NODE", ranksEach + "(x" + nodes + ")"));
            launcher = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
            Threads.start("desk", () -> takeStartCommands(desk));
            var _ = launcher.onExit().thenRun(() -> loop.post(loop::stop));
            loop.run();
            launcher.destroy(); // It has ended already, unless a pretend proxy gave up.
            if (launcher.waitFor() != 0) {
                throw new AssertionError("jlaunch ended with " + launcher.exitValue());
            }
            return usage;
        }
    }

    private void takeStartCommands(ServerSocket desk) {
        try {
            while (true) {
                Socket socket = desk.accept();
                startCommands.add(socket);
                BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
                Secret secret = Secret.parse(in.readLine());
                String line = in.readLine();
                List<String> words = Words.of(line.substring(line.indexOf(ProxyArguments.MODE)));
                for (int node = 1; node <= (tree ? 1 : nodes); node++) {
                    ProxyArguments arguments =
                            ProxyArguments.parse(words, Environment.of(Map.of("SLURMD_NODENAME", "n" + node)));
                    loop.post(() -> new Callback(loop, arguments, secret, Branch::new).start());
                }
            }
        } catch (IOException e) {
            // The desk has been closed: the run is over.
        }
    }

    private void measure() {
        String peak = Proc.text("/proc/" + launcher.pid() + "/status").replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1");
        usage = new Usage(
                Duration.ofNanos(System.nanoTime() - start),
                launcher.info().totalCpuDuration().orElseThrow(),
                Long.parseLong(peak) / 1024,
                ended);
        for (Socket socket : startCommands) {
            try {
                socket.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private final class Branch implements Channel.Listener {
        private final Channel channel;
        private final List<Integer> members = new ArrayList<>();
        private Optional<int[]> addressees = Optional.empty();

        Branch(Channel channel, int number) {
            this.channel = channel;
            channel.listen(this);
            ready(number);
        }

        private void ready(int node) {
            members.add(node);
            channel.send(new Event.Ready(new NodeReport("n" + node, "n" + node, ranksEach, false, FabricReport.NONE))
                    .encode(node));
        }

        @Override
        public void received(Channel from, byte[] payload) {
            if (addressees.isEmpty()) {
                addressees = Optional.of(new Decoder(payload).rising());
                return;
            }
            addressees = Optional.empty();
            Command command = Command.decode(payload);
            if (command instanceof Command.Adopt adopt) {
                IntStream.range(0, adopt.subtree().hosts().size())
                        .forEach(i -> ready(adopt.subtree().firstNode() + i));
                // Referred proxies get no address to call: their branch answers for them.
                channel.send(new Event.Listening(List.of(), 1).encode(members.getFirst()));
            } else if (command instanceof Command.Start begin) {
                members.forEach(node -> channel.send(new Event.Started(begin.job(), 0).encode(node)));
                byte[] addresses = new byte[wireUpBytes * ranksEach * members.size()];
                channel.send(new Event.FenceIn(begin.job(), "k", begin.world().risingNodes(), members.size(), addresses)
                        .encode(members.getFirst()));
            } else if (command instanceof Command.FenceOut fence
                    && fence.data().length == wireUpBytes * ranksEach * nodes) {
                Event end = new Event.Ended(fence.job(), 0, Collections.nCopies(ranksEach, RankEnd.of(0)));
                members.forEach(node -> channel.send(end.encode(node)));
                ended += members.size();
            } else if (command instanceof Command.Shutdown) {
                if (usage == null) {
                    measure();
                }
                channel.close();
            }
        }

        @Override
        public void closed(Channel from, String why) {}
    }
}
