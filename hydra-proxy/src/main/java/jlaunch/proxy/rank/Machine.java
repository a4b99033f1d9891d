package jlaunch.proxy.rank;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.control.binding.GpuLocations;
import jlaunch.control.binding.GpuShares;
import jlaunch.control.binding.Gpus;
import jlaunch.control.binding.Inventory;
import jlaunch.control.binding.NodeShare;
import jlaunch.control.binding.Topology;
import jlaunch.control.protocol.FabricReport;
import jlaunch.control.protocol.NodeReport;
import jlaunch.control.protocol.Traffic;
import jlaunch.platform.linux.Affinity;
import jlaunch.platform.linux.Proc;
import jlaunch.platform.linux.Self;
import jlaunch.platform.linux.Spawn;
import jlaunch.proxy.fabric.FabricProbe;
import jlaunch.proxy.fabric.TrafficProbe;
import org.jspecify.annotations.Nullable;

/** The hardware of a node, or of the tree under a sysroot that describes one. Each part is read once, when first needed. */
public final class Machine {
    private final String sysroot;
    private final boolean hasGpu;
    private @Nullable Topology topology;
    private @Nullable Topology jobsTopology;
    private @Nullable Gpus found;
    private @Nullable GpuLocations locations;

    /** In the sysroot, {@code %h} stands for the host's name, so that pretend hosts can differ. */
    public Machine(String sysroot, String host) {
        this.sysroot = sysroot.replace("%h", host);
        hasGpu = Gpus.anyInstalled(this.sysroot);
    }

    public NodeReport report() {
        return report(FabricProbe.probe(sysroot));
    }

    /** A report that also lists adapters without a driver. */
    public NodeReport examine() {
        return report(FabricProbe.examine(sysroot));
    }

    private NodeReport report(FabricReport fabric) {
        String hostName = Self.hostName();
        String identity =
                Proc.text("/proc/sys/kernel/random/boot_id").strip() + " " + hostName + " " + Self.networkNamespace();
        return new NodeReport(hostName, identity, allowedCpus(List.of()).cardinality(), hasGpu, fabric);
    }

    synchronized Topology topology() {
        if (topology == null) {
            topology = Topology.read(isDescribed() ? sysroot : "");
        }
        return topology;
    }

    /** The topology of some of the CPUs, which are mostly those of the last call. */
    synchronized Topology topology(BitSet allowed) {
        if (jobsTopology == null || !jobsTopology.cpus().equals(allowed)) {
            jobsTopology = topology().restrictedTo(allowed);
        }
        return jobsTopology;
    }

    /** The CPUs that the proxy may use; of those the granted ones, if a scheduler has named any. */
    BitSet allowedCpus(List<Integer> granted) {
        BitSet allowed = isDescribed() ? (BitSet) topology().cpus().clone() : Affinity.own();
        BitSet named = new BitSet();
        granted.forEach(named::set);
        if (named.intersects(allowed)) {
            allowed.and(named);
        }
        return allowed;
    }

    /** The GPUs that the variables name, or else a scheduler, or else the device files. */
    synchronized Gpus gpus(Environment environment, List<String> granted) {
        Optional<Gpus> named = Gpus.named(environment, hasGpu && Gpus.hasAmdDriver(sysroot));
        if (named.isPresent()) {
            return named.get();
        }
        if (found == null) {
            found = Gpus.found(sysroot);
        }
        return granted.isEmpty() ? found : found.renamed(granted);
    }

    synchronized GpuShares locate(List<String> devices) {
        if (locations == null) {
            locations = GpuLocations.read(sysroot);
        }
        return locations.of(devices);
    }

    /** What the job has here. */
    public Inventory count(Environment environment, NodeShare share) {
        return Inventory.of(
                topology(allowedCpus(share.cpus())),
                gpus(environment, share.gpus()).devices().size());
    }

    /** Described CPUs are all allowed, and bindings to them are only reported. */
    boolean isDescribed() {
        return !sysroot.isEmpty() && Spawn.exists(sysroot + "/sys/devices/system/cpu/online");
    }

    public List<Traffic> traffic() {
        return TrafficProbe.read(sysroot);
    }

    /** Whether it is the node itself, and no copy of its files. */
    public boolean isReal() {
        return sysroot.isEmpty();
    }
}
