package jlaunch.control.binding;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import jlaunch.api.Environment;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Proc;

/**
 * The GPUs that a job may use on one node: those that the user or the scheduler named, or else those whose device
 * files open, which a device cgroup can forbid.
 *
 * @param variables the variables to set to a rank's share of the devices, joined with commas
 * @param devices their names, as those variables want them
 */
public record Gpus(List<String> variables, List<String> devices) {
    private static final String CUDA = "CUDA_VISIBLE_DEVICES";
    private static final String HIP = "HIP_VISIBLE_DEVICES";
    private static final String ROCR = "ROCR_VISIBLE_DEVICES";
    private static final String LEVEL_ZERO = "ZE_AFFINITY_MASK";
    private static final String OPENCL = "GPU_DEVICE_ORDINAL";
    static final String AMD_VENDOR = "0x1002";
    static final String INTEL_VENDOR = "0x8086";

    /** NVIDIA's driver makes its device files on first use. {@code dxg} is WSL's, and {@code nvmap} is Tegra's. */
    private static final List<String> DRIVER_FILES = List.of(
            "/dev/nvidiactl", "/proc/driver/nvidia", "/dev/kfd", "/dev/dri/renderD128", "/dev/dxg", "/dev/nvmap");

    /** Whether a variable is one that chooses GPUs. */
    public static boolean isChosenBy(String name) {
        return List.of(CUDA, HIP, ROCR, LEVEL_ZERO).contains(name);
    }

    /** Whether the node has any GPU driver at work. It opens nothing. */
    public static boolean anyInstalled(String sysroot) {
        for (String path : DRIVER_FILES) {
            if (new File(sysroot + path).exists()) {
                return true;
            }
        }
        return false;
    }

    /** Those that a variable names, if any does. */
    public static Optional<Gpus> named(Environment environment, boolean amd) {
        for (String name : amd ? List.of(HIP, CUDA, ROCR, LEVEL_ZERO) : List.of(CUDA, HIP, ROCR, LEVEL_ZERO)) {
            if (environment.has(name)) {
                return Optional.of(named(name, environment));
            }
        }
        return Optional.empty();
    }

    public static boolean hasAmdDriver(String sysroot) {
        return new File(sysroot + "/dev/kfd").exists();
    }

    /** Those whose device files open. */
    public static Gpus found(String sysroot) {
        int nvidia = countOpenable(
                sysroot + "/dev",
                namesIn(sysroot + "/dev").stream()
                        .filter(name -> name.startsWith("nvidia")
                                && number(name.substring("nvidia".length())).isPresent())
                        .toList());
        if (nvidia > 0) {
            return numbered(CUDA, nvidia);
        }
        String directory = sysroot + "/dev/dri";
        int radeon = hasAmdDriver(sysroot) ? countOpenable(directory, renderers(sysroot, AMD_VENDOR)) : 0;
        return radeon > 0
                ? numbered(ROCR, radeon)
                : numbered(LEVEL_ZERO, countOpenable(directory, renderers(sysroot, INTEL_VENDOR)));
    }

    /** The same under the names that a scheduler gave. */
    public Gpus renamed(List<String> names) {
        return new Gpus(variables.isEmpty() ? List.of(CUDA) : variables, names);
    }

    static Optional<Integer> number(String name) {
        return Optional.ofNullable(Ints.tryParse(name)).filter(number -> number >= 0);
    }

    /**
     * Slurm sets every vendor's variable to one list, and all of those get the share. ROCR's is the exception: HIP's
     * and CUDA's count within its list, so narrowing both would hide every device.
     */
    private static Gpus named(String name, Environment environment) {
        List<String> variables = new ArrayList<>(List.of(name));
        for (String other : List.of(CUDA, HIP, LEVEL_ZERO, OPENCL)) {
            if (!other.equals(name)
                    && environment.has(other)
                    && environment.get(other).equals(environment.get(name))) {
                variables.add(other);
            }
        }
        // CUDA stops reading at an invalid entry, and these two are the customary ways to say "none".
        List<String> devices = Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(environment.get(name).orElse(""))
                .takeWhile(device -> !device.startsWith("-") && !device.equals("NoDevFiles"))
                .toList();
        return new Gpus(variables, devices);
    }

    /** A runtime numbers the devices that it can open from 0, whatever their files are called. */
    private static Gpus numbered(String variable, int count) {
        return new Gpus(
                count == 0 ? List.of() : List.of(variable),
                IntStream.range(0, count).mapToObj(Integer::toString).toList());
    }

    static List<String> renderers(String sysroot, String vendor) {
        return namesIn(sysroot + "/dev/dri").stream()
                .filter(name -> name.startsWith("renderD")
                        && Proc.text(sysroot + "/sys/class/drm/" + name + "/device/vendor")
                                .startsWith(vendor))
                .toList();
    }

    static List<String> namesIn(String directory) {
        String[] all = new File(directory).list();
        return all == null ? List.of() : Arrays.asList(all);
    }

    private static int countOpenable(String directory, List<String> names) {
        int count = 0;
        for (String name : names) {
            int fd = Fd.open(directory + "/" + name, Fd.O_RDWR | Fd.O_NONBLOCK);
            if (fd >= 0) {
                Fd.close(fd);
                count++;
            }
        }
        return count;
    }
}
