package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import jlaunch.it.benchmark.Simulation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ScaleIT {
    @Test
    void aBarrierAndItsKeysPassThroughSeveralLevelsOfProxies() {
        Result result = new LocalShell()
                .run("jlaunch -launcher fork --fan-out 2 -hosts 'n[1-9]:3' " + Stage.compile("benchmark/exchange.c")
                        + " 27")
                .succeededQuietly();

        assertThat(result.stdout()).endsWith(" of 27\n");
    }

    @Test
    void aProxyOverSshStartsTheNextOneAndItsLossIsReported() {
        Result result = Site.SSH.run("""
                jlaunch --fan-out 1 -n 3 -ppn 1 %s
                jlaunch --fan-out 1 -ppn 1 sh -c 'echo ${SSH_CLIENT%%%% *} >from.$PMI_RANK; test $PMI_RANK = 2 || exec sleep 600; kill -9 $PPID'
                echo $?; [ "$(cat from.2)" = "$(getent hosts node2 | cut -d' ' -f1)" ] && echo relayed
                """.formatted(MpiLibrary.MPICH_4.hello()));

        assertThat(result.lines()).containsAll(Hello.onNodes(1, 1, 1)).endsWith("125", "relayed");
        assertThat(result.stderr()).startsWith("jlaunch: lost the proxy on node3");
    }

    @ParameterizedTest
    @EnumSource(names = {"SLURM", "SGE", "TORQUE"})
    void aSchedulersProxiesAreSentOnToTheirRelay(Site site) {
        Result result = site.run("""
                jlaunch --fan-out 1 -n 3 -ppn 1 %s
                jlaunch --fan-out 1 -n 3 -ppn 1 sh -c 'test $PMI_RANK != 2 || ss -Htnp state established | grep "pid=$PPID," | grep -c " $(getent hosts node2 | cut -d" " -f1):"'
                """.formatted(MpiLibrary.MPICH_4.hello())).succeededQuietly();

        assertThat(result.lines()).containsAll(Hello.onNodes(1, 1, 1)).endsWith("1");
    }

    @Test
    @Timeout(120)
    void aMillionRanksOnTenThousandSimulatedProxiesRunToTheirEnd() throws Exception {
        assertThat(Simulation.run(10_000, 100, 1, true).nodesEnded()).isEqualTo(10_000);
    }
}
