package jlaunch.proxy.fabric;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport;
import jlaunch.control.protocol.FabricReport.Adapter;
import jlaunch.control.protocol.FabricReport.DeviceFile;
import jlaunch.control.protocol.FabricReport.Port;
import jlaunch.control.protocol.FabricReport.PortState;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.InterfaceAddress;
import jlaunch.platform.linux.Limit;

/**
 * Looks at a node's fabric devices from inside the job: lists them in sysfs, reads each port's state, and opens the
 * device files. A node without devices costs one directory listing. Any sysfs file may be missing; nothing here fails.
 */
public final class FabricProbe {
    private static final String RDMA = "/sys/class/infiniband/";
    private static final String VERBS = "/sys/class/infiniband_verbs/";
    private static final String CXI = "/sys/class/cxi/";
    private static final String CPUS = "/sys/devices/system/cpu/";
    private static final String PCI = "/sys/bus/pci/devices/";
    private static final DeviceFile NO_VERBS = new DeviceFile("", Errno.ENOENT);

    // The kernel's numbers, from rdma/ib_verbs.h.
    private static final int NODE_RNIC = 4;
    private static final int NODE_USNIC = 5;
    private static final int NODE_USNIC_UDP = 6;
    private static final int PORT_INIT = 2;
    private static final int PORT_ARMED = 3;
    private static final int PORT_ACTIVE = 4;
    private static final int PORT_ACTIVE_DEFER = 5;
    private static final int PHYSICAL_DISABLED = 3;

    /** PCI classes: InfiniBand controller, fabric controller (Omni-Path), and InfiniBand as a serial bus. */
    private static final List<Integer> FABRIC_CLASSES = List.of(0x0207, 0x0208, 0x0c06);

    /** How the device classes of BXI, Cray's Gemini and Aries, Tofu, Quadrics and EXTOLL begin. */
    private static final List<String> OTHER_CLASSES = List.of("bxi", "gni", "kgni", "tof", "elan", "extoll");

    private final Sysroot machine;

    private FabricProbe(String sysroot) {
        machine = new Sysroot(sysroot);
    }

    /** Probes the machine whose {@code /sys} and {@code /dev} lie under {@code sysroot}; "" is this one. */
    public static FabricReport probe(String sysroot) {
        return new FabricProbe(sysroot).report(false);
    }

    /** Also searches the PCI bus for adapters without a driver, which takes too long for every launch. */
    public static FabricReport examine(String sysroot) {
        return new FabricProbe(sysroot).report(true);
    }

    private FabricReport report(boolean searchBus) {
        List<Adapter> adapters = new ArrayList<>();
        List<String> classes = machine.list("/sys/class");
        List<String> others = otherClasses(classes);
        List<String> names = classes.contains("infiniband") ? machine.list(RDMA) : List.of();
        Map<String, String> verbsFiles = new HashMap<>();
        for (String file : names.isEmpty() ? names : machine.list(VERBS)) {
            verbsFiles.put(machine.text(VERBS + file + "/ibdev"), "/dev/infiniband/" + file);
        }
        for (String name : names) {
            if (isOtherDevice(name)) {
                others.add(name);
            } else if (!name.startsWith("scif")) { // Xeon Phi's bus, which stays within the node.
                String file = verbsFiles.get(name);
                adapters.add(rdmaAdapter(name, file == null ? NO_VERBS : machine.open(file)));
            }
        }
        for (String name : classes.contains("cxi") ? machine.list(CXI) : List.<String>of()) {
            adapters.add(slingshotAdapter(name));
        }
        boolean any = !adapters.isEmpty();
        int cpus = any && adapters.stream().anyMatch(adapter -> adapter.contexts() > 0) ? cpus() : 0;
        return new FabricReport(
                adapters,
                others,
                machine.memlock(false),
                any && machine.mayLockAnyAmount() ? Limit.UNLIMITED : machine.memlock(true),
                searchBus ? driverless() : List.of(),
                any && machine.exists("/etc/mv2.conf"),
                machine.exists("/dev/knem") || machine.exists("/dev/xpmem"),
                cpus == 0 ? 0 : cpus / threadsPerCore(),
                cpus,
                InterfaceAddress.all());
    }

    private static List<String> otherClasses(List<String> classes) {
        List<String> others = new ArrayList<>();
        for (String name : classes) {
            for (String start : OTHER_CLASSES) {
                if (name.startsWith(start)) {
                    others.add(name);
                }
            }
        }
        return others;
    }

    /** Cisco's usNIC shares the class of the RDMA devices, but is none of the fabrics. */
    private boolean isOtherDevice(String name) {
        int type = machine.number(RDMA + name + "/node_type");
        return name.startsWith("usnic") || type == NODE_USNIC || type == NODE_USNIC_UDP;
    }

    private String model(String directory) {
        String type = machine.text(directory + "/hca_type");
        if (type.isEmpty() && !machine.text(directory + "/parent").isEmpty()) { // The interface that it runs on.
            return Adapter.SOFT_ROCE;
        }
        return type.isEmpty() ? machine.text(directory + "/board_id") : type;
    }

