package jlaunch.torque;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.List;
import jlaunch.api.HostSlots;
import jlaunch.api.TextFile;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.NotEmpty;
import org.junit.jupiter.api.Test;

class NodeFileTest {
    private static NodeFile of(String text) {
        return new NodeFile(new TextFile("nodes", text));
    }

    @Property(seed = "3")
    void slotsFollowTheLinesAndAHostsIdIsItsFirstLine(
            @ForAll @NotEmpty List<@IntRange(max = 4) Integer> numbers, @ForAll boolean savedOnWindows) {
        List<String> lines = numbers.stream().map(number -> "n" + number).toList();
        NodeFile file = of(String.join(savedOnWindows ? "\t\r\n\r\n" : "\n", lines));
        assertThat(file.slots().stream().flatMap(run -> Collections.nCopies(run.slots(), run.host()).stream()))
                .isEqualTo(lines);
        assertThat(file.lines()).isEqualTo(lines.size());
        lines.forEach(host -> assertThat(file.nodeId(host)).isEqualTo(lines.indexOf(host)));
    }

    @Test
    void letterCaseDoesNotMakeAnotherHost() {
        assertThat(of("N1\nn1\n").slots()).containsExactly(new HostSlots("N1", 2));
    }

    @Test
    void aHostIsFoundWithOrWithoutItsDomainUnlessThatIsAmbiguous() {
        NodeFile file = of("a\nb.site\nc.east\nc.west\n10.0.0.1\n");
        assertThat(file.find("A.site")).contains("a");
        assertThat(file.find("b")).contains("b.site");
        assertThat(file.find("c.west")).contains("c.west");
        assertThat(List.of("c", "b.other", "10.0.0.2", "a1"))
                .allMatch(name -> file.find(name).isEmpty());
    }

    @Test
    void aBadLineIsNamed() {
        assertThatThrownBy(() -> of("a\nb slots=2\n")).hasMessageStartingWith("nodes:2: 'b slots=2' is more than");
        assertThatThrownBy(() -> of("a:4\n")).hasMessageContaining("Give a file with counts to -f");
        assertThatThrownBy(() -> of("-n\n")).hasMessage("nodes:1: '-n' is not a host name");
        assertThatThrownBy(() -> of("\n")).hasMessage("the node file nodes names no host");
    }
}
