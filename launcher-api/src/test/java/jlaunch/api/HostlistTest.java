package jlaunch.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostlistTest {
    @Test
    void paddingAndOrderAreKeptInEveryGroup() {
        assertThat(Hostlist.expand("z,cn[009-010,1],r[0-1]n[08-09]x"))
                .containsExactly("z", "cn009", "cn010", "cn1", "r0n08x", "r0n09x", "r1n08x", "r1n09x");
    }

    @ParameterizedTest
    @ValueSource(strings = {"n[1-", "n]", "n[[1]]", "n[]", "n[3-1]", "n[a]", "n[1-9999999999]", "[1-9999][1-9999]"})
    void anUnreadableOrAbsurdListIsQuoted(String list) {
        assertThatThrownBy(() -> Hostlist.expand(list)).hasMessageContaining("'" + list + "'");
    }

    @Test
    void foldingJoinsRuns() {
        assertThat(Hostlist.fold(List.of("n01", "n02", "login", "n04", "m7"))).isEqualTo("n[01-02,04],login,m7");
    }

    @Property(seed = "1")
    void foldingLosesNoHost(@ForAll("hosts") List<String> hosts) {
        assertThat(Hostlist.expand(Hostlist.fold(hosts))).containsExactlyInAnyOrderElementsOf(hosts);
    }

    @Property(seed = "2")
    void anyTextIsExpandedOrRefused(
            @ForAll @Chars({'n', '0', '1', '9', '[', ']', '-', ',', ' '}) @StringLength(max = 12) String text) {
        try {
            assertThat(Hostlist.expand(text)).noneMatch(host -> host.isEmpty() || host.matches(".*[\\[\\], ].*"));
        } catch (LaunchException e) {
            assertThat(e).hasMessageStartingWith("cannot read the host list");
        }
    }

    @Provide
    Arbitrary<List<String>> hosts() {
        return Arbitraries.of("n", "n0", "r1n", "x")
                .flatMap(prefix -> Arbitraries.integers().between(-1, 12).map(n -> n < 0 ? prefix : prefix + n))
                .list()
                .uniqueElements()
                .ofMaxSize(20);
    }
}
