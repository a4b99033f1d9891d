package jlaunch.core.command;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import jlaunch.api.ProxyRequest;
import jlaunch.api.Words;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Invocation;
import jlaunch.platform.linux.Native;
import jlaunch.platform.linux.Proc;

/**
 * The run that trains the AOT cache during the build, on the stage that {@code src/dist/train} sets. A lambda that it
 * does not reach costs each real launch a millisecond or more, and a class that it loads for nothing costs a little too.
 * So it goes through each common path once, with real ranks, and leaves out the rare ones.
 */
public final class Training {
    private static final int ANY = -1;

    private final Invocation own = Invocation.read(0);
    private final EventLoop loop = Main.prepareProcess();
    private final Children children = new Children(loop, true);

    private Training() {}

    public static void main(String[] arguments) throws IOException {
        if (arguments.length > 0) {
            bePmixRank();
            return;
        }
        Training training = new Training();
        training.expect(0, Map.of(ProxyRequest.KILLED_AS_A_TREE, "1"), Proc.text("proxy"));
        training.expect(0, Map.of("JLAUNCH_KEPT", Proc.text("kept").strip()), "-n 2 ./rank");
        training.launches();
        training.adapters();
        System.exit(0);
    }

    private void launches() {
        expect(0, Map.of(), "-n 2 true");
        expect(0, Map.of(), "--explain true");
        expect(0, Map.of(), "-l -genv A b -wdir . -bind-to core -ppn 2 ./rank");
        expect(0, Map.of(), "-launcher fork -hosts a:2,localhost ./rank");
        expect(0, Map.of("JLAUNCH_SYSROOT", "machine"), "-n 2 --cpus-per-rank 2 true");
        expect(
                0,
                Map.of(
                        "JLAUNCH_SYSROOT", "machine",
                        "ENVIRONMENT", "BATCH",
                        "SLURM_JOB_ID", "1",
                        "SLURM_JOB_NODELIST", "n1",
                        "SLURMD_NODENAME", "n1",
                        "SLURM_TASKS_PER_NODE", "2",
                        "SLURM_JOB_CPUS_PER_NODE", "4",
                        "SLURM_CPUS_PER_TASK", "2",
                        "SLURM_GPUS_PER_TASK", "1",
                        "CUDA_VISIBLE_DEVICES", "0,1"),
                "-launcher fork true");
        expect(1, Map.of(), "-n 1 false : -n 1 sleep 9");
        expect(0, Map.of(), "-launcher fork -hosts localhost,a --tasks tasks");
        // Without a libpmix on this machine that launch fails, and still covers most of the way.
        expect(ANY, Map.of(), "-launcher fork -hosts localhost,a ./pmix-rank");
        expect(ANY, Map.of("LD_LIBRARY_PATH", "."), "--mpi openmpi -n 9 ./mpi-program");
    }

    /** Each goes as far as its start command, which fails. */
    private void adapters() throws IOException {
        String launch = "-launcher-exec false -n 4 true";
        expect(ANY, Map.of(), "-hosts localhost,127.0.0.2,builder@localhost " + launch);
        expect(ANY, Map.of(), "-f hosts " + launch);
        InetAddress.getAllByName("localhost"); // A launch looks up only other names, and those would ask the network.
        expect(
                ANY,
                Map.of(
                        "ENVIRONMENT", "BATCH",
                        "SLURM_JOB_ID", "1",
                        "SLURM_JOB_NODELIST", "n[1-2]",
                        "SLURM_TASKS_PER_NODE", "2(x2)",
                        "SLURM_JOB_CPUS_PER_NODE", "2(x2)",
                        "SLURM_NTASKS", "4",
                        "SLURMD_NODENAME", "n1"),
                launch);
        expect(
                ANY,
                Map.of(
                        "JOB_ID",
                        "1",
                        "ARC",
                        "lx-amd64",
                        "SGE_ROOT",
                        ".",
                        "PE",
                        "mpi",
                        "PE_HOSTFILE",
                        "hostfile",
                        "SGE_RSH_COMMAND",
                        "builtin"),
                "-n 4 true");
        expect(
                ANY,
                Map.of("PBS_JOBID", "1", "PBS_NODEFILE", "nodefile", "PBS_JOBCOOKIE", "0", "PBS_MOMPORT", "1"),
                launch);
    }

    private void expect(int status, Map<String, String> variables, String line) {
        Invocation call =
                new Invocation(own.program(), Words.of(line), own.environment().with(variables), 0);
        int actual = Main.run(call, loop, children);
        if (actual != status && status != ANY) {
            throw new IllegalStateException("jlaunch " + line + " ended with " + actual);
        }
    }

    private static void bePmixRank() throws IOException {
        long pmix = Native.open("libpmix.so.2");
        if (pmix == 0) {
            String uri = System.getenv().getOrDefault("PMIX_SERVER_URI4", "");
            int port = Integer.parseInt(uri.substring(uri.lastIndexOf(':') + 1));
            try (Socket knock = new Socket(InetAddress.getLoopbackAddress(), port)) {
                System.exit(knock.getInputStream().read());
            }
        }
        for (String function : List.of("PMIx_Init", "PMIx_Fence", "PMIx_Finalize")) {
            Native.call(Native.symbol(pmix, function));
        }
    }
}
