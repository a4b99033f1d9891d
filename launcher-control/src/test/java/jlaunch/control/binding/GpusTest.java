package jlaunch.control.binding;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jlaunch.api.Environment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plain files stand in for device files, and a directory for one that does not open. */
class GpusTest {
    @TempDir
    Path root;

    @Test
    void theUsersChoiceWinsOverTheDeviceFiles() throws IOException {
        create("dev/nvidia0");
        assertThat(visible("CUDA_VISIBLE_DEVICES=4,5"))
                .isEqualTo(new Gpus(List.of("CUDA_VISIBLE_DEVICES"), List.of("4", "5")));
    }

    @Test
    void aVariableThatHidesEveryDeviceLeavesNone() throws IOException {
        create("dev/nvidia0");
        for (String none : List.of("", "-1", "NoDevFiles")) {
            assertThat(visible("CUDA_VISIBLE_DEVICES=" + none).devices()).isEmpty();
        }
    }

    @Test
    void rocrsListIsKeptWhenAnotherVariableCountsWithinIt() throws IOException {
        create("dev/kfd");
        assertThat(visible("ROCR_VISIBLE_DEVICES=0,1", "CUDA_VISIBLE_DEVICES=0,1", "ZE_AFFINITY_MASK=0,1")
                        .variables())
                .containsExactly("CUDA_VISIBLE_DEVICES", "ZE_AFFINITY_MASK");
        assertThat(visible("ROCR_VISIBLE_DEVICES=2,3").variables()).containsExactly("ROCR_VISIBLE_DEVICES");
    }

    @Test
    void onlyDevicesThatOpenCountAndAreNumberedFromZero() throws IOException {
        create("dev/nvidiactl", "dev/nvidia-uvm", "dev/nvidia2", "dev/nvidia3");
        Files.createDirectory(root.resolve("dev/nvidia0"));
        assertThat(visible()).isEqualTo(new Gpus(List.of("CUDA_VISIBLE_DEVICES"), List.of("0", "1")));
        assertThat(Gpus.anyInstalled(root.toString())).isTrue();
    }

    @Test
    void renderNodesAreToldApartByVendor() throws IOException {
        create("dev/kfd", "dev/dri/renderD128", "dev/dri/renderD129");
        DescribedMachine.write(root.resolve("sys/class/drm/renderD128/device/vendor"), "0x8086");
        DescribedMachine.write(root.resolve("sys/class/drm/renderD129/device/vendor"), "0x1002");
        assertThat(visible()).isEqualTo(new Gpus(List.of("ROCR_VISIBLE_DEVICES"), List.of("0")));
        Files.delete(root.resolve("dev/kfd"));
        assertThat(visible()).isEqualTo(new Gpus(List.of("ZE_AFFINITY_MASK"), List.of("0")));
    }

    @Test
    void aMachineWithoutDriversHasNone() {
        assertThat(visible()).isEqualTo(new Gpus(List.of(), List.of()));
        assertThat(Gpus.anyInstalled(root.toString())).isFalse();
    }

    private Gpus visible(String... variables) {
        return Gpus.named(Environment.fromEntries(List.of(variables)), Gpus.hasAmdDriver(root.toString()))
                .orElseGet(() -> Gpus.found(root.toString()));
    }

    private void create(String... paths) throws IOException {
        for (String path : paths) {
            DescribedMachine.write(root.resolve(path), "");
        }
    }
}
