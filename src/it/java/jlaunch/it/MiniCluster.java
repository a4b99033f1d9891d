package jlaunch.it;

import com.github.dockerjava.api.exception.DockerException;
import com.github.dockerjava.api.model.Bind;
import com.github.dockerjava.api.model.Capability;
import com.github.dockerjava.api.model.Network.Ipam;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.Container.ExecResult;
import org.testcontainers.containers.ExecConfig;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.lifecycle.Startables;

/**
 * Three containers with real sshd, Slurm and Grid Engine, shared by all tests in this JVM: undo what you change.
 *
 * <p>Each node has 8 pretend CPUs, and under Slurm 2 pretend GPUs. The users alice and bob log in anywhere by key.
 * {@code /home} is shared; the {@link Stage} and the {@link MpiLibrary MPI libraries} are mounted read-only. The
 * network reaches nothing else. resources/cluster/image has the configuration.
 */
public final class MiniCluster {
    public static final List<String> NODES = List.of("node1", "node2", "node3");

    private static final int MAX_SUBNET = 250;
    private static final long SHARED_MEMORY_BYTES = 1L << 30;
    private static CompletableFuture<MiniCluster> shared;

    private final Engine engine = Engine.open();
    private final Map<String, GenericContainer<?>> nodes = new LinkedHashMap<>();
    private String subnet;

    private MiniCluster() {
        Network network = createNetwork();
        DockerClientFactory.lazyClient()
                .createVolumeCmd()
                .withName(engine.label())
                .withLabels(Map.of(engine.label(), ""))
                .exec();
        NODES.forEach(node -> nodes.put(node, container(node, network)));
        // The first container to be created fills the home volume, and two must not do that at once.
        nodes.get("node1").start();
        Startables.deepStart(nodes.values()).join();
        shell().run("""
                        until [ "$(sinfo -hN -t idle | wc -l)" = 3 ] &&
                          [ "$(qstat -f -q all.q | awk '/^all.q/ && NF == 5' | wc -l)" = 3 ]; do sleep .2; done
                        """).succeeded();
    }

    /** The cluster, started on first use. If that failed, every use fails at once. */
    public static synchronized MiniCluster get() {
        if (shared == null) {
            shared = CompletableFuture.supplyAsync(MiniCluster::new, Runnable::run);
        }
        return shared.join();
    }

    /** alice on node1. */
    public Shell shell() {
        return shell("alice", "node1");
    }

    /** The user is alice, bob or root. Unlike the others', root's directory is not shared between nodes. */
    public Shell shell(String user, String node) {
        return Stage.shell(command -> execute(user, node, command));
    }

    public String address(String node) {
        return subnet + ".1" + (NODES.indexOf(node) + 1);
    }

    /** Pulls a node's cable: nothing is sent or answered, and no connection is closed. */
    public void cutNetwork(String node) {
        execute("root", node, List.of("ip", "link", "set", "eth0", "down")).succeeded();
    }

    public void restoreNetwork(String node) {
        execute("root", node, List.of("ip", "link", "set", "eth0", "up")).succeeded();
        for (String other : NODES) {
            execute("root", other, List.of("ip", "neighbour", "flush", "all")).succeeded();
        }
    }

    private Result execute(String user, String node, List<String> command) {
        try {
            ExecResult result = nodes.get(node)
                    .execInContainer(ExecConfig.builder()
                            .user(user)
                            .command(command.toArray(String[]::new))
                            .build());
            return new Result(result.getExitCode(), result.getStdout(), result.getStderr());
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("cannot run a command on " + node, e);
        }
    }

    /** Takes the first free subnet: the engine refuses one that another run holds. */
    private Network createNetwork() {
        for (int n = 1; ; n++) {
            subnet = "10.213." + n;
            Ipam addresses = new Ipam().withConfig(new Ipam.Config().withSubnet(subnet + ".0/24"));
            Network network = Network.builder()
                    .createNetworkCmdModifier(command ->
                            command.withInternal(true).withIpam(addresses).withLabels(Map.of(engine.label(), "")))
                    .build();
            try {
                network.getId();
                return network;
            } catch (DockerException e) {
                if (n == MAX_SUBNET) {
                    throw e;
                }
            }
        }
    }

    private GenericContainer<?> container(String node, Network network) {
        List<Bind> mounts = Stream.concat(
                        Stream.of(engine.label() + ":/home"),
                        Stream.of(Stage.DIRECTORY, MpiLibrary.PREFIXES).map(MiniCluster::readOnly))
                .map(Bind::parse)
                .toList();
        GenericContainer<?> container = new GenericContainer<>(engine.image());
        // Fixed addresses in /etc/hosts, because Grid Engine needs each address to resolve back to the same name.
        NODES.forEach(other -> container.withExtraHost(other, address(other)));
        return container
                .withImagePullPolicy(_ -> false)
                .withLabel(engine.label(), "")
                .withEnv("SUBNET", subnet)
                .withNetwork(network)
                .withSharedMemorySize(SHARED_MEMORY_BYTES)
                .withCreateContainerCmdModifier(command -> command.withHostName(node)
                        .withIpv4Address(address(node))
                        .getHostConfig()
                        .withBinds(mounts)
                        // An unknown name then fails at once, and no query leaves the node.
                        .withDns("127.0.0.1")
                        .withDnsOptions(List.of("timeout:1", "attempts:1"))
                        // NET_ADMIN is for cutNetwork; MPI libraries copy between ranks with SYS_PTRACE's calls.
                        .withCapAdd(Capability.NET_ADMIN, Capability.SYS_PTRACE))
                .waitingFor(Wait.forLogMessage("NODE READY\n", 1).withStartupTimeout(Duration.ofMinutes(3)));
    }

    private static String readOnly(Path directory) {
        return directory + ":" + directory + ":ro";
    }
}
