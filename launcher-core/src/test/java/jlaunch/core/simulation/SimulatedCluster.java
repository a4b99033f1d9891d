package jlaunch.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import jlaunch.api.Environment;
import jlaunch.api.ProxyLauncher;
import jlaunch.api.ProxyRequest;
import jlaunch.api.StartCommand;
import jlaunch.api.Words;
import jlaunch.control.Version;
import jlaunch.control.fleet.Outreach;
import jlaunch.control.protocol.FabricReport;
import jlaunch.control.protocol.NodeReport;
import jlaunch.control.protocol.Subtree;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.control.wire.Channel;
import jlaunch.control.wire.Secret;
import jlaunch.core.cli.CommandLine;
import jlaunch.core.cli.Layout;
import jlaunch.core.cli.Options;
import jlaunch.core.cli.Requests;
import jlaunch.core.cluster.ClusterRequest;
import jlaunch.core.cluster.OwnCluster;
import jlaunch.core.cluster.Resources;
import jlaunch.core.cluster.Scheduler;
import jlaunch.core.cluster.SlotScheduler;
import jlaunch.core.map.Pool;
import jlaunch.core.site.Site;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Heritage;
import jlaunch.platform.linux.Signals;

/** The nodes, and the way to them: start commands that run for as long as their proxy, and proxies that call back. */
final class SimulatedCluster implements Outreach, ProxyLauncher {
    /** How the start of a host's proxy goes. */
    enum Start {
        WELL,
        /** Its command fails. */
        REFUSED,
        /** Its command runs, and nobody calls. */
        MUTE,
        /** Its command outlives it, and ignores SIGTERM. */
        CLINGING
    }

    private static final int FIRST_PORT = 47_000;
    private static final String PORT_WORD = "47...";

    final Map<String, Start> starts = new HashMap<>();
    final Map<Integer, Run> runs = new TreeMap<>();
    final List<Login> logins = new ArrayList<>();

    final Options options;
    final Pool pool;

    private final EventLoop loop;
    private final SimulatedKernel kernel;
    private final Random random;
    private final Scenario scenario;
    private final Map<String, SimulatedNode> nodes = new LinkedHashMap<>();
    private final Map<Integer, Arrivals> ports = new HashMap<>();
    private int portsOpened = FIRST_PORT;

    SimulatedCluster(EventLoop loop, SimulatedKernel kernel, Random random, Scenario scenario) {
        this.loop = loop;
        this.kernel = kernel;
        this.random = random;
        this.scenario = scenario;
        options = CommandLine.parse(Words.of(scenario.options()), Environment.of(Map.of()))
                .global();
        pool = new Pool(Optional.empty(), Layout.hosts(options), true, "head", 1);
        scenario.hosts().forEach(host -> nodes.put(host, new SimulatedNode(this, kernel, host)));
    }

    /** The real cluster on top of this one. */
    OwnCluster open() {
        Environment environment = Environment.of(Map.of());
        Subtree.Way way = Requests.cluster(options, environment, Site.NONE, "/jlaunch", List.of(), false)
                .way()
                .apply(new ClusterRequest.Start(name(), Optional.empty(), List.of()));
        return new OwnCluster(
                loop,
                new Children(loop, false),
                this,
                new Resources("none", "", pool, this, way, environment, List.of(), Heritage.NONE),
                scenario.isSweep() ? new SlotScheduler(pool, SlotScheduler.Policy.TASKS) : Scheduler.alone(pool),
                _ -> {});
    }

    SimulatedNode node(String host) {
        return nodes.get(host);
    }

    List<SimulatedNode> nodes() {
        return List.copyOf(nodes.values());
    }

    NodeReport report(String host) {
        return new NodeReport(host, host, scenario.slots(), false, FabricReport.NONE);
    }

    Program program(WorldSpec world) {
        return scenario.programs()
                .get(Integer.parseInt(world.apps().getFirst().arguments().getLast()));
    }

    /** The job's record. Its first world is always the first that a node hears of. */
    Run run(int job, Program program) {
        return runs.computeIfAbsent(job, _ -> new Run(job, program));
    }

    void starting(SimulatedNode node, int ranks) {
        if (scenario.isSweep() && !node.wasFrozen()) {
            assertThat(node.liveRanks() + ranks)
                    .as("ranks of tasks on the slots of %s", node.host)
                    .isLessThanOrEqualTo(scenario.slots());
        }
    }

    boolean isListening() {
        return !ports.isEmpty();
    }

    @Override
    public String name() {
        return "simulation";
    }

    @Override
    public List<StartCommand> commands(ProxyRequest request) {
        String port = request.proxy().stream()
                .filter(word -> word.matches(PORT_WORD))
                .findFirst()
                .orElseThrow();
        return request.hosts().stream()
                .map(host -> new StartCommand(List.of(host), List.of(port), request.environment(), true))
                .toList();
    }

    @Override
    public boolean worksFromAnyNode() {
        return true;
    }

    @Override
    public boolean pretendsHosts() {
        return true;
    }

    @Override
    public List<InetAddress> addresses(Optional<String> network) {
        return List.of(InetAddress.getLoopbackAddress());
    }

    @Override
    public Port listen(Subtree.Way way, List<InetAddress> addresses, Secret secret, int expected, Arrivals arrivals) {
        int number = ++portsOpened;
        ports.put(number, arrivals);
        return new Port() {
            @Override
            public int number() {
                return number;
            }

            @Override
            public void close() {
                ports.remove(number);
            }
        };
    }

    @Override
    public void run(StartCommand command, String secret, Consumer<Outreach.Running> started, Consumer<String> ended) {
        kernel.blockUntil(kernel.millis());
        SimulatedNode node = node(command.hosts().getFirst());
        Login running = new Login(starts.getOrDefault(node.host, Start.WELL), ended);
        logins.add(running);
        loop.post(() -> started.accept(running));
        int port = Integer.parseInt(command.arguments().getFirst());
        if (running.start != Start.MUTE) {
            kernel.postAfter(
                    random.nextInt(random.nextInt(4) == 0 ? 400 : 30), loop, () -> callBack(node, port, running));
        }
    }

    private void callBack(SimulatedNode node, int port, Login command) {
        if (command.start == Start.REFUSED || node.isGone() || command.over || !ports.containsKey(port)) {
            command.end();
            return;
        }
        Link link = new Link(kernel, random, node);
        node.connected(link, command.start == Start.CLINGING ? () -> {} : command::end);
        ports.get(port)
                .arrived(Channel.local(loop, kernel.descriptor(link), new Stranger()), node.host, Version.NUMBER);
    }

    /** Such as one {@code ssh}. */
    final class Login implements Outreach.Running {
        private final Start start;
        private final Consumer<String> ended;
        boolean over;

        Login(Start start, Consumer<String> ended) {
            this.start = start;
            this.ended = ended;
        }

        @Override
        public String said() {
            return "";
        }

        @Override
        public void signal(int signal) {
            if (signal == Signals.KILL || start != Start.CLINGING) {
                end();
            }
        }

        private void end() {
            if (!over) {
                over = true;
                kernel.postAfter(random.nextInt(50), loop, () -> ended.accept("ssh exited"));
            }
        }
    }

    /** Has a channel until its fleet takes it over. */
    private static final class Stranger implements Channel.Listener {
        @Override
        public void received(Channel channel, byte[] payload) {}

        @Override
        public void closed(Channel channel, String why) {}
    }
}
