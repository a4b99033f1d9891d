package jlaunch.core.command;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.ProxyRequest;
import jlaunch.api.Words;
import jlaunch.control.protocol.FabricReport;
import jlaunch.control.protocol.NodeReport;
import jlaunch.control.protocol.Phase;
import jlaunch.control.protocol.Standings;
import jlaunch.control.protocol.Standings.Standing;
import jlaunch.control.wire.Encoder;
import jlaunch.core.fabric.TcpChoice;
import jlaunch.core.map.HostAlias;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Invocation;
import jlaunch.platform.linux.InterfaceAddress;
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
        training.atACentre();
        training.adapters();
        chooseInterfaces();
        reportStacks();
        Runtime.getRuntime().halt(0); // An exit would load the JDK's logging.
    }

    private void launches() {
        expect(0, Map.of(), "-n 2 true");
        expect(0, Map.of(), "--explain true");
        expect(0, Map.of(), "-l -genv A b -wdir . -bind-to core -ppn 2 ./rank");
        expect(0, Map.of(), "-launcher fork -hosts a:2,localhost ./rank");
        expect(0, Map.of("JLAUNCH_SYSROOT", "machine"), "-n 2 --cpus-per-rank 2 true");
        expect(1, Map.of(), "-n 1 false : -n 1 sleep 9");
        expect(ANY, Map.of(), "-launcher fork -hosts localhost:3,a:1 --timeout 1 sleep 9");
        expect(0, Map.of(), "-launcher fork -hosts localhost,a --tasks tasks");
        expect(0, Map.of(), "--tasks tasks --task-log other-log --task-output output");
        expect(0, Map.of(), "--keep ./jlaunch -n 2 ./rank");
        // Without a libpmix on this machine that launch fails, and still covers most of the way.
        expect(ANY, Map.of(), "-launcher fork -hosts localhost,a ./pmix-rank");
        expect(ANY, Map.of("LD_LIBRARY_PATH", "."), "--mpi openmpi -n 9 ./mpi-program");
        expect(ANY, Map.of("OMPI_MCA_pml", "ob1"), "--drop-in --mpi openmpi --allow-run-as-root -H localhost ./rank");
        expect(ANY, Map.of("I_MPI_DEBUG", "0"), "--drop-in --mpi intel -hosts localhost ./rank");
    }

    private void atACentre() {
        Map<String, String> centre =
                Map.of("JLAUNCH_SYSROOT", "centre", "JLAUNCH_CONFIG", "site.yaml", "LD_LIBRARY_PATH", ".");
        expect(0, centre, "-launcher fork -hosts localhost,a true");
        for (String family : List.of("mpich", "intel", "openmpi")) {
            expect(ANY, centre, "--mpi " + family + " ./mpi-program");
        }
        expect(0, centre, "--prolog=export --timeout 3600");
    }

    /** Each goes as far as its start command, which fails. */
    private void adapters() throws IOException {
        String launch = "-launcher-exec false -n 4 true";
        expect(ANY, Map.of(), "-hosts localhost,127.0.0.2,builder@localhost " + launch);
        expect(ANY, Map.of(), "-f hosts " + launch);
        InetAddress.getAllByName("localhost"); // A launch looks up only other names, and those would ask the network.
        for (String job : Proc.text("scheduled").lines().toList()) {
            List<String> parts = Splitter.on(" : ").splitToList(job);
            expect(
                    Integer.parseInt(parts.get(0)),
                    Environment.fromEntries(Words.of(parts.get(1))).asMap(),
                    parts.get(2));
        }
    }

    /** Pretend hosts are one machine, so no launch here has a network to choose. */
    private static void chooseInterfaces() {
        List<TcpChoice.Node> nodes = new ArrayList<>();
        for (int i = 1; i <= 2; i++) {
            List<InterfaceAddress> addresses =
                    List.of(new InterfaceAddress("eth0", i, 24, true), new InterfaceAddress("br0", 1 << 8, 24, true));
            FabricReport seen = new FabricReport(List.of(), List.of(), 0, 0, List.of(), false, false, 0, 0, addresses);
            nodes.add(new TcpChoice.Node(
                    "n" + i,
                    new NodeReport("n" + i, "n" + i, 1, false, seen),
                    Optional.of(new HostAlias("n" + i, i, false))));
        }
        TcpChoice.choose(nodes, Optional.empty()).interfaces(0);
        TcpChoice.choose(nodes.subList(0, 1), Optional.empty());
    }

    /** As a proxy does that is not inside its launcher. */
    private static void reportStacks() {
        Standing rank = new Standing(0, 0, Phase.ENDED, Standings.Activity.NONE, Standings.Stack.NONE);
        new Standings(List.of(0), List.of(rank, rank)).write(new Encoder());
    }

    private void expect(int status, Map<String, String> variables, String line) {
        Invocation call = Invocation.plain(Words.of(line), own.environment().with(variables));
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
