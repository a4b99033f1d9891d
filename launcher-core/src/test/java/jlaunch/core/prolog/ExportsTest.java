package jlaunch.core.prolog;

import static jlaunch.control.protocol.FabricReport.PortState.DOWN;
import static jlaunch.core.fabric.Cluster.adapter;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FilledVariables;
import jlaunch.core.fabric.Cluster;
import jlaunch.core.fabric.FabricChoice;
import jlaunch.core.fabric.FabricRequest;
import org.junit.jupiter.api.Test;

class ExportsTest {
    @Test
    void oneNodeOfSeveralNeverFallsBackAlone() {
        FabricRequest sick = new Cluster()
                .nodes("n1", adapter("mlx5_0", Fabric.INFINIBAND, DOWN))
                .request();

        assertThat(Exports.lines(FabricChoice.choose(sick, List.of("n1")), Optional.empty(), List.of()))
                .contains("export FI_PROVIDER=tcp\n");
        assertThat(Exports.lines(FabricChoice.choose(sick, List.of("n1", "n2")), Optional.empty(), List.of()))
                .doesNotContain("tcp", "ob1");
    }

    @Test
    void aValueCannotSmuggleInAnotherInstruction() {
        FabricRequest request = new Cluster()
                .nodes("n1")
                .site("env: {A: \"x\\nexport B=1\", C: two words}")
                .request();

        assertThat(Exports.lines(FabricChoice.choose(request), Optional.empty(), List.of("OLD")))
                .startsWith("unset OLD\nexport C=two words\nexport JLAUNCH_FILLED=C:");
    }

    @Test
    void aFilledVariableBecomesTheUsersOnceChanged() {
        Map<String, String> filled = Map.of("A", "1", "B", "2");
        Environment later = Environment.of(filled)
                .with(FilledVariables.MARK, FilledVariables.mark(filled))
                .with("B", "3");

        assertThat(FilledVariables.without(later).asMap())
                .containsEntry("B", "3")
                .doesNotContainKey("A");
    }
}
