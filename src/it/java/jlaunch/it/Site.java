package jlaunch.it;

import java.time.Duration;
import jlaunch.it.torque.StandInTorque;

/**
 * A place where a script has node1, node2 and node3 at hand, in that order, with {@link #SLOTS} slots each. A plain
 * {@code jlaunch -n 16 ./app} puts 6, 6 and 4 ranks on them. The script itself runs on node1, except under
 * {@link #FORK}, where the hosts are labels on this machine.
 */
public enum Site implements Shell {
    FORK(withHostFile(new LocalShell(), "fork")),
    SSH(withHostFile(headNode(), "ssh")),
    JSCH(withHostFile(headNode(), "jsch")),
    SLURM(sbatch("-N3 --ntasks-per-node=" + Site.SLOTS)),
    SGE(qsub("-masterq all.q@node1 -pe mpi " + 3 * Site.SLOTS)),
    TORQUE(StandInTorque.qsub(MiniCluster.NODES, Site.SLOTS));

    public static final int SLOTS = 6;

    @SuppressWarnings("ImmutableEnumChecker") // These shells hold no state.
    private final Shell shell;

    Site(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Result run(String script, Duration limit) {
        return shell.run(script, limit);
    }

    /** Runs each script as a Slurm batch job with these options. */
    public static Shell sbatch(String options) {
        return submit(headNode(), "sbatch", options);
    }

    /** Runs each script as a Grid Engine job. The parallel environments are mpi, fill, first, loose and queues. */
    public static Shell qsub(String options) {
        return submit(headNode(), "qsub", options);
    }

    /** alice on node1, outside any job. The cluster starts when the first script runs. */
    public static Shell headNode() {
        return (script, limit) -> MiniCluster.get().shell().run(script, limit);
    }

    static Shell submit(Shell head, String tool, String options) {
        return (script, limit) ->
                head.run("exec \"$RESOURCES/shell/submit\" " + tool + " " + Stage.save(script) + " " + options, limit);
    }

    private static Shell withHostFile(Shell shell, String launcher) {
        return shell.after("printf 'node%s:" + SLOTS + "\\n' 1 2 3 >../hosts\n"
                + "export HYDRA_HOST_FILE=${PWD%/*}/hosts HYDRA_LAUNCHER=" + launcher);
    }
}
