package jlaunch.core.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import jlaunch.core.simulation.SimulatedKernel;
import jlaunch.platform.io.EventLoop;
import org.junit.jupiter.api.Test;

class UnwrittenTest {
    private final SimulatedKernel kernel = new SimulatedKernel(new Random(1));
    private final EventLoop loop = new EventLoop(kernel);
    private final Unwritten unwritten = new Unwritten(loop);

    @Test
    void aLongWaitForAReceiptCountsAsHeldEvenBeforeItIsOver() {
        unwritten.added(true);
        unwritten.added(true);
        kernel.run(loop, 3000);

        assertThat(unwritten.heldMillis()).isBetween(2900L, 2905L);
    }

    @Test
    void outputThatFlowsOrAsksForNoReceiptHoldsNothingUp() {
        unwritten.added(false);
        for (int chunk = 0; chunk < 100; chunk++) {
            unwritten.added(true);
            kernel.run(loop, 50);
            unwritten.written(true);
        }
        kernel.run(loop, 3000);

        assertThat(unwritten.heldMillis()).isZero();
        assertThat(unwritten.isEmpty()).isFalse();
        assertThat(unwritten.hasMovedWithin(2000)).isFalse();
    }
}
