package jlaunch.core.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import org.junit.jupiter.api.Test;

/** The parts of a run that wait: for a turn to start, for the log's disk, and for more lines. */
class PacingTest {
    private final SteppedLoop time = new SteppedLoop();
    private final List<String> events = new ArrayList<>();

    @Test
    void afterAShortageNoMoreRunThanDidThenUntilAllHasBeenCalm() {
        Throttle throttle = new Throttle(time.loop);
        ask(throttle, 3);
        assertThat(throttle.refused()).isFalse();
        ask(throttle, 10);
        assertThat(throttle.running()).isEqualTo(2);

        throttle.ended();
        assertThat(throttle.running()).isEqualTo(2);
        time.pass(5001);
        throttle.ended();
        assertThat(throttle.running()).isEqualTo(4);
    }

    @Test
    void aShortageWithNothingRunningIsWaitedOutAndACancelledTaskTakesNoTurn() {
        Throttle throttle = new Throttle(time.loop);
        ask(throttle, 1);
        assertThat(throttle.refused()).isTrue();
        throttle.await(() -> false);
        ask(throttle, 2);
        assertThat(events).hasSize(1);

        time.pass(501);
        assertThat(events).hasSize(2);
        assertThat(throttle.running()).isEqualTo(1);
    }

    @Test
    void linesAreGatheredUnlessSomebodyWaitsAndAFailedWriteHoldsNobodyUp() {
        Journal journal = new Journal(
                time.loop,
                Optional.of(bytes -> {
                    if (bytes[0] == 'x') {
                        throw LaunchException.system("full");
                    }
                    events.add(ByteText.decode(bytes));
                }),
                error -> events.add(error.reason()));
        List.of("a", "b", "c").forEach(line -> journal.add(ByteText.encode(line)));
        time.work();
        assertThat(time.work()).isZero();
        time.pass(10);
        time.work();
        journal.add(ByteText.encode("x"));
        journal.flush(() -> events.add("first"));
        journal.add(ByteText.encode("d"));
        journal.flush(() -> events.add("second"));
        time.work();
        time.work();

        assertThat(events).containsExactly("a", "bc", "full", "first", "d", "second");
    }

    @Test
    void anEndlessStreamIsReadOnlyAsFastAsItsTasksAreTaken() {
        Intake.Item item = new Intake.Skipped(new TaskReader.Line(1, "f", 1, "true"), History.Past.SUCCEEDED);
        Backlog backlog = new Backlog(time.loop, () -> List.of(item, item), () -> {});
        backlog.fetch();
        int batches = 0;
        while (batches < 1000 && time.work() > 0) {
            batches++;
        }

        assertThat(batches).isEqualTo(16);
        assertThat(backlog.next()).isSameAs(item);
        assertThat(time.work()).isEqualTo(1);
    }

    private void ask(Throttle throttle, int turns) {
        for (int i = 0; i < turns; i++) {
            throttle.await(() -> events.add("started"));
        }
    }
}
