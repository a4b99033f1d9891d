package jlaunch.core.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import jlaunch.api.ByteText;
import jlaunch.control.protocol.Call;
import jlaunch.core.simulation.SimulatedKernel;
import jlaunch.platform.io.EventLoop;
import org.junit.jupiter.api.Test;

class NameServiceTest {
    private final SimulatedKernel kernel = new SimulatedKernel(new Random(1));
    private final EventLoop loop = new EventLoop(kernel);
    private final NameService names = new NameService(loop);
    private final List<String> answers = new ArrayList<>();

    @Test
    void aNameIsTakenUntilItIsWithdrawn() {
        assertThat(publish("port", "first", false)).isTrue();
        assertThat(publish("port", "second", false)).isFalse();
        lookUp("port", 0);
        assertThat(names.unpublish("port").ok()).isTrue();
        assertThat(names.unpublish("port").ok()).isFalse();
        lookUp("port", 0);

        assertThat(answers).containsExactly("first", "refused");
    }

    @Test
    void aNameForOneLookUpGoesToTheFirstThatWaitsAndTheOtherRunsOutOfTime() {
        lookUp("port", 5);
        lookUp("port", 5);
        kernel.run(loop, 1000);
        assertThat(publish("port", "value", true)).isTrue();
        assertThat(answers).containsExactly("value");

        kernel.run(loop, 5000);

        assertThat(answers).containsExactly("value", "refused");
    }

    @Test
    void theNamesOfAJobHaveALimit() {
        String large = "x".repeat(9 << 20);
        assertThat(publish("first", large, false)).isTrue();
        assertThat(publish("second", large, false)).isFalse();
        names.unpublish("first");
        assertThat(publish("second", large, false)).isTrue();
    }

    private boolean publish(String name, String value, boolean once) {
        return names.publish(new Call.Publish(name, ByteText.encode(value), once))
                .ok();
    }

    private void lookUp(String name, int seconds) {
        names.lookUp(
                new Call.Lookup(name, seconds),
                result -> answers.add(result.ok() ? ByteText.decode(result.data()) : "refused"));
    }
}