    private Adapter rdmaAdapter(String name, DeviceFile verbs) {
        String directory = RDMA + name;
        String driver = machine.linkName(directory + "/device/driver");
        Fabric family = family(driver.isEmpty() ? name : driver); // udev can rename a device, but not its driver.
        List<Port> ports = new ArrayList<>();
        for (String entry : machine.list(directory + "/ports")) {
            Integer number = Ints.tryParse(entry);
            if (number != null) {
                ports.add(port(directory, number, family));
            }
        }
        DeviceFile file = verbs;
        if (family == Fabric.PSM) {
            file = machine.open("/dev/ipath");
        } else if (family == Fabric.PSM2) {
            file = machine.open(name.startsWith("hfi1_") ? "/dev/" + name : "/dev/hfi1_0");
        }
        return new Adapter(
                name,
                model(directory),
                machine.text(directory + "/fw_ver"),
                ports,
                file,
                verbs,
                family.isPsm() ? machine.number(directory + "/nctxts") : -1,
                family.isPsm() ? machine.number(directory + "/nfreectxts") : -1);
    }

    private static Fabric family(String driver) {
        String name = driver.startsWith("ib_") ? driver.substring(3) : driver;
        if (name.startsWith("qib") || name.startsWith("ipath")) {
            return Fabric.PSM;
        }
        if (name.startsWith("hfi1")) {
            return Fabric.PSM2;
        }
        return name.startsWith("efa") ? Fabric.EFA : Fabric.INFINIBAND;
    }

    private Port port(String adapter, int number, Fabric family) {
        String directory = adapter + "/ports/" + number;
        Fabric fabric = family;
        if (family == Fabric.INFINIBAND && machine.number(adapter + "/node_type") == NODE_RNIC) {
            fabric = Fabric.IWARP;
        } else if (family == Fabric.INFINIBAND
                && machine.text(directory + "/link_layer").equals("Ethernet")) {
            fabric = Fabric.ROCE;
        }
        String netdev = fabric == Fabric.ROCE ? machine.text(directory + "/gid_attrs/ndevs/0") : "";
        if (netdev.isEmpty()) {
            netdev = netdev(adapter, number);
        }
        return new Port(
                number,
                fabric,
                state(directory),
                machine.text(directory + "/rate"),
                netdev,
                netdev.isEmpty() ? "" : machine.address(netdev));
    }

    private PortState state(String port) {
        return switch (machine.number(port + "/state")) {
            case PORT_ACTIVE, PORT_ACTIVE_DEFER -> PortState.ACTIVE;
            case PORT_INIT, PORT_ARMED -> PortState.UNCONFIGURED;
            default -> machine.number(port + "/phys_state") == PHYSICAL_DISABLED ? PortState.DISABLED : PortState.DOWN;
        };
    }

    /** Interfaces count ports from 0: in {@code dev_port}, and on older kernels in {@code dev_id}. */
    private String netdev(String adapter, int port) {
        String directory = adapter + "/device/net/";
        for (String name : machine.list(directory)) {
            int index = machine.number(directory + name + "/dev_port");
            if (index <= 0) {
                index = Math.max(0, machine.number(directory + name + "/dev_id"));
            }
            if (index == port - 1) {
                return name;
            }
        }
        return "";
    }

    private Adapter slingshotAdapter(String name) {
        String netdev = netdev(CXI + name, 1);
        String link = CXI + name + "/device/net/" + netdev;
        int megabits = machine.number(link + "/speed");
        Port port = new Port(
                1,
                Fabric.SLINGSHOT,
                machine.text(link + "/operstate").equals("down") ? PortState.DOWN : PortState.ACTIVE,
                megabits > 0 ? megabits / 1000 + " Gb/sec" : "",
                netdev,
                netdev.isEmpty() ? "" : machine.address(netdev));
        return new Adapter(name, "", "", List.of(port), machine.open("/dev/" + name), NO_VERBS, -1, -1);
    }

    private int cpus() {
        return (int) machine.list(CPUS).stream()
                .filter(name -> name.startsWith("cpu") && Ints.tryParse(name.substring(3)) != null)
                .count();
    }

    private int threadsPerCore() {
        int threads = machine.text(CPUS + "cpu0/topology/thread_siblings")
                .chars()
                .map(digit -> Integer.bitCount(Math.max(0, Character.digit(digit, 16))))
                .sum();
        return Math.max(1, threads);
    }

    private List<String> driverless() {
        List<String> found = new ArrayList<>();
        for (String slot : machine.list(PCI)) {
            if (FABRIC_CLASSES.contains(machine.number(PCI + slot + "/class") >> 8)
                    && !machine.exists(PCI + slot + "/infiniband")) {
                found.add(slot + " [" + id(slot, "vendor") + ":" + id(slot, "device") + "]");
            }
        }
        return found;
    }

    private String id(String slot, String file) {
        return machine.text(PCI + slot + "/" + file).replace("0x", "");
    }
}
