package jlaunch.control.binding;

import java.io.File;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import jlaunch.platform.linux.Proc;

/**
 * Which CPUs each of the job's GPUs is attached to, from the drivers' files alone. A run-time numbers the devices that
 * the job may use from 0: NVIDIA's by their PCI addresses, given that they are of one model, and the others by their
 * render nodes.
 */
public final class GpuLocations {
    private record Device(String uuid, BitSet cpus) {}

    private final List<Device> devices;

    private GpuLocations(List<Device> devices) {
        this.devices = devices;
    }

    public static GpuLocations read(String sysroot) {
        List<Device> devices = new ArrayList<>();
        String driver = sysroot + "/proc/driver/nvidia/gpus";
        for (String address : Gpus.namesIn(driver).stream().sorted().toList()) {
            String information = Proc.text(driver + "/" + address + "/information");
            if (mayUse(sysroot + "/dev/nvidia" + field(information, "Device Minor:"))) {
                String pci = sysroot + "/sys/bus/pci/devices/" + address.toLowerCase(Locale.ROOT);
                devices.add(new Device(field(information, "GPU UUID:"), Topology.list(pci + "/local_cpulist")));
            }
        }
        for (String vendor : List.of(Gpus.AMD_VENDOR, Gpus.INTEL_VENDOR)) {
            if (devices.isEmpty()) {
                Gpus.renderers(sysroot, vendor).stream()
                        .filter(name -> mayUse(sysroot + "/dev/dri/" + name))
                        .sorted(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
                        .map(name -> Topology.list(sysroot + "/sys/class/drm/" + name + "/device/local_cpulist"))
                        .forEach(cpus -> devices.add(new Device("", cpus)));
            }
        }
        return new GpuLocations(devices);
    }

    /** A device cgroup answers this too, and unlike opening the file it does not wake the GPU. */
    private static boolean mayUse(String path) {
        return new File(path).canWrite();
    }

    private static String field(String information, String label) {
        return information
                .lines()
                .filter(line -> line.startsWith(label))
                .map(line -> line.substring(label.length()).strip())
                .findFirst()
                .orElse("?");
    }

    /** The devices that a visibility variable names, by number or by the start of a UUID, with their CPUs. */
    public GpuShares of(List<String> names) {
        return new GpuShares(
                names,
                names.stream()
                        .map(name -> find(name).map(Device::cpus).orElseGet(BitSet::new))
                        .toList());
    }

    private Optional<Device> find(String name) {
        return Gpus.number(name)
                .filter(number -> number < devices.size())
                .map(devices::get)
                .or(() -> devices.stream()
                        .filter(device -> device.uuid.startsWith(name))
                        .findFirst());
    }
}
