package jlaunch.control.binding;

import java.util.BitSet;
import java.util.List;

/** Which CPUs a node's ranks get. */
interface CpuLayout {
    /**
     * The CPUs of local rank 0, 1 and so on; further ranks start again at the front. An empty set leaves a rank unbound.
     *
     * @param machine the node, cut down to the CPUs that the job may use
     * @param count how many places are wanted, which beside other worlds is more than these ranks
     */
    List<BitSet> places(Topology machine, int count, LocalRanks ranks);

    /** Whether the places of any number of ranks are spread over the whole node, so that launches do not pile up. */
    default boolean dividesNode() {
        return false;
    }
}
