package jlaunch.core.fabric;

import java.util.HashSet;
import java.util.Set;
import jlaunch.control.protocol.Fabric;

/**
 * A node's PSM hardware contexts. The library plans against all of them, so the first job on a shared node would leave
 * none for the next.
 *
 * @param total 0 if the kernel does not say
 * @param needed the fewest that the job's ranks can share
 */
record PsmContexts(int total, int free, int needed) {
    private static final int PSM_RANKS_PER_CONTEXT = 4;
    private static final int PSM2_RANKS_PER_CONTEXT = 8;

    static PsmContexts of(NodeFabrics node, Fabric fabric) {
        int total = 0;
        int free = 0;
        Set<String> counted = new HashSet<>();
        for (Link link : node.usable(fabric)) {
            int contexts = link.adapter().contexts();
            if (contexts > 0 && counted.add(link.adapter().name())) {
                total += contexts;
                free += link.adapter().freeContexts() < 0
                        ? contexts
                        : link.adapter().freeContexts();
            }
        }
        int sharing = fabric == Fabric.PSM ? PSM_RANKS_PER_CONTEXT : PSM2_RANKS_PER_CONTEXT;
        return new PsmContexts(total, free, Math.ceilDiv(node.node().ranks(), sharing));
    }

    boolean suffice() {
        return total == 0 || free >= needed;
    }

    /** The job's share of all contexts, but at least what it needs and at most what is free. */
    int allowance(double share) {
        return Math.max(1, Math.min(free, Math.max(needed, (int) (total * share))));
    }
}
