package jlaunch.core.map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Allocation;
import jlaunch.api.HostSlots;
import jlaunch.api.TextFile;
import jlaunch.core.cli.Typed;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProcessMapTest {
    private static final Optional<Allocation> JOB =
            Optional.of(Allocation.of("JOB=1", List.of(new HostSlots("n1", 3), new HostSlots("n2.site", 2)), "ssh")
                    .withRanks(4));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x                                        | head
            -n 5 x                                   | head head head head head
            -hosts a:2,b x                           | a a b
            -hosts a:2,b:1,a -n 7 x                  | a a b a a a b
            -hosts a:9,b,a -ppn 2 x                  | a a b b
            -hosts a:3,b:1 -rr -n 6 x                | a b a a a b
            -hosts a:2,b:2 -n 1 x : -n 2 y           | a a b
            -hosts a,b -n 1 x : -host c:2 y : -n 1 z | a c c b
            -hosts a,A,a.site,localhost,head x       | a a a localhost localhost
            -hosts a.one,a.two x                     | a.one a.two
            -hosts head,a -nolocal -n 2 x            | a a
            """)
    void ranksFillTheHostsAndWrap(String line, String hosts) {
        assertThat(Typed.hostsOf(line, Optional.empty())).isEqualTo(hosts);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x                             | n1 n1 n1 n2.site
            -n 6 x                        | n1 n1 n1 n2.site n2.site n1
            -ppn 1 x                      | n1 n2.site
            -hosts N2,n1,n2 x             | n2.site n1 n2.site
            -n 1 -host n2 x : -n 1 y      | n2.site n1
            """)
    void inAnAllocationAListSelects(String line, String hosts) {
        assertThat(Typed.hostsOf(line, JOB)).isEqualTo(hosts);
    }

    @Test
    void whatCannotBeMappedSaysWhy() {
        assertThatThrownBy(() -> Typed.hostsOf("-host n3 x", JOB))
                .hasMessage("n3 is not in the allocation, which is n1,n2.site (JOB=1)");
        assertThatThrownBy(() -> Typed.hostsOf("--nooversubscribe -n 6 x", JOB))
                .hasMessageContaining("more ranks than the 5 slots");
    }

    @Test
    void namesWithOneAddressAreOneMachine() {
        InetAddress address = InetAddress.ofLiteral("198.51.100.7");
        HostNames names = new HostNames("head", _ -> Map.of("n1", address, "n1-ib", address));
        names.learn(List.of("n1", "alias", "n1-ib"), true);

        assertThat(names.known("n1-ib")).contains("n1");
        assertThat(names.known("alias")).contains("alias");
    }

    @Property(seed = "13")
    void everyFormOfAHostFileReadsAlike(@ForAll @IntRange(min = 1, max = 9) int slots, @ForAll boolean windows) {
        String end = windows ? " \r\n" : "\n";
        for (String line : List.of("n1:%d", "n1 slots=%d", "\tn1  SLOTS = %d # big", "n1 : %d", "n1 max_slots=%d")) {
            assertThat(HostEntry.parseFile(
                            new TextFile("f", end + "# hosts" + end + line.formatted(slots) + end + "al@n2")))
                    .map(entry -> entry.user() + "@" + entry.host() + ":" + entry.slots())
                    .containsExactly("@n1:" + slots, "al@n2:1");
        }
    }

    @ParameterizedTest
    @CsvSource({"a@b@c", "n1:0", "n1 4", "n1;reboot", "-oProxyCommand=x", "n1:2 slots=3", "n1 binding=user:0"})
    void aBadLineIsNamed(String line) {
        assertThatThrownBy(() -> HostEntry.parseFile(new TextFile("hosts", "n0\n" + line + "\nn2")))
                .hasMessageStartingWith("hosts:2: ");
    }
}
