package jlaunch.core.fabric;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport.Adapter;
import jlaunch.control.protocol.FabricReport.DeviceFile;
import jlaunch.control.protocol.FabricReport.Port;
import jlaunch.control.protocol.FabricReport.PortState;
import jlaunch.core.fabric.Fault.Kind;
import jlaunch.core.mpi.Variables;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Limit;
import jlaunch.platform.linux.Sizes;

/** One node's ports, judged: which of them carry a fabric, and if none does, why. */
public final class NodeFabrics {
    /** Below this no library can map its queues. Schedulers' daemons often pass on the old default of 64 KiB. */
    private static final long UNUSABLE_MEMLOCK = 1 << 20;

    /** Below this a job starts, but can fail once it registers its buffers. Newer kernels default to 8 MiB. */
    private static final long AMPLE_MEMLOCK = 1 << 30;

    /** What a device cgroup answers, where a file's mode gives EACCES. */
    private static final int EPERM = 1;

    private final FabricRequest.Node node;
    private final List<Link> links = new ArrayList<>();
    private final List<String> use;
    private final List<String> avoid;
    private final String memlockFix;
    private final Variables given;

    NodeFabrics(FabricRequest.Node node, List<String> use, List<String> avoid, String memlockFix, Variables given) {
        this.given = given;
        this.node = node;
        this.use = use;
        this.avoid = avoid;
        this.memlockFix = memlockFix;
        for (Adapter adapter : node.report().adapters()) {
            for (Port port : adapter.ports()) {
                links.add(new Link(adapter, port));
            }
        }
    }

    public FabricRequest.Node node() {
        return node;
    }

    public String host() {
        return node.host();
    }

    /** Every port, in any state. */
    public List<Link> links() {
        return links;
    }

    public boolean has(Fabric fabric) {
        return links.stream().anyMatch(link -> link.port().fabric() == fabric);
    }

    boolean hasActive(Fabric fabric) {
        return links.stream()
                .anyMatch(link -> link.port().fabric() == fabric && link.port().state() == PortState.ACTIVE);
    }

    /** Whether the site file says which ports to take. */
    public boolean isRestricted() {
        return !use.isEmpty() || !avoid.isEmpty();
    }

    /** Whether the site file keeps MPI off a port. */
    public boolean excludes(Link link) {
        return link.isAmong(avoid) || (!use.isEmpty() && !link.isAmong(use));
    }

    /** The ports that work and are allowed. */
    public List<Link> usable(Fabric fabric) {
        return links.stream()
                .filter(link -> link.carries(fabric) && fault(link, fabric).isEmpty())
                .toList();
    }

    /** Why the node cannot use the fabric. Of several ports' faults, that of the port that came closest to working. */
    public Optional<Fault> fault(Fabric fabric) {
        if (fabric == Fabric.TCP) {
            return Optional.empty();
        }
        Fault closest = absence(fabric);
        for (Link link : links) {
            if (link.carries(fabric)) {
                Optional<Fault> fault = fault(link, fabric);
                if (fault.isEmpty()) {
                    return memlockBelow(UNUSABLE_MEMLOCK).or(() -> contextFault(fabric));
                }
                if (fault.get().kind().compareTo(closest.kind()) > 0) {
                    closest = fault.get();
                }
            }
        }
        return Optional.of(closest);
    }

    private Fault absence(Fabric fabric) {
        if (!node.report().driverless().isEmpty()) {
            return noDriver();
        }
        return node.report().hasDevices()
                ? new Fault(Kind.NO_ADAPTER, "no " + fabric.label() + " port", "")
                : new Fault(
                        Kind.NO_ADAPTER,
                        "no fabric device: it has no adapter, or the driver is not loaded",
                        "jlaunch --doctor tells which");
    }

    /** For a node with adapters that no driver serves. */
    public Fault noDriver() {
        return new Fault(
                Kind.NO_DRIVER,
                "no driver serves the adapter at PCI "
                        + String.join(", ", node.report().driverless()),
                "load it (modprobe mlx5_ib, mlx4_ib, hfi1 or ib_qib), and see dmesg if that fails");
    }

