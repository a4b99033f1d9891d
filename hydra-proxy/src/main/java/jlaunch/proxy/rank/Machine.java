package jlaunch.proxy.rank;

import java.util.BitSet;
import jlaunch.control.binding.Gpus;
import jlaunch.control.binding.Topology;
import jlaunch.control.protocol.FabricReport;
import jlaunch.control.protocol.NodeReport;
import jlaunch.platform.linux.Proc;
import jlaunch.platform.linux.Self;
import jlaunch.platform.linux.Spawn;
import jlaunch.proxy.fabric.FabricProbe;
import org.jspecify.annotations.Nullable;

/** The hardware of a node, or of the tree under a sysroot that describes one. The topology is read when first needed. */
public final class Machine {
    private final String sysroot;
    private final boolean hasGpu;
    private @Nullable Topology topology;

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
        return new NodeReport(
                hostName,
                identity,
                allowedCpus().cardinality(),
                hasGpu || Spawn.exists(sysroot + "/dev/knem") || Spawn.exists(sysroot + "/dev/xpmem"),
                fabric);
    }

    public Topology topology() {
        if (topology == null) {
            topology = Topology.read(isDescribed() ? sysroot : "");
        }
        return topology;
    }

    public BitSet allowedCpus() {
        return isDescribed() ? (BitSet) topology().cpus().clone() : Self.affinity();
    }

    String sysroot() {
        return sysroot;
    }

    boolean hasGpu() {
        return hasGpu;
    }

    /** Described CPUs are all allowed, and bindings to them are only reported. */
    boolean isDescribed() {
        return !sysroot.isEmpty() && Spawn.exists(sysroot + "/sys/devices/system/cpu/online");
    }
}
