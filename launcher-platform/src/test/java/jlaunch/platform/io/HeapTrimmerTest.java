package jlaunch.platform.io;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HeapTrimmerTest {
    private static final long MIB = 1 << 20;

    private static final class Model implements HeapTrimmer.Heap {
        private final long live;
        private long garbage;
        private long nanos;
        long peak;
        int collections;

        /** A thousand turns of the loop, each so long and with so much garbage. */
        Model(long live, long turnMillis, long garbageOfTurn) {
            this.live = live;
            HeapTrimmer trimmer = new HeapTrimmer(this);
            for (int turn = 0; turn < 1000; turn++) {
                nanos += turnMillis * 1_000_000;
                garbage += garbageOfTurn;
                peak = Math.max(peak, used());
                trimmer.run();
            }
        }

        @Override
        public long used() {
            return live + garbage;
        }

        @Override
        public void collect() {
            garbage = 0;
            collections++;
        }

        @Override
        public long nanoTime() {
            return nanos;
        }
    }

    @Test
    void aTrickleOfGarbageNeverGrowsTheHeap() {
        assertThat(new Model(3 * MIB, 1000, MIB / 4).peak).isLessThan(17 * MIB);
    }

    @Test
    void aFloodIsBoundedAndRarelyCollected() {
        Model heap = new Model(3 * MIB, 1, MIB);

        assertThat(heap.peak).isLessThan(66 * MIB);
        assertThat(heap.collections).isLessThan(20);
    }

    @Test
    void aLargeJobIsCollectedOnlyWhenHalfOfItsHeapIsGarbage() {
        Model heap = new Model(200 * MIB, 1000, MIB);

        assertThat(heap.peak).isLessThan(402 * MIB);
        assertThat(heap.collections).isLessThan(7);
    }
}
