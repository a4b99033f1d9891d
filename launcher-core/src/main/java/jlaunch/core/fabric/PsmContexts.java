package jlaunch.core.fabric;

import com.google.common.base.Ascii;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jlaunch.control.protocol.Fabric;
import jlaunch.core.mpi.Variables;

/**
 * A node's PSM hardware contexts. The library plans against all of them, so the first job on a shared node would leave
 * none for the next.
 *
 * @param total 0 if the kernel does not say
 */
record PsmContexts(Fabric fabric, FabricRequest.Node node, int total, int free) {
    private static final int PSM_RANKS_PER_CONTEXT = 4;
    private static final int PSM2_RANKS_PER_CONTEXT = 8;

    /** libfabric's psm2 provider turns this on unless it is set, and PSM2 then shares no contexts. */
    private static final String MANY_ENDPOINTS = "PSM2_MULTI_EP";

    /** Keeps a share that is a whole number of contexts from being rounded down by the division that gave it. */
    private static final double ROUNDING = 1e-9;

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
        return new PsmContexts(fabric, node.node(), total, free);
    }

    /** The fewest that the job's ranks can run on. */
    int needed(Variables given) {
        boolean psm = fabric == Fabric.PSM;
        boolean unshared = isOff(given.given(psm ? "PSM_SHAREDCONTEXTS" : "PSM2_SHAREDCONTEXTS"))
                || (!psm && given.isGiven(MANY_ENDPOINTS) && !isOff(given.given(MANY_ENDPOINTS)));
        return unshared
                ? node.ranks()
                : Math.ceilDiv(node.ranks(), psm ? PSM_RANKS_PER_CONTEXT : PSM2_RANKS_PER_CONTEXT);
    }

    private static boolean isOff(String value) {
        return List.of("0", "n", "no", "off", "false").contains(Ascii.toLowerCase(value));
    }

    boolean suffice(Variables given) {
        return total == 0 || free >= needed(given);
    }

    /** Keeps the job to its share of the contexts, but to no fewer than it needs and no more than are free. */
    void addTo(Variables variables) {
        if (total == 0) {
            return;
        }
        int allowed = Math.max(1, Math.min(free, Math.max(needed(variables), (int) (total * node.share() + ROUNDING))));
        String reason = "the job has " + Math.round(100 * node.share()) + "% of the node, and " + free + " of its "
                + total + " contexts are free";
        if (allowed < total && fabric == Fabric.PSM) {
            variables.set("PSM_SHAREDCONTEXTS_MAX", Integer.toString(allowed), reason, "PSM_RANKS_PER_CONTEXT");
        } else if (allowed < total) {
            variables.set(
                    "PSM2_MAX_CONTEXTS_PER_JOB",
                    Integer.toString(allowed),
                    reason,
                    "PSM2_RANKS_PER_CONTEXT",
                    "PSM2_SHAREDCONTEXTS_MAX");
        }
        if (fabric == Fabric.PSM2 && node.ranks() > free) {
            variables.set(MANY_ENDPOINTS, "0", node.ranks() + " ranks have to share " + free + " free contexts");
        }
    }
}
