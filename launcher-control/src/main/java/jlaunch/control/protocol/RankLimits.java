package jlaunch.control.protocol;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import jlaunch.platform.linux.Limit;

/**
 * The caller's soft limits, as far as this node's hard limits allow.
 *
 * @param changes those that differ from this process's own
 * @param shortfalls those that the node does not allow, in words
 */
public record RankLimits(Map<Limit, Long> changes, List<String> shortfalls) {
    public static RankLimits of(Caller caller) {
        RankLimits limits = new RankLimits(new EnumMap<>(Limit.class), new ArrayList<>());
        for (Limit limit : Limit.values()) {
            long wanted = caller.softLimits().get(limit.ordinal());
            long soft = limit.soft();
            if (wanted == soft) {
                continue;
            }
            long hard = limit.hard();
            boolean tooHigh = Long.compareUnsigned(wanted, hard) > 0;
            // Linux ignores the resident size limit, which Slurm sets to each node's share of memory.
            if (tooHigh && wanted != Caller.HIGHEST_ALLOWED && limit != Limit.RSS) {
                limits.shortfalls.add(limit.label() + " " + Limit.show(hard) + ", not " + Limit.show(wanted));
            }
            long granted = tooHigh || wanted == Caller.HIGHEST_ALLOWED ? hard : wanted;
            if (granted != soft) {
                limits.changes.put(limit, granted);
            }
        }
        return limits;
    }
}
