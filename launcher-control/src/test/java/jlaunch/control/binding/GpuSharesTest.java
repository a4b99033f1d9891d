package jlaunch.control.binding;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import jlaunch.api.TaskGpus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Four GPUs, of which the first two are attached to the second socket, CPUs 4-7. */
class GpuSharesTest {
    private static final GpuShares CROSSED =
            new GpuShares(List.of("0", "1", "2", "3"), cpus("4-7", "4-7", "0-3", "0-3"));

    @Test
    void aRankGetsTheGpusBesideItsCpus() {
        assertThat(CROSSED.deal(TaskGpus.each(1), cpus("0-1", "2-3", "4-5", "6-7")))
                .hasToString("[[2], [3], [0], [1]]");
        assertThat(CROSSED.deal(TaskGpus.each(2), cpus("0-3", "4-7"))).hasToString("[[2, 3], [0, 1]]");
        assertThat(CROSSED.deal(TaskGpus.NEAREST, cpus("0", "7"))).hasToString("[[2, 3], [0, 1]]");
    }

    @Test
    void aRankOnBothSocketsLeavesTheOthersTheirNeighbours() {
        assertThat(CROSSED.deal(TaskGpus.each(1), cpus("0-1", "2-4", "5", "6-7")))
                .hasToString("[[2], [3], [0], [1]]");
    }

    @Test
    void ranksThatFindNoneNearTakeWhatIsLeft() {
        assertThat(CROSSED.deal(TaskGpus.each(1), cpus("0", "1", "2"))).hasToString("[[2], [3], [0]]");
        assertThat(CROSSED.deal(TaskGpus.each(2), cpus("", ""))).hasToString("[[0, 1], [2, 3]]");
    }

    @Test
    void moreRanksThanTheJobPlannedForShareEvenly() {
        assertThat(CROSSED.deal(TaskGpus.each(2), cpus("0", "1", "2", "3", "4", "5", "6", "7")))
                .hasToString("[[2], [2], [3], [3], [0], [0], [1], [1]]");
    }

    @Test
    void aListGoesRoundAndLeavesNoRankWithout() {
        assertThat(CROSSED.deal(TaskGpus.listed(List.of(List.of(3, 1), List.of(9))), cpus("", "", "")))
                .hasToString("[[1, 3], [0], [1, 3]]");
    }

    @Test
    void nvidiasDevicesCountByAddressAmongThoseThatTheJobMayUse(@TempDir Path root) throws IOException {
        List<String> addresses = List.of("0000:17:00.0", "0000:65:00.0", "0000:ca:00.0");
        for (int i = 0; i < addresses.size(); i++) {
            DescribedMachine.write(
                    root.resolve("proc/driver/nvidia/gpus/" + addresses.get(i) + "/information"),
                    "Model: \t\t A\nGPU UUID: \t GPU-" + i + "f1c-2\nDevice Minor: \t " + (2 - i));
            DescribedMachine.write(root.resolve("sys/bus/pci/devices/" + addresses.get(i) + "/local_cpulist"), "" + i);
        }
        DescribedMachine.write(root.resolve("dev/nvidia0"), "");
        DescribedMachine.write(root.resolve("dev/nvidia1"), "");
        assertThat(GpuLocations.read(root.toString())
                        .of(List.of("0", "1", "2", "GPU-2f1c"))
                        .near())
                .isEqualTo(cpus("1", "2", "", "2"));
    }

    private static List<BitSet> cpus(String... lists) {
        return Stream.of(lists)
                .map(list -> list.isEmpty() ? new BitSet() : CpuList.parse("a CPU", list))
                .toList();
    }
}
