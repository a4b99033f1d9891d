package jlaunch.it.torque;

import com.google.common.base.Suppliers;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import jlaunch.it.Machine;
import jlaunch.it.MiniCluster;
import jlaunch.it.Shell;
import jlaunch.it.Stage;

/** Torque for the mini-cluster: a {@link StandInMom} on each node, started when the first job is submitted. */
public final class StandInTorque {
    private static final Supplier<String> SPOOL = Suppliers.memoize(StandInTorque::startMoms);

    private StandInTorque() {}

    /** Runs each script as a job with this many slots on each of the nodes. It runs on the first. */
    public static Shell qsub(List<String> nodes, int slots) {
        StringBuilder lines = new StringBuilder();
        nodes.forEach(node -> lines.append((" " + node).repeat(slots)));
        return (script, limit) -> MiniCluster.get()
                .shell("alice", nodes.getFirst())
                .run("exec \"$RESOURCES/torque/qsub\" " + SPOOL.get() + " " + Stage.save(script) + lines, limit);
    }

    private static String startMoms() {
        String spool = "/home/torque";
        Path classes = Stage.DIRECTORY.resolve("classes");
        Path compiled = Machine.REPOSITORY.resolve("src/it/target/test-classes");
        Machine.run("cp", "-r", compiled.toString(), classes.toString()).succeeded();
        Path java = Stage.DISTRIBUTION.resolve("runtime/bin/java");
        MiniCluster.NODES.parallelStream()
                .forEach(node -> MiniCluster.get()
                        .shell("root", node)
                        .run("\"$RESOURCES/torque/start-mom\" " + java + " " + classes + " " + spool)
                        .succeeded());
        return spool;
    }
}
