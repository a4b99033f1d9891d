package jlaunch.control.binding;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import jlaunch.api.LaunchException;

/** Works out the bindings of one node's ranks. A pure function: the proxy applies the result as it spawns. */
public final class Binder {
    private Binder() {}

    /**
     * The bindings of {@code count} ranks, all inside {@code allowedCpus}.
     *
     * @param firstLocalIndex how many ranks of the launch the node has already, whose places are passed over
     */
    public static List<Binding> bind(
            BindingSpec spec,
            Topology topology,
            BitSet allowedCpus,
            List<String> visibleGpus,
            int firstLocalIndex,
            int count) {
        if (count == 0) {
            return List.of();
        }
        int ranks = firstLocalIndex + count;
        int gpus = spec.gpusPerProc();
        if ((long) ranks * gpus > visibleGpus.size()) {
            throw LaunchException.input("-gpus-per-proc " + gpus + " needs " + (long) ranks * gpus
                    + " GPUs on this node, but the job sees "
                    + (visibleGpus.isEmpty()
                            ? "none"
                            : visibleGpus.size() + " (" + String.join(",", visibleGpus) + ")"));
        }
        Topology machine = topology.restrictedTo(allowedCpus);
        List<BitSet> places =
                spec.layout().map(layout -> layout.places(machine, ranks)).orElse(List.of(new BitSet()));
        MemoryPolicy memory = spec.memory();
        List<Binding> bindings = new ArrayList<>();
        for (int rank = firstLocalIndex; rank < ranks; rank++) {
            List<String> share = List.copyOf(visibleGpus.subList(rank * gpus, (rank + 1) * gpus));
            bindings.add(memory.applyTo(places.get(rank % places.size()), share, machine));
        }
        return bindings;
    }
}
