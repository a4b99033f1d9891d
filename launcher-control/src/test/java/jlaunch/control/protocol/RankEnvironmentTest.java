package jlaunch.control.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Environment;
import org.junit.jupiter.api.Test;

class RankEnvironmentTest {
    private static final App PLAIN = app(Map.of(), Optional.empty());
    private static final Map<String, String> CALLER = Map.of(
            "A", "caller", "HOSTNAME", "head", "TMPDIR", "/head", "CUDA_VISIBLE_DEVICES", "4,5", "SCHED_NODE_ID", "0");

    @Test
    void anotherNodeKeepsWhatIsItsOwnAndAddsNothingElse() {
        Map<String, String> node = Map.of(
                "A", "node", "SSH_TTY", "x", "TMPDIR", "/node", "CUDA_VISIBLE_DEVICES", "1", "SCHED_NODE_ID", "7");

        assertThat(variables(on("n1", true, node), PLAIN, Map.of()))
                .containsAllEntriesOf(Map.of(
                        "A",
                        "caller",
                        "HOSTNAME",
                        "n1",
                        "TMPDIR",
                        "/node",
                        "CUDA_VISIBLE_DEVICES",
                        "1",
                        "SCHED_NODE_ID",
                        "7"))
                .doesNotContainKey("SSH_TTY");
    }

    @Test
    void theCallersGpusOnlyTravelWhereNoSchedulerGrantsThem() {
        assertThat(variables(on("n1", true, Map.of()), PLAIN, Map.of()))
                .doesNotContainKeys("CUDA_VISIBLE_DEVICES", "TMPDIR", "SCHED_NODE_ID");
        assertThat(variables(on("n1", false, Map.of()), PLAIN, Map.of())).containsEntry("CUDA_VISIBLE_DEVICES", "4,5");
    }

    @Test
    void theCommandLineBeatsTheNodeAndSettingsOnlyFill() {
        App app = app(Map.of("TMPDIR", "/chosen"), Optional.of(List.of("A")));

        assertThat(variables(on("n1", false, Map.of("TMPDIR", "/node")), app, Map.of("A", "setting", "B", "setting")))
                .containsOnlyKeys("A", "B", "TMPDIR", FilledVariables.MARK)
                .containsAllEntriesOf(Map.of("A", "caller", "B", "setting", "TMPDIR", "/chosen"));
    }

    private static Map<String, String> variables(RankEnvironment layers, App app, Map<String, String> settings) {
        return RankEnvironment.complete(layers.inheritedBy(app), app, settings).asMap();
    }

    private static RankEnvironment on(String host, boolean scheduled, Map<String, String> node) {
        return new RankEnvironment(Worlds.of(CALLER, scheduled, 1), Environment.of(node), host, false, "/node"::equals);
    }

    private static App app(Map<String, String> variables, Optional<List<String>> inheritOnly) {
        return new App(1, List.of("app"), "/", List.of(), variables, inheritOnly);
    }
}
