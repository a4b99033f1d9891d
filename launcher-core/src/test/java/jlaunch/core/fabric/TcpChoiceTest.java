package jlaunch.core.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import jlaunch.api.Words;
import jlaunch.control.protocol.FabricReport;
import jlaunch.control.protocol.NodeReport;
import jlaunch.core.map.HostAlias;
import jlaunch.platform.linux.InterfaceAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TcpChoiceTest {
    /** Nodes n0, n1 and so on, apart by ';'. "eth0=10.0.0.1" is on a /24, '!' has no carrier, '@' is a listed name. */
    private static List<TcpChoice.Node> nodes(String description) {
        List<TcpChoice.Node> nodes = new ArrayList<>();
        for (String node : Splitter.on(';').split(description)) {
            String host = "n" + nodes.size();
            List<InterfaceAddress> addresses = new ArrayList<>();
            Optional<HostAlias> alias = Optional.empty();
            for (String word : Words.of(node)) {
                String name = word.substring(0, word.indexOf('='));
                int address = InetAddresses.coerceToInteger(InetAddresses.forString(word.substring(name.length() + 1)));
                if (name.startsWith("@")) {
                    alias = Optional.of(new HostAlias(name.substring(1), address, false));
                } else {
                    addresses.add(new InterfaceAddress(name.replace("!", ""), address, 24, !name.contains("!")));
                }
            }
            FabricReport seen = new FabricReport(List.of(), List.of(), 0, 0, List.of(), false, false, 0, 0, addresses);
            NodeReport report = new NodeReport(host, host, 1, false, seen);
            nodes.add(new TcpChoice.Node(host, report, alias));
        }
        return nodes;
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            one network         | eth0=10.0.0.1; eth0=10.0.0.2                                         |          | none
            two that both work  | eth0=10.0.0.1 ib0=10.1.0.1; eth0=10.0.0.2 ib0=10.1.0.2               |          | none
            one of them routed  | eth0=10.0.0.1 eth1=10.1.1.1; eth0=10.0.0.2 eth1=10.1.2.1             |          | none
            a container bridge  | docker0=172.17.0.1 eth0=10.0.0.1; docker0=172.17.0.1 eno1=10.0.0.2   |          | eth0; eno1
            one without carrier | !br0=172.17.0.1 eth0=10.0.0.1; !br0=172.17.0.1 eth0=10.0.0.2         |          | eth0; eth0
            on two nodes of three | b=9.0.0.1 e=10.0.0.1; b=9.0.0.1 e=10.0.0.2; b=9.0.0.7 e=10.0.0.3   |          | e; e; e
            every rail is kept  | b=9.0.0.1 e=10.0.0.1 ib0=10.1.0.1; b=9.0.0.1 e=10.0.0.2 ib0=10.1.0.2 |          | ib0,e; ib0,e
            a public interface  | eth0=198.51.100.7 eth1=10.0.0.1; eth0=10.0.0.2                       |          | eth1; eth0
            routed and unlike   | b=9.0.0.1 eth0=10.1.1.1; b=9.0.0.1 eno1=10.1.2.1                     |          | eth0; eno1
            nothing sound       | tap0=10.0.2.100; tap0=10.0.2.100                                     |          | none
            an option           | eth0=10.0.0.1 ib0=10.1.0.1; eth0=10.0.0.2 ib0=10.1.0.2               | eth0     | eth0; eth0
            an option's address | eth0=10.0.0.1 a=10.1.0.1; eth0=10.0.0.2 b:1=10.1.0.2                 | 10.1.0.1 | a; b
            nothing else to take | eth0=10.0.0.1 @head=10.0.0.1; eth0=10.0.0.2                         |          | none
            loopback            | eth0=10.0.0.1; eth0=10.0.0.2                                         | lo       | none
            listed names        | e=10.0.0.1 x=10.1.0.1 @n0-x=10.1.0.1; e=10.0.0.2 x=10.1.0.2          |          | x; x
            their own names     | e=10.0.0.1 x=10.1.0.1 @N0.org=10.0.0.1; e=10.0.0.2 x=10.1.0.2        |          | none
            option over names   | e=10.0.0.1 x=10.1.0.1 @n0-x=10.1.0.1; e=10.0.0.2 x=10.1.0.2          | e        | e; e
            """)
    void librariesAreToldOnlyWhereTheyCouldGoWrong(String name, String cluster, String option, String expected) {
        TcpChoice.Plan plan = TcpChoice.choose(nodes(cluster), Optional.ofNullable(option));
        List<String> told = IntStream.range(0, plan.addresses().size())
                .mapToObj(node -> String.join(",", plan.interfaces(node)))
                .toList();

        assertThat(plan.reason().isEmpty() ? "none" : String.join("; ", told)).isEqualTo(expected);
        assertThat(plan.problems()).isEmpty();
    }

    @Test
    void anOptionThatSomeNodeCannotFollowIsReportedAndPassedOver() {
        TcpChoice.Plan plan = TcpChoice.choose(nodes("e=10.0.0.1 ib0=10.1.0.1; e=10.0.0.2"), Optional.of("ib0"));

        assertThat(plan.problems())
                .map(Problem::text)
                .containsExactly("-iface ib0 cannot carry MPI's traffic:\n  n1: no IPv4 address there");
        assertThat(plan.interfaces(0)).containsExactly("e");
    }

    @Test
    void pretendHostsAreOneMachine() {
        TcpChoice.Node node = nodes("eth0=10.0.0.1").getFirst();
        assertThat(TcpChoice.isNeeded(List.of(node, node))).isFalse();
    }
}
