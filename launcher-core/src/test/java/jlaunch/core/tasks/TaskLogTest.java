package jlaunch.core.tasks;

import static jlaunch.core.tasks.History.Past.CHANGED;
import static jlaunch.core.tasks.History.Past.FAILED;
import static jlaunch.core.tasks.History.Past.NOT_RUN;
import static jlaunch.core.tasks.History.Past.SUCCEEDED;
import static jlaunch.core.tasks.History.Past.SUCCEEDED_BEFORE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jlaunch.api.ByteText;
import jlaunch.core.cli.ShellWords;
import jlaunch.core.tasks.History.Past;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskLogTest {
    /** Every later version must read it. The checksums are zlib's. */
    private static final String FORMAT_2 = """
            jlaunch-task-log 2
            1\t0\t1\t1000\t250\taf373745e237b125\t-n 2 ./app 'a b'\tn1:0 n2:3\t480\t2048\tac3b05de
            2\t1\t3\t1100\t100\t2ecdf97e42e583a5\tfalse\tn1:1\t1\t900\t64913605
            """;

    private static final String TASKS = "-n 2 ./app 'a b'\nfalse";
    private static final TaskRecord FIRST =
            new TaskRecord(1, 0, 1, 1000, 250, 0xaf373745e237b125L, "-n 2 ./app 'a b'", "n1:0 n2:3", 480, 2048);
    private static final TaskRecord SECOND =
            new TaskRecord(2, 1, 3, 1100, 100, 0x2ecdf97e42e583a5L, "false", "n1:1", 1, 900);
    private static final String SECOND_MENDED =
            Texts.line(new TaskRecord(2, 0, 1, 0, 0, SECOND.fingerprint(), "false", "", 0, 0));

    @Test
    void formatTwoIsWrittenAndRead() {
        assertThat(Texts.header(false) + Texts.line(FIRST) + Texts.line(SECOND)).isEqualTo(FORMAT_2);
        assertThat(pasts(FORMAT_2, TASKS)).containsExactly(SUCCEEDED, FAILED);
        assertThat(pasts("\uFEFF" + FORMAT_2.replace("\n", "\r\n"), TASKS)).containsExactly(SUCCEEDED, FAILED);
    }

    @Test
    void aLogOfTheFirstReleaseIsResumedAsThatWouldAndTakesMore() throws IOException {
        String log = released("sweep.jlaunch-log");

        assertThat(pasts(log, released("sweep"))).containsExactly(SUCCEEDED, FAILED, SUCCEEDED, SUCCEEDED, NOT_RUN);
        assertThat(pasts(log + Texts.header(true) + again(2), released("sweep")))
                .containsExactly(SUCCEEDED, NOT_RUN, SUCCEEDED, SUCCEEDED, NOT_RUN);
    }

    @Test
    void aLogCutAtAnyByteKeepsItsWholeRecordsAndTakesMore(@TempDir Path folder) throws IOException {
        String whole = FORMAT_2 + Texts.header(true) + again(2);
        for (int length = 0; length < whole.length(); length++) {
            Path file = Files.writeString(folder.resolve("log" + length), whole.substring(0, length));
            boolean first = length >= FORMAT_2.indexOf("\n2\t");

            new LogFile(file.toString()).append(ByteText.encode(Texts.header(true) + SECOND_MENDED));

            List<Past> pasts = pasts(Files.readString(file), TASKS);
            assertThat(pasts.getFirst()).isIn(first ? List.of(SUCCEEDED, SUCCEEDED_BEFORE) : List.of(NOT_RUN));
            assertThat(pasts.getLast()).isEqualTo(SUCCEEDED);
        }
    }

    @Test
    void spacingAndCommentsAreNoChangeButArgumentsVariablesAndStdinAre() {
        assertThat(pasts(FORMAT_2, "-n  2 \"./app\" a\\ b # again\ntrue")).containsExactly(SUCCEEDED, NOT_RUN);
        for (String other : List.of("-n 2 ./app a b", "A=1 -n 2 ./app 'a b'", "-n 2 ./app 'a b' <in")) {
            assertThat(pasts(FORMAT_2, other)).containsExactly(CHANGED);
        }
        assertThat(TaskRecord.fingerprint(ShellWords.command("cat <a")))
                .isNotEqualTo(TaskRecord.fingerprint(ShellWords.command("cat '<' a")));
    }

    @Test
    void aSuccessOutlastsAFreshRunUntilItsTaskIsStartedAgain() {
        String rerun = FORMAT_2 + Texts.header(false);

        assertThat(pasts(rerun, TASKS)).containsExactly(SUCCEEDED_BEFORE, NOT_RUN);
        assertThat(pasts(rerun, "other")).containsExactly(NOT_RUN);
        assertThat(pasts(rerun + again(1), TASKS)).containsExactly(NOT_RUN, NOT_RUN);
        assertThat(pasts(rerun + again(1) + Texts.line(FIRST), TASKS)).containsExactly(SUCCEEDED, NOT_RUN);
    }

    @Test
    void anotherFileOrALaterFormatIsLeftAlone() {
        assertThatThrownBy(() -> Texts.history("\nresults\n")).hasMessageContaining("is not a task log");
        assertThatThrownBy(() -> Texts.history(FORMAT_2 + "jlaunch-task-log 3\n"))
                .hasMessageContaining("from a later jlaunch");
    }

    private static String again(int number) {
        return ByteText.decode(LogFormat.startedAgain(number));
    }

    private static String released(String name) throws IOException {
        return Resources.toString(TaskLogTest.class.getResource("/released/" + name), StandardCharsets.UTF_8);
    }

    private static List<Past> pasts(String log, String tasks) {
        History history = Texts.history(log);
        return Texts.tasks(Texts.source(tasks)).stream()
                .map(line -> history.pastOf(line.number(), TaskRecord.fingerprint(line.command())))
                .toList();
    }
}
