package jlaunch.sge;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.HostSlots;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;

class PeHostfileTest {
    @Property(seed = "1")
    void aHostInSeveralQueuesComesOnceWithAllItsSlots(
            @ForAll List<@IntRange(max = 199) Integer> grants, @ForAll boolean crlf) {
        StringBuilder text = new StringBuilder();
        Map<String, Integer> expected = new LinkedHashMap<>();
        for (int grant : grants) {
            String host = "n" + grant % 5;
            int slots = 1 + grant / 5;
            text.append(host + " " + slots + "\tq" + grant + "@" + host + " <NULL>" + (crlf ? "\r\n" : "\n"));
            expected.merge(host, slots, Integer::sum);
        }
        assertThat(PeHostfile.parse(new TextFile("f", text.toString())).hosts())
                .isEqualTo(expected.entrySet().stream()
                        .map(entry -> new HostSlots(entry.getKey(), entry.getValue()))
                        .toList());
    }

    @Property(seed = "2", tries = 3000)
    void anyTextIsReadOrRefusedWithItsLine(
            @ForAll @Chars({'a', '1', '0', ' ', ',', ':', '-', '\n'}) @StringLength(max = 16) String text) {
        try {
            assertThat(PeHostfile.parse(new TextFile("f", text)).hosts().isEmpty())
                    .isEqualTo(text.isBlank());
        } catch (LaunchException e) {
            assertThat(e.reason()).matches("f:\\d+: .*");
        }
    }
}
