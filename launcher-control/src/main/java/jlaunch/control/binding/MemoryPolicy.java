package jlaunch.control.binding;

import java.util.BitSet;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;

/**
 * A value of {@code -membind}.
 *
 * @param mode one of the kernel's {@code MPOL_*} modes
 * @param listed the NUMA nodes that the user named; without any, those of each rank's CPUs are meant
 */
record MemoryPolicy(int mode, BitSet listed) {
    static final int DEFAULT = 0;
    static final int BIND = 2;
    static final int INTERLEAVE = 3;
    static final int LOCAL = 4;

    static MemoryPolicy parse(String text) {
        int colon = text.indexOf(':');
        int mode = switch (text.substring(0, colon < 0 ? text.length() : colon + 1)) {
            case "", "none" -> DEFAULT;
            case "firsttouch" -> LOCAL;
            case "bind", "bind:", "local" -> BIND;
            case "interleave", "interleave:" -> INTERLEAVE;
            default ->
                throw LaunchException.input(
                        Words.excerpt(text) + " is not one of none, firsttouch, bind[:NODES], interleave[:NODES]");
        };
        return new MemoryPolicy(
                mode, colon < 0 ? new BitSet() : CpuList.parse("a NUMA node", text.substring(colon + 1)));
    }

    /** The binding of a rank that runs on {@code cpus}, or anywhere on the machine if there are none. */
    Binding applyTo(BitSet cpus, Topology machine) {
        if (mode == DEFAULT || mode == LOCAL) {
            return new Binding(cpus, mode, new BitSet());
        }
        if (!CpuList.contains(machine.memoryNodes(), listed)) {
            throw LaunchException.input("-membind names NUMA nodes " + CpuList.format(listed)
                    + ", but this node has memory only on " + CpuList.format(machine.memoryNodes()));
        }
        BitSet own = machine.numaNodes(cpus.isEmpty() ? machine.cpus() : cpus);
        BitSet nodes = listed.isEmpty() ? CpuList.common(own, machine.memoryNodes()) : listed;
        // On a NUMA node without memory, the kernel's local policy takes the nearest that has some.
        return new Binding(cpus, nodes.isEmpty() ? LOCAL : mode, nodes);
    }
}
