package jlaunch.core.map;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.LaunchException;

/**
 * Counts out ranks as Open MPI does. A host has one stock of slots, however often it is listed and for however many
 * programs; a program starts on the last host of the one before, if that has a slot left; and ranks beyond the slots are spread evenly.
 */
final class SlotMapper {
    private final MapRequest.Rules rules;
    private final Map<String, Integer> used = new HashMap<>();
    private String bookmark = "";

    SlotMapper(MapRequest.Rules rules) {
        this.rules = rules;
    }

    /** How many ranks a program gets that does not say. */
    long usualRanks(List<HostEntry> listed) {
        List<HostEntry> hosts = HostEntry.oncePerHost(listed);
        long room = hosts.stream().mapToLong(this::room).sum();
        return room > 0 ? room : hosts.stream().mapToLong(HostEntry::slots).sum();
    }

    /** By host, in order, its share of a program's ranks. */
    Map<String, Integer> deal(int ranks, List<HostEntry> listed) {
        List<HostEntry> hosts = fromBookmark(HostEntry.oncePerHost(listed));
        boolean fits = ranks <= hosts.stream().mapToLong(this::room).sum();
        if (!fits && rules.perNode() > 0) {
            throw LaunchException.input(
                    ranks + " ranks do not fit on " + hosts.size() + " hosts at " + rules.perNode() + " a host");
        }
        if (!fits && !rules.oversubscribe()) {
            throw Mapper.oversubscribed(hosts);
        }
        int[] counts = new int[hosts.size()];
        int[] room = hosts.stream().mapToInt(this::room).toArray();
        int left = ranks;
        if (!rules.byNode()) {
            for (int i = 0; i < counts.length; i++) {
                counts[i] = Math.min(left, room[i]);
                left -= counts[i];
            }
        }
        int[] most = fits
                ? room
                : hosts.stream()
                        .mapToInt(host -> host.mostRanks() - used.getOrDefault(host.host(), 0))
                        .toArray();
        if (spread(left, counts, most) > 0) {
            throw Mapper.overLimit(hosts.getFirst());
        }
        Map<String, Integer> shares = new LinkedHashMap<>();
        for (int i = 0; i < counts.length; i++) {
            shares.put(hosts.get(i).host(), counts[i]);
            used.merge(hosts.get(i).host(), counts[i], Integer::sum);
            bookmark = counts[i] > 0 ? hosts.get(i).host() : bookmark;
        }
        return shares;
    }

    private List<HostEntry> fromBookmark(List<HostEntry> hosts) {
        int last = hosts.stream().map(HostEntry::host).toList().indexOf(bookmark);
        List<HostEntry> rotated = new ArrayList<>(hosts);
        if (last >= 0) {
            Collections.rotate(
                    rotated, used.getOrDefault(bookmark, 0) < hosts.get(last).slots() ? -last : -last - 1);
        }
        return rotated;
    }

    private int room(HostEntry host) {
        return rules.perNode() > 0 ? rules.perNode() : Math.max(0, host.slots() - used.getOrDefault(host.host(), 0));
    }

    /** As if one rank went to each host in turn. Returns how many found no place. */
    private static int spread(int ranks, int[] counts, int[] most) {
        int left = ranks;
        while (left > 0) {
            int open = 0;
            for (int i = 0; i < counts.length; i++) {
                open += counts[i] < most[i] ? 1 : 0;
            }
            if (open == 0) {
                break;
            }
            int each = Math.max(1, left / open);
            for (int i = 0; i < counts.length; i++) {
                int share = Math.clamp(most[i] - counts[i], 0, Math.min(each, left));
                counts[i] += share;
                left -= share;
            }
        }
        return left;
    }
}
