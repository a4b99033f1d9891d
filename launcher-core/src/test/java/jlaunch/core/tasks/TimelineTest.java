package jlaunch.core.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimelineTest {
    private static final String RED = "#d7301f";

    @Test
    void hostsAreInOrderAndRunsAreEndToEnd() {
        String log = Texts.header(false)
                + task(9, 0, 0, 10, "old:0")
                + Texts.header(false)
                + task(1, 0, 1000, 50, "n10:0-1 n9:2")
                + task(2, 0, 1020, 80, "n9:0")
                + Texts.header(true)
                + task(3, 1, 99_000, 30, "n9:1")
                + Texts.header(false);

        assertThat(bars(log))
                .containsExactly("1 rows 3+2 0-50", "1 rows 2+1 0-50", "2 rows 0+1 20-100", "3 rows 1+1 100-130");
        assertThat(layout(log).resumptions()).containsExactly(100L);
        assertThat(Timeline.of("log", layout(log))).contains("3 tasks, 1 failed, in 130 ms; 5 slots, 40% busy");
    }

    @Test
    void tasksWhoseSlotsAreNotKnownGetRowsOnWhichTheyDoNotOverlap() {
        String log = Texts.header(false) + task(1, 0, 0, 10, "") + task(2, 0, 5, 10, "") + task(3, 0, 10, 10, "");

        assertThat(bars(log)).containsExactly("1 rows 0+1 0-10", "2 rows 1+1 5-15", "3 rows 0+1 10-20");
    }

    @Test
    void aCommandCannotBreakThePicture() {
        TaskRecord odd = new TaskRecord(1, 0, 1, 0, 0, 0, "</title>&\u0001\uDCFF", "<n>:0", 0, 0);

        assertThat(Timeline.of("log", layout(Texts.header(false) + Texts.line(odd))))
                .contains("task 1: &lt;/title&gt;&amp;\uFFFD\uFFFD\n", ">&lt;n&gt;<");
        assertThatThrownBy(() -> Timeline.of("log", layout(Texts.header(false))))
                .hasMessage("log has no finished task");
    }

    @Test
    void manyTasksMakeASmallPictureInWhichOneFailureStillShows() {
        StringBuilder log = new StringBuilder(Texts.header(false));
        for (int i = 0; i < 20_000; i++) {
            log.append(task(
                    i + 1,
                    i == 12_345 ? 9 : 0,
                    i / 1000 * 1000L,
                    1 + i * 7919 % 999,
                    "n" + i % 50 + ":" + i % 1000 / 50));
        }

        String svg = Timeline.of("log", layout(log.toString()));

        assertThat(svg.length()).isLessThan(1 << 20);
        assertThat(svg).contains("height=\"3\" fill=\"" + RED + "\"><title>task 12346: true\nstatus 9");
    }

    @Test
    void aTenthOfManyTasksFailingTurnsATenthOfEachRowRed() {
        StringBuilder log = new StringBuilder(Texts.header(false));
        for (int i = 0; i < 5200; i++) {
            log.append(task(i + 1, i % 10 == 0 ? 1 : 0, 10L * i, 10, "n:0"));
        }

        assertThat(Timeline.of("log", layout(log.toString()))).contains(RED + "\" d=\"M130 154h1040v-2h-1040z\"");
    }

    private static String task(int number, int status, long start, long millis, String slots) {
        return Texts.line(new TaskRecord(number, status, 1, start, millis, 0, "true", slots, 0, 0));
    }

    private static TimelineLayout layout(String log) {
        return new TimelineLayout(reader -> LogFormat.read("log", Texts.source(log), reader));
    }

    private static List<String> bars(String log) {
        List<String> bars = new ArrayList<>();
        layout(log)
                .forEachBar(bar -> bars.add(bar.task().number() + " rows " + bar.row() + "+" + bar.rows() + " "
                        + bar.start() + "-" + bar.end()));
        return bars;
    }
}
