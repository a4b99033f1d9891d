package jlaunch.it.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import jlaunch.it.Hello;
import jlaunch.it.MiniCluster;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Result;
import jlaunch.it.Shell;
import jlaunch.it.Site;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The nodes get an interface on which all have one address, as a container bridge gives them, and a second network. */
class TcpIT {
    private static final Shell SSH = Site.headNode();

    @BeforeAll
    static void addInterfaces() {
        onAllNodes("""
                ip link add docker0 type veth peer name docker0-peer
                ip address add 172.17.0.1/16 dev docker0
                ip link set docker0 up; ip link set docker0-peer up
                subnet=$(getent hosts node1 | cut -d. -f3 | head -1)
                ip link add ib0 link eth0 type macvlan
                ip address add 10.214.$subnet.${HOSTNAME#node}/24 dev ib0
                ip link set ib0 up
                cp /etc/hosts /etc/hosts.before
                for n in 1 2 3; do echo "10.214.$subnet.$n node$n-ib"; done >>/etc/hosts
                echo "10.214.$subnet.9 node2-other" >>/etc/hosts
                """);
    }

    @AfterAll
    static void removeInterfaces() {
        onAllNodes("ip link delete docker0; ip link delete ib0; cat /etc/hosts.before >/etc/hosts");
    }

    private static void onAllNodes(String script) {
        for (String node : MiniCluster.NODES) {
            MiniCluster.get().shell("root", node).run("set -e\n" + script).succeeded();
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyLibraryIsKeptOffTheAddressThatAllNodesHave(MpiLibrary library) {
        assertThat(SSH.run("jlaunch -hosts node1,node2 -n 2 " + library.hello())
                        .succeededQuietly()
                        .lines())
                .containsExactlyInAnyOrderElementsOf(Hello.onNodes(1, 1));
    }

    @Test
    void theOptionAndTheHostsNamesSteerTheTraffic() {
        Result result =
                Site.sbatch("-N2 -w node[1-2] --ntasks-per-node=1").run("hello=" + MpiLibrary.MPICH_5.hello() + """

                packets() { cat /sys/class/net/ib0/statistics/tx_packets; }
                for options in '-iface eth0' '-hosts node1-ib,node2-ib'; do
                  before=$(packets)
                  jlaunch $options -n 2 sh -c 'echo $PMI_HOSTNAME $UCX_NET_DEVICES; $0 | cut -c1-11' $hello | sort
                  echo $(($(packets) - before > 8))
                done
                jlaunch -iface ib0 --keep jlaunch -n 2 printenv UCX_NET_DEVICES
                jlaunch -hosts node1,node2-other -n 2 true
                """);

        assertThat(String.join(", ", result.lines()))
                .isEqualTo("node1 eth0, node2 eth0, rank 0 of 2, rank 1 of 2, 0, "
                        + "node1-ib ib0, node2-ib ib0, rank 0 of 2, rank 1 of 2, 1, ib0, ib0");
        assertThat(result.stderr()).contains("node2-other is not in the allocation", "is not one of node2's");
    }

    @Test
    void theDoctorFindsANodeThatTheChosenNetworkDoesNotReach() {
        String doctor = "jlaunch --doctor -hosts node1,node2,node3";
        Shell root = MiniCluster.get().shell("root", "node3");
        String route = " blackhole 10.214.$(getent hosts node1 | cut -d. -f3 | head -1).2";
        assertThat(SSH.run(doctor).succeededQuietly().stdout()).endsWith("No problem found.\n");
        root.run("ip route add" + route).succeeded();
        Result result = SSH.run(doctor);
        root.run("ip route delete" + route).succeeded();

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.stdout())
                .containsPattern("node2: cannot reach node3 at [0-9.]+ on ib0: no answer within 5 s")
                .contains("node3: cannot reach node2 at ")
                .doesNotContain("node1: cannot", "cannot reach node1");
    }
}
