package jlaunch.platform.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class GateTest {
    private final Gate gate = new Gate();
    private final List<String> passed = new ArrayList<>();

    @Test
    void tasksWaitForTheLastHolderAndKeepTheirOrder() {
        gate.pass(() -> passed.add("open"));
        gate.hold();
        gate.hold();
        gate.pass(() -> gate.pass(() -> passed.add("third")));
        gate.pass(() -> passed.add("second"));
        gate.release();
        assertThat(passed).containsExactly("open");
        gate.release();
        assertThat(passed).containsExactly("open", "second", "third");
    }

    @Test
    void aTaskThatShutsTheGateHoldsThoseBehindIt() {
        gate.hold();
        gate.pass(gate::hold);
        gate.pass(() -> passed.add("behind"));
        gate.release();
        assertThat(passed).isEmpty();
        gate.release();
        assertThat(passed).containsExactly("behind");
    }
}
