package jlaunch.core.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jlaunch.core.tasks.TaskLog.Past;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskLogTest {
    /** Written by version 0.1.0. Every later version must read it. */
    private static final String FORMAT_1 = """
            jlaunch-task-log 1
            1\t0\t1\t1000\t250\taf373745e237b125\t-n 2 ./app 'a b'\tdd575bb8
            2\t1\t3\t1100\t100\t2ecdf97e42e583a5\tfalse\tcacc8a2a
            """;

    private static final Task FIRST = new Task(1, "f:1", "-n 2 ./app 'a b'");
    private static final Task SECOND = new Task(2, "f:2", "false");

    @TempDir
    Path folder;

    private int files;

    @Test
    void formatOneIsWrittenAndRead() throws IOException {
        Path file = folder.resolve("new");
        TaskLog log = new TaskLog(file.toString(), false);
        log.begin();
        log.record(FIRST, 0, 1, 1000, 1250);
        log.record(SECOND, 1, 3, 1100, 1200);

        assertThat(file).hasContent(FORMAT_1);
        assertThat(pasts(resume(FORMAT_1))).containsExactly(Past.SUCCEEDED, Past.FAILED);
    }

    @Test
    void aLogCutAtAnyByteKeepsItsWholeRecordsAndTakesMore() throws IOException {
        for (int length = 0; length < FORMAT_1.length(); length++) {
            TaskLog log = resume(FORMAT_1.substring(0, length));
            Past first = length >= FORMAT_1.indexOf("\n2\t") ? Past.SUCCEEDED : Past.NOT_RUN;
            assertThat(pasts(log)).containsExactly(first, length == FORMAT_1.length() - 1 ? Past.FAILED : Past.NOT_RUN);

            log.begin();
            log.record(SECOND, 0, 1, 0, 0);
            assertThat(pasts(resume(Files.readString(Path.of(log.path()))))).containsExactly(first, Past.SUCCEEDED);
        }
    }

    @Test
    void spacingAndCommentsAreNoChangeButArgumentsAre() throws IOException {
        TaskLog log = resume(FORMAT_1);

        assertThat(log.pastOf(new Task(1, "f:9", "-n  2 \"./app\" a\\ b # again")))
                .isEqualTo(Past.SUCCEEDED);
        assertThat(log.pastOf(new Task(1, "f:1", "-n 2 ./app a b"))).isEqualTo(Past.CHANGED);
        assertThat(log.pastOf(new Task(2, "f:2", "true"))).isEqualTo(Past.NOT_RUN);
    }

    @Test
    void aFreshRunVoidsWhatStandsAbove() throws IOException {
        assertThat(pasts(resume(FORMAT_1 + "jlaunch-task-log 1\n"))).containsOnly(Past.NOT_RUN);
    }

    @Test
    void anotherFileOrALaterFormatIsLeftAlone() {
        assertThatThrownBy(() -> resume("results\n")).hasMessageContaining("is not a task log");
        assertThatThrownBy(() -> resume("jlaunch-task-log 2\n")).hasMessageContaining("from a later jlaunch");
    }

    private TaskLog resume(String content) throws IOException {
        return new TaskLog(
                Files.writeString(folder.resolve("log" + files++), content).toString(), true);
    }

    private static List<Past> pasts(TaskLog log) {
        return List.of(log.pastOf(FIRST), log.pastOf(SECOND));
    }
}
