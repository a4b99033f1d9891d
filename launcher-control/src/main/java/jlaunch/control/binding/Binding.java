package jlaunch.control.binding;

import java.util.BitSet;

/**
 * Where one rank runs.
 *
 * @param cpus the kernel's numbers of its CPUs; empty if it is not bound
 * @param memoryMode an {@code MPOL_*} mode for {@code set_mempolicy}; 0 leaves the policy as it is
 * @param memoryNodes that call's NUMA nodes
 */
public record Binding(BitSet cpus, int memoryMode, BitSet memoryNodes) {
    public static final Binding NONE = new Binding(new BitSet(), MemoryPolicy.DEFAULT, new BitSet());

    /** One line for {@code -report-bindings}: {@code CPUs 1,49 (core 1, socket 0, NUMA node 0)}. */
    public String describe(Topology topology) {
        String where = cpus.isEmpty()
                ? "not bound"
                : "CPUs " + CpuList.format(cpus)
                        + " (core " + CpuList.format(topology.positions(Level.CORE, cpus))
                        + ", socket " + CpuList.format(topology.positions(Level.SOCKET, cpus))
                        + ", NUMA node " + CpuList.format(topology.numaNodes(cpus)) + ")";
        String memory = switch (memoryMode) {
            case MemoryPolicy.BIND -> "; memory on NUMA node " + CpuList.format(memoryNodes);
            case MemoryPolicy.INTERLEAVE -> "; memory interleaved on NUMA node " + CpuList.format(memoryNodes);
            case MemoryPolicy.LOCAL -> "; memory where first touched";
            default -> "";
        };
        return where + memory;
    }
}
