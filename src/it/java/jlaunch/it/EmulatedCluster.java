package jlaunch.it;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Two emulated machines with what containers lack, shared by all tests in this JVM: undo what you change. They start
 * when the first script runs, once no other test run has its own up. resources/machines has the configuration.
 *
 * <ul>
 *   <li>Each has its own kernel, and 2 sockets and NUMA nodes of 2 cores of 2 threads.
 *   <li>{@code eth0} joins them and carries the Soft-RoCE device {@code rxe0}. On {@code eth1} both have one address.
 *   <li>Slurm confines CPUs, memory and four pretend GPUs with cgroups. Its jobs and logins may lock any memory.
 *   <li>{@code /home} is shared. The {@link Stage} and the {@link MpiLibrary MPI libraries} are mounted read-only and
 *       cached: a new file appears, but a change to one that a machine has read does not.
 * </ul>
 *
 * <p>The processor is emulated in software, so a launch takes seconds: use few launches and few ranks.
 */
public final class EmulatedCluster {
    public static final List<String> NODES = List.of("node1", "node2");

    /** For the {@code @Tag} of each test that uses the machines: those run alone, after the others. */
    public static final String TAG = "emulated";

    /** How many times its limit a script gets here. */
    private static final int SLOWNESS = 5;

    private static CompletableFuture<EmulatedCluster> shared;

    private final Keeper keeper = new Keeper("machines", Stage.DIRECTORY.toString(), MpiLibrary.PREFIXES.toString());
    private final String sshConfiguration = keeper.answer("emulated machines");

    private EmulatedCluster() {
        Stage.shell(command -> execute("alice", "node1", command))
                .run(
                        "until [ \"$(sinfo -hN -t idle | wc -l)\" = 2 ]; do sleep .2; done",
                        Shell.LIMIT.multipliedBy(SLOWNESS))
                .succeeded();
    }

    /** alice on node1, outside any job. */
    public static Shell shell() {
        return shell("alice", "node1");
    }

    /** The user is alice or root. Unlike alice's, root's directory is not shared between nodes. */
    public static Shell shell(String user, String node) {
        return (script, limit) -> {
            EmulatedCluster cluster = get();
            return Stage.shell(command -> cluster.execute(user, node, command))
                    .run(script, limit.multipliedBy(SLOWNESS));
        };
    }

    /** Runs each script as a Slurm batch job with these options. */
    public static Shell sbatch(String options) {
        return Site.submit(shell(), "sbatch", options);
    }

    /** Runs {@code change} as root on a node, and returns what runs {@code undo} there: for try-with-resources. */
    public static Change change(String node, String change, String undo) {
        Shell root = shell("root", node).after("set -e");
        root.run(change).succeeded();
        return () -> root.run(undo).succeeded();
    }

    /** A change to a node, which closing undoes. */
    public interface Change extends AutoCloseable {
        @Override
        void close();
    }

    /** If the start failed, every use fails at once. */
    private static synchronized EmulatedCluster get() {
        if (shared == null) {
            shared = CompletableFuture.supplyAsync(EmulatedCluster::new, Runnable::run);
        }
        return shared.join();
    }

    private Result execute(String user, String node, List<String> command) {
        return Machine.run(Stream.concat(
                        Stream.of("ssh", "-F", sshConfiguration, user + "@" + node),
                        command.stream().map(word -> "'" + word + "'"))
                .toList());
    }
}
