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
    public static BitSet cpus(Topology machine, Reservation reservation) {
        List<BitSet> cores = machine.objects(Level.CORE);
        List<BitSet> units = cores.size() >= reservation.slotCount() ? cores : machine.objects(Level.HWTHREAD);
        BitSet cpus = new BitSet();
        for (int position : positions(units.size(), reservation)) {
            cpus.or(units.get(position));
        }
        return cpus;
    }

    /** Which of so many resources go with the slots. */
    public static List<Integer> positions(int resources, Reservation reservation) {
        Set<Integer> share = new LinkedHashSet<>();
        for (int slot : reservation.slots()) {
            int first = (int) ((long) slot * resources / reservation.slotCount());
            int end = (int) ((slot + 1L) * resources / reservation.slotCount());
            for (int position = first; position < Math.min(resources, Math.max(first + 1, end)); position++) {
                share.add(position);
            }
        }
        return new ArrayList<>(share);
    }
}
