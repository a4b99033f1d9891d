package jlaunch.core.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import jlaunch.core.cli.Typed;
import jlaunch.core.simulation.Reader;
import jlaunch.core.simulation.SimulatedKernel;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Errno;
import org.junit.jupiter.api.Test;

class OutputFilesTest {
    private final SimulatedKernel kernel = new SimulatedKernel(new Random(1));
    private final EventLoop loop = new EventLoop(kernel);
    private final OutputFiles files = new OutputFiles(loop, Typed.request("app").output());
    private final Map<String, Reader> disk = new LinkedHashMap<>();
    private final List<String> seen = new ArrayList<>();

    OutputFilesTest() {
        kernel.files(path -> disk.computeIfAbsent(path, _ -> new Reader()));
    }

    @Test
    void aNameThatManyRanksShareIsOpenedOnce() {
        open("all", "all", "/elsewhere");
        open("all");

        assertThat(seen).containsExactly("ready", "ready");
        assertThat(disk.keySet()).containsExactly("/work/all", "/elsewhere");
        assertThat(files.sinks()).hasSize(2);
    }

    @Test
    void theFilesAfterOneThatFailsAreLeftAlone() {
        disk.put("/work/bad", new Reader().opening(0, Errno.ENOENT));

        open("first", "bad", "last");

        assertThat(seen).singleElement().asString().startsWith("cannot write bad: ");
        assertThat(disk).doesNotContainKey("/work/last");
    }

    @Test
    void aFifoWithoutAReaderDoesNotHoldUpTheEndAndIsClosedIfOneComesLate() {
        disk.put("/work/fifo", new Reader().opening(5000, 0));
        open("first", "fifo", "last");
        assertThat(files.awaited()).contains("fifo");

        files.close((name, _) -> seen.add(name), () -> seen.add("closed"));
        kernel.run(loop, 100);
        assertThat(seen).containsExactly("closed");

        kernel.run(loop, 5000);
        assertThat(seen).containsExactly("closed");
        assertThat(disk).doesNotContainKey("/work/last");
        assertThat(disk.values()).noneMatch(kernel::isOpen);
    }

    private void open(String... names) {
        files.open(List.of(names), "/work", () -> seen.add("ready"), error -> seen.add(error.reason()));
        kernel.run(loop, 100);
    }
}
