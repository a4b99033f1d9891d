package jlaunch.it;

import java.time.Duration;

/**
 * Where a scenario runs, so that it is written once. {@code jlaunch -n 3} puts one rank on each of three nodes, or all
 * on this machine. The script has the functions of resources/faults/scenario.sh. Afterwards no process of
 * jlaunch may be left on any node, or the test fails.
 */
public enum Place implements Shell {
    ONE_NODE(new LocalShell()),
    PRETEND_NODES(Site.FORK),
    KEPT(kept(Site.FORK)),
    KEPT_WITH_JVM(keptWithJvm(Site.FORK)),
    SSH(Site.SSH),
    SLURM(Site.SLURM),
    SGE(Site.SGE);

    static final String PRELUDE = ". \"$RESOURCES/faults/scenario.sh\"\n";

    @SuppressWarnings("ImmutableEnumChecker") // These shells hold no state.
    private final Shell shell;

    Place(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Result run(String script, Duration limit) {
        Result result = shell.run(PRELUDE + (this == ONE_NODE ? "" : "export I_MPI_PERHOST=1\n") + script, limit);
        Leftovers.assertNone();
        return result;
    }

    /** How jlaunch's messages name a rank: "rank 1 on node2". On one node, the host's name is left out. */
    public String rank(int rank) {
        return "rank " + rank + " on " + (this == ONE_NODE ? "" : MiniCluster.NODES.get(rank % 3));
    }

    /** Runs each script inside {@code jlaunch --keep}. */
    static Shell kept(Shell site) {
        return (script, limit) -> site.run("jlaunch --keep bash " + Stage.save(script), limit);
    }

    /** The same, as on a kernel that does not let the keeper take launches over. */
    static Shell keptWithJvm(Shell site) {
        return kept(site).after("unset JLAUNCH_KEPT_DESK");
    }
}
