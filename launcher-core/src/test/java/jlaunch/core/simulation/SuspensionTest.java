package jlaunch.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Lane;
import org.junit.jupiter.api.Test;

class SuspensionTest {
    private final SimulatedKernel kernel = new SimulatedKernel(new Random(1));
    private final EventLoop loop = new EventLoop(kernel);
    private final List<Long> seconds = new ArrayList<>();

    @Test
    void aSuspensionUsesUpNoDeadlineAndDelaysNoneThatAWorkerSetsAfterIt() {
        loop.after(5000, this::note);
        kernel.after(10, () -> kernel.suspend(60_000));
        new Lane(loop).submit(() -> {
            kernel.blockUntil(1000);
            return () -> loop.after(1000, this::note);
        });
        kernel.run(loop, 10_000);

        assertThat(seconds).containsExactly(61L, 65L);
    }

    private void note() {
        seconds.add(kernel.millis() / 1000);
    }
}