    /** Why a port cannot carry a fabric. */
    private Optional<Fault> fault(Link link, Fabric fabric) {
        if (excludes(link)) {
            boolean meant = link.isAmong(avoid) || links.stream().anyMatch(other -> other.isAmong(use));
            return Optional.of(
                    meant
                            ? new Fault(Kind.EXCLUDED, "the site file keeps MPI off " + link.name(), "")
                            : new Fault(
                                    Kind.NO_SUCH_PORT,
                                    "the site file allows only " + String.join(", ", use) + ", but the ports are "
                                            + String.join(
                                                    ", ",
                                                    links.stream()
                                                            .map(Link::name)
                                                            .toList()),
                                    "correct 'ports' in the site file, or add a rule for these hosts"));
        }
        return hardwareFault(link, fabric);
    }

    /** The same, whatever the site file says. */
    Optional<Fault> hardwareFault(Link link, Fabric fabric) {
        String port = "port " + link.name();
        return switch (link.port().state()) {
            case DOWN ->
                Optional.of(new Fault(Kind.PORT_DOWN, port + " is down", "check the cable and the switch port"));
            case DISABLED ->
                Optional.of(new Fault(
                        Kind.PORT_DOWN, port + " is disabled", "enable it (ibportstate, or ip link set ... up)"));
            case UNCONFIGURED ->
                Optional.of(new Fault(
                        Kind.NO_SUBNET_MANAGER,
                        port + " has a link, but no subnet manager has configured it",
                        "start " + (link.port().fabric() == Fabric.PSM2 ? "opafm" : "opensm")
                                + " on one node, or the switch's own manager"));
            case ACTIVE ->
                fileFault(
                        link.adapter(),
                        fabric.isVerbs()
                                ? link.adapter().verbs()
                                : link.adapter().file());
        };
    }

    private static Optional<Fault> fileFault(Adapter adapter, DeviceFile file) {
        if (file.errno() == 0) {
            return Optional.empty();
        }
        if (file.path().isEmpty()) {
            return Optional.of(new Fault(
                    Kind.NO_DEVICE_FILE,
                    "the kernel offers no verbs device for " + adapter.name(),
                    "load the driver for user space: modprobe ib_uverbs"));
        }
        if (file.errno() == Errno.ENOENT) {
            return Optional.of(new Fault(
                    Kind.NO_DEVICE_FILE,
                    "the device file " + file.path() + " is missing",
                    "have udev create it (udevadm trigger), or pass it into the container"));
        }
        String fix = switch (file.errno()) {
            case Errno.EACCES -> "give it mode 0666 in a udev rule";
            case EPERM -> "allow the device in the job's or container's cgroup";
            default -> "reload the adapter's driver, and see dmesg";
        };
        return Optional.of(
                new Fault(Kind.NO_PERMISSION, "cannot open " + file.path() + ": " + Errno.text(file.errno()), fix));
    }

    /** A limit that lets a job start, but may stop it later. */
    Optional<Fault> tightMemlock() {
        return memlockBelow(AMPLE_MEMLOCK);
    }

    private Optional<Fault> memlockBelow(long bytes) {
        long hard = node.report().memlockHard();
        return Long.compareUnsigned(hard, bytes) >= 0
                ? Optional.empty()
                : Optional.of(
                        new Fault(Kind.LOCKED_MEMORY, "the hard limit on locked memory is " + size(hard), memlockFix));
    }

    /** A limit, for people. */
    public static String size(long bytes) {
        return bytes == Limit.UNLIMITED ? "unlimited" : Sizes.text(bytes);
    }

    private Optional<Fault> contextFault(Fabric fabric) {
        if (!fabric.isPsm()) {
            return Optional.empty();
        }
        PsmContexts contexts = PsmContexts.of(this, fabric);
        return contexts.suffice(given)
                ? Optional.empty()
                : Optional.of(new Fault(
                        Kind.NO_CONTEXTS,
                        node.ranks() + " ranks need " + contexts.needed(given) + " hardware contexts, and "
                                + contexts.free() + " of " + contexts.total() + " are free",
                        "run fewer ranks here, or wait for the jobs that hold the contexts"));
    }
}
