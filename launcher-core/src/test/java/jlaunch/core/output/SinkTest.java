package jlaunch.core.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import jlaunch.api.ByteText;
import jlaunch.core.simulation.Reader;
import jlaunch.core.simulation.SimulatedKernel;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Lane;
import jlaunch.platform.linux.Errno;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SinkTest {
    private final SimulatedKernel kernel = new SimulatedKernel(new Random(1));
    private final EventLoop loop = new EventLoop(kernel);
    private final Reader reader = new Reader();
    private final Sink sink = new Sink(loop, kernel.descriptor(reader), new Lane(loop));
    private final List<Integer> errors = new ArrayList<>();

    @Test
    void aLineThatHasBegunIsFinishedBeforeAnotherSourceWrites() {
        write(1, null, "one, ");
        write(2, null, "two\n");
        kernel.run(loop, 1000);
        write(1, null, "and its end\n");
        kernel.run(loop, 100);

        assertThat(reader.text()).isEqualTo("one, and its end\ntwo\n");
    }

    @Test
    void aPromptHoldsTheOthersForTwoSecondsAndThenNoMore() {
        write(1, null, "name? ");
        write(2, null, "two\n");
        kernel.run(loop, 1900);
        assertThat(reader.text()).isEqualTo("name? ");

        kernel.run(loop, 200);
        write(1, null, ".");
        write(2, null, "more\n");
        kernel.run(loop, 100);

        assertThat(reader.text()).isEqualTo("name? two\n.more\n");
    }

    @ParameterizedTest
    @ValueSource(ints = {1990, 7990, 9000})
    void aStuckReaderDoesNotCostASourceItsLine(int millis) {
        reader.stalling(0, millis);
        write(1, null, "one, ");
        write(2, null, "two\n");
        kernel.run(loop, millis + 500L);
        write(1, null, "and its end\n");
        kernel.run(loop, 100);

        assertThat(reader.text()).isEqualTo("one, and its end\ntwo\n");
    }

    @Test
    void aQueueOfUnfinishedLinesCanBeLetGoUnlessTheReaderIsStuck() {
        reader.stalling(0, 500);
        write(1, null, "one? ");
        write(2, null, "two? ");
        write(3, null, "three\n");
        kernel.run(loop, 100);
        assertThat(sink.stopWaitingForLines()).isFalse();

        kernel.run(loop, 500);
        assertThat(sink.stopWaitingForLines()).isTrue();
        kernel.run(loop, 100);
        assertThat(reader.text()).isEqualTo("one? two? three\n");
        assertThat(sink.stopWaitingForLines()).isFalse();
    }

    @Test
    void aLabelStartsEachLineOnceAndALineThatWasLeftOpenIsClosed() {
        write(1, "[1] ", "a\nb");
        write(1, "[1] ", "c\nopen");
        write(1, "[1] ", "");
        write(2, "[2] ", "d\n");
        kernel.run(loop, 100);

        assertThat(reader.text()).isEqualTo("[1] a\n[1] bc\n[1] open\n[2] d\n");
    }

    @Test
    void aSourceThatIsGoneLetsTheOthersGoAtOnce() {
        write(1, null, "cut off");
        write(2, null, "two\n");
        sink.release(1, 2);
        kernel.run(loop, 100);

        assertThat(reader.text()).isEqualTo("cut offtwo\n");
    }

    @Test
    void afterAnErrorEveryChunkLearnsOfIt() {
        reader.failing(1, Errno.EPIPE);
        List.of("a\n", "b\n", "c\n").forEach(line -> write(1, null, line));
        kernel.run(loop, 100);

        assertThat(reader.text()).isEqualTo("a\n");
        assertThat(errors).containsExactly(0, Errno.EPIPE, Errno.EPIPE);
    }

    private void write(long source, String label, String text) {
        byte[] start = label == null ? null : ByteText.encode(label);
        sink.write(new Sink.Chunk(source, start, null, ByteText.encode(text), errors::add));
    }
}
