package jlaunch.it.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import jlaunch.it.Hello;
import jlaunch.it.MiniCluster;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Shell;
import jlaunch.it.Site;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The nodes get an interface on which all have one address, as a container bridge gives them. */
class TcpIT {
    private static final Shell SSH = Site.headNode();

    @BeforeAll
    static void addInterfaces() {
        onAllNodes("""
                ip link add docker0 type veth peer name docker0-peer
                ip address add 172.17.0.1/16 dev docker0
                ip link set docker0 up; ip link set docker0-peer up
                """);
    }

    @AfterAll
    static void removeInterfaces() {
        onAllNodes("ip link delete docker0");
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
}
