package jlaunch.proxy.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StackShapeTest {
    /** A process with its program, C library and stack at these addresses. */
    private record Loaded(long app, long libc, long top, int appInode) {
        Optional<LongBuffer> shape(long[]... threads) {
            StackShape shape = new StackShape(
                    new MemoryMap("""
                    %x-%x r-xp 00001000 fe:00 %d /home/u/app
                    %x-%x r-xp 00002000 fe:00 13 /lib/libc.so.6
                    %x-%x rw-p 00000000 00:00 0 [stack]
                    """.formatted(app, app + 0x1000, appInode, libc, libc + 0x1000, top, top + 0x9000)));
            for (long[] words : threads) {
                shape.addThread(words, 2, top);
            }
            return shape.key();
        }

        /** The program counter and frame pointer, then: a datum, two return addresses, and a pointer to a variable. */
        long[] waiting(long datum, long padding) {
            return new long[] {libc + 0x10, top + 8, datum, app + 0x20, app + 0x30, top + 0x100 + padding};
        }
    }

    private static final Loaded ONE = new Loaded(0x10000, 0x50000, 0x90000, 11);
    private static final Loaded OTHER = new Loaded(0x22000, 0x63000, 0xA4560, 11);
    private static final Optional<LongBuffer> WAITING = ONE.shape(ONE.waiting(0, 0));

    @Test
    void addressesAndDataMakeNoDifference() {
        assertThat(OTHER.shape(OTHER.waiting(7, 0x40))).isPresent().isEqualTo(WAITING);
    }

    @Test
    void anyPointerIntoCodeOrAFrameDoes() {
        for (int place : new int[] {0, 1, 3, 4}) {
            long[] words = OTHER.waiting(0, 0);
            words[place] += 8;

            assertThat(OTHER.shape(words)).as("word %d", place).isNotEqualTo(WAITING);
        }
        assertThat(OTHER.shape(OTHER.waiting(OTHER.app, 0))).isNotEqualTo(WAITING);
    }

    @Test
    void soDoAnotherThreadAndARebuiltProgram() {
        Loaded rebuilt = new Loaded(ONE.app, ONE.libc, ONE.top, 12);

        assertThat(ONE.shape(ONE.waiting(0, 0), new long[2])).isNotEqualTo(WAITING);
        assertThat(rebuilt.shape(rebuilt.waiting(0, 0))).isNotEqualTo(WAITING);
    }

    @Test
    void aVeryDeepStackIsComparedWithNone() {
        long[] words = new long[StackShape.MOST_POINTERS + 1];
        Arrays.fill(words, ONE.app);

        assertThat(ONE.shape(words)).isEmpty();
    }
}
