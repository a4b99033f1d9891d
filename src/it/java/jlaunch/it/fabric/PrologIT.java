package jlaunch.it.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jlaunch.it.MiniCluster;
import jlaunch.it.Result;
import jlaunch.it.Shell;
import jlaunch.it.Site;
import jlaunch.it.Stage;
import org.junit.jupiter.api.Test;

/** The shipped prolog scripts, installed in the real Slurm and Grid Engine. */
class PrologIT {
    private static final String SCRIPTS = Stage.DISTRIBUTION + "/share/jlaunch/prolog";

    /** Root's own tree for a node whose only port is down, and a configuration that points the prolog at it. */
    private static final String SICK_NODE = """
            mkdir -p /etc/jlaunch; cd /etc/jlaunch
            adapter sick1 mlx5_0 MT4119 16.35 '1: DOWN'
            echo JLAUNCH_SYSROOT=/etc/jlaunch/trees/sick1 >prolog.conf
            """;

    private static Shell root(String node) {
        return Trees.in(MiniCluster.get().shell("root", node));
    }

    private static void onAllNodes(String script) {
        MiniCluster.NODES.parallelStream()
                .forEach(node -> root(node).run(script).succeeded());
    }

    @Test
    void slurmsTaskPrologGivesPlainSrunEachNodesPortAndOneKeyForEachStep() {
        onAllNodes("ln -s " + SCRIPTS + "/slurm-task-prolog /etc/slurm/task-prolog.local");
        List<String> lines;
        try {
            lines = Trees.in(Site.sbatch("-N2 -n2 -w node1,node2"))
                    .run("""
                    infiniband_on_port node1 1
                    infiniband_on_port node2 2
                    srun bash -c 'echo $(hostname) $UCX_NET_DEVICES' | sort
                    UCX_NET_DEVICES=all srun -n1 -N1 printenv UCX_NET_DEVICES
                    rm -r trees; truescale node1; truescale node2
                    for step in 1 2; do srun bash -c 'echo $MPI_LOCALNRANKS $OMPI_MCA_orte_precondition_transports'; done
                    """)
                    .succeeded()
                    .lines();
        } finally {
            onAllNodes("rm /etc/slurm/task-prolog.local");
        }

        assertThat(lines).hasSize(7).startsWith("node1 mlx4_0:1", "node2 mlx4_0:2", "all");
        assertThat(lines.get(3))
                .matches("1 \\w{16}-\\w{16}")
                .isEqualTo(lines.get(4))
                .isNotEqualTo(lines.get(5));
    }

    @Test
    void slurmsPrologReportsASickNodeAndDrainsItOnlyWhenStrict() {
        Shell node3 = root("node3");
        node3.run(SICK_NODE + """
                printf '#!/bin/bash\\nexec %s/node-prolog 2>/run/prolog.log\\n' >/etc/slurm/prolog.local
                chmod +x /etc/slurm/prolog.local
                """.formatted(SCRIPTS)).succeeded();
        try {
            assertThat(Site.headNode().run("srun -w node3 hostname").lines()).containsExactly("node3");
            assertThat(node3.run("cat /run/prolog.log").stdout()).contains("node3: port mlx5_0:1 is down");

            node3.run("echo STRICT=yes >>/etc/jlaunch/prolog.conf").succeeded();
            Result strict = Site.headNode().run("""
                    job=$(sbatch --parsable --no-requeue -w node3 --wrap true)
                    until sinfo -hR | grep node3; do sleep .1; done
                    scancel $job
                    """);
            assertThat(strict.stdout()).contains("Prolog error");
        } finally {
            node3.run("""
                    rm -r /etc/jlaunch /etc/slurm/prolog.local
                    scontrol update nodename=node3 state=undrain
                    until [ "$(sinfo -hn node3 -o %t)" = idle ]; do sleep .1; done
                    """).succeeded();
        }
    }

    @Test
    void gridEngineRunsThePrologTheParallelStartAndTheStarterMethod() {
        String configure = """
                qconf -mattr queue prolog %1$s all.q; qconf -mattr pe start_proc_args %2$s mpi
                qconf -mattr queue starter_method %3$s all.q
                """;
        String check = SCRIPTS + "/node-prolog";
        root("node1")
                .run(SICK_NODE + configure.formatted("root@" + check, check, SCRIPTS + "/sge-starter"))
                .succeeded();
        Result result;
        try {
            result = Trees.in(Site.headNode()).run("""
                    infiniband_on_port node1 1
                    infiniband_on_port node2 2
                    cat >job <<'END'
                    echo "script $UCX_NET_DEVICES"
                    qrsh -inherit -V node2 'echo task $UCX_NET_DEVICES'
                    jlaunch bash -c 'echo rank $HOSTNAME $UCX_NET_DEVICES' | sort
                    UCX_NET_DEVICES=all jlaunch -n 1 printenv UCX_NET_DEVICES
                    END
                    "$RESOURCES/shell/submit" qsub $PWD/job -v JLAUNCH_SYSROOT -masterq all.q@node1 \\
                      -q all.q@node1,all.q@node2 -pe mpi 2
                    binary() { qsub -terse -cwd -v JLAUNCH_SYSROOT -q all.q@node1 -b y "$@" >/dev/null; }
                    binary -o with echo binary '$UCX_NET_DEVICES'
                    binary -o without -shell n /bin/echo no-shell '$UCX_NET_DEVICES'
                    for turn in {1..100}; do [[ -s with && -s without ]] || sleep .1; done; cat with without
                    """);
        } finally {
            root("node1")
                    .run("rm -r /etc/jlaunch; " + configure.formatted("NONE", "NONE", "NONE"))
                    .succeeded();
        }

        assertThat(result.succeeded().lines())
                .as(result.stderr())
                .startsWith("script mlx4_0:1", "task mlx4_0:2", "rank node1 mlx4_0:1", "rank node2 mlx4_0:2", "all")
                .endsWith("binary mlx4_0:1", "no-shell $UCX_NET_DEVICES");
        assertThat(result.stderr()).contains("node1: port mlx5_0:1 is down");
    }

    @Test
    void asRootWithNoEnvironmentItIgnoresAUsersFilesAndKeepsItsDeadline() {
        Result result = root("node2").run("""
                mkdir /run/prolog-test; cd /run/prolog-test; trap 'rm -r /run/prolog-test' EXIT
                jlaunch=$(command -v jlaunch)
                echo 'env: {FROM: file}' >site.yaml
                env -i JLAUNCH_CONFIG=$PWD/site.yaml $jlaunch --prolog=export | grep -v FILLED
                chown alice site.yaml
                env -i JLAUNCH_CONFIG=$PWD/site.yaml $jlaunch --prolog=export; echo "user's: $?"

                adapter n1 mlx5_0 MT4119 16.35 '4: ACTIVE'
                state=trees/n1/sys/class/infiniband/mlx5_0/ports/1/state; rm $state; mkfifo $state
                env -i JLAUNCH_SYSROOT=$PWD/trees/n1 $jlaunch --timeout 1 --prolog 7.server alice; echo "stuck: $?"

                cp %s/node-prolog prologue
                env -i ./prologue 7.server alice users job; echo "lost copy: $?"
                """.formatted(SCRIPTS));

        assertThat(result.lines()).containsExactly("export FROM=file", "user's: 0", "stuck: 0", "lost copy: 0");
        assertThat(result.stderr()).contains("ignoring '/run/prolog-test/site.yaml'", "gave up after 1 s");
    }
}
