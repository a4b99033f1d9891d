package jlaunch.control.binding;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The part of a node that goes with some of its slots, for launches that run side by side. Each slot has an equal run
 * of the node's cores and GPUs; where there are more slots than those, neighbouring slots share one.
 */
public final class SlotShare {
    private SlotShare() {}

    /** Whole cores if there are enough for the slots, else hardware threads. */
    public static BitSet cpus(Topology topology, BitSet allowed, int[] slots, int slotCount) {
        Topology machine = topology.restrictedTo(allowed);
        List<BitSet> cores = machine.objects(Level.CORE);
        BitSet cpus = new BitSet();
        of(cores.size() >= slotCount ? cores : machine.objects(Level.HWTHREAD), slots, slotCount)
                .forEach(cpus::or);
        return cpus;
    }

    public static <T> List<T> of(List<T> resources, int[] slots, int slotCount) {
        Set<T> share = new LinkedHashSet<>();
        for (int slot : slots) {
            int first = (int) ((long) slot * resources.size() / slotCount);
            int end = (int) ((slot + 1L) * resources.size() / slotCount);
            share.addAll(resources.subList(first, Math.min(resources.size(), Math.max(first + 1, end))));
        }
        return new ArrayList<>(share);
    }
}
