package jlaunch.core.map;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import jlaunch.api.HostSlots;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;

/**
 * Lays ranks out on hosts as Hydra does: each entry of the list is filled in turn, and the list starts over when there
 * are more ranks than slots. Programs that share a list go on where the one before stopped. A pure function.
 */
public final class Mapper {
    private Mapper() {}

    /**
     * Maps a request whose host names are already the pool's.
     *
     * @param pool the hosts for programs that name none
     * @param defaultRanks how many ranks such a program gets without {@code -n} or {@code -ppn}, if not the pool's slots
     */
    public static ProcessMap map(MapRequest request, List<HostEntry> pool, OptionalInt defaultRanks) {
        ProcessMap.Builder builder = new ProcessMap.Builder();
        List<Integer> sizes = new ArrayList<>();
        Cursor shared = new Cursor(request, request.hosts().isEmpty() ? pool : request.hosts());
        shared.deal(request.ranksBefore(), new ProcessMap.Builder());
        long total = 0;
        for (MapRequest.Program program : request.programs()) {
            Cursor cursor = program.hosts().isEmpty() ? shared : new Cursor(request, program.hosts());
            boolean byDefault = program.hosts().isEmpty() && request.hosts().isEmpty() && request.perNode() == 0;
            long ranks = program.ranks() > 0
                    ? program.ranks()
                    : byDefault && defaultRanks.isPresent() ? defaultRanks.getAsInt() : cursor.slots();
            total += ranks;
            if (total > HostSlots.MAX_RANKS) {
                throw LaunchException.input("the job has more than the limit of " + HostSlots.MAX_RANKS + " ranks");
            }
            cursor.deal((int) ranks, builder);
            sizes.add((int) ranks);
        }
        return builder.build(sizes);
    }

    /** A place in a list of hosts. */
    private static final class Cursor {
        private final MapRequest request;
        private final List<HostEntry> entries;
        private final Map<String, Integer> limited = new HashMap<>();
        private List<HostEntry> round;
        private List<HostEntry> nextRound = new ArrayList<>();
        private int index;
        private int used;

        Cursor(MapRequest request, List<HostEntry> listed) {
            this.request = request;
            entries = request.perNode() > 0 || request.byNode() ? oncePerHost(listed, request.perNode()) : listed;
            round = entries;
        }

        private static List<HostEntry> oncePerHost(List<HostEntry> listed, int perNode) {
            Map<String, HostEntry> merged = new LinkedHashMap<>();
            for (HostEntry entry : listed) {
                merged.merge(
                        entry.host(),
                        perNode > 0 ? entry.withSlots(perNode) : entry,
                        (first, more) -> perNode > 0
                                ? first
                                : first.withSlots(Math.min(HostSlots.MAX_RANKS, first.slots() + more.slots())));
            }
            return List.copyOf(merged.values());
        }

        long slots() {
            return entries.stream().mapToLong(HostEntry::slots).sum();
        }

        void deal(int ranks, ProcessMap.Builder builder) {
            for (int left = ranks; left > 0; ) {
                if (index == round.size()) {
                    startRound();
                }
                HostEntry entry = round.get(index);
                int turn = request.byNode() ? 1 : entry.slots();
                // A lone host takes everything at once, not a slot at a time.
                int count = entries.size() == 1 && request.oversubscribe() ? left : Math.min(left, turn - used);
                checkLimit(entry, count);
                builder.add(entry.host(), count);
                left -= count;
                used += count;
                if (used >= turn) {
                    if (turn < entry.slots()) {
                        nextRound.add(entry.withSlots(entry.slots() - turn));
                    }
                    index++;
                    used = 0;
                }
            }
        }

        /** By node, a round has the hosts with a slot left. When none has, the list starts over. */
        private void startRound() {
            if (nextRound.isEmpty() && !request.oversubscribe()) {
                throw LaunchException.input("there are more ranks than the " + slots() + " slots of "
                        + Hostlist.fold(
                                entries.stream().map(HostEntry::host).distinct().toList())
                        + ", and oversubscription is turned off");
            }
            round = nextRound.isEmpty() ? entries : nextRound;
            nextRound = new ArrayList<>();
            index = 0;
        }

        private void checkLimit(HostEntry entry, int count) {
            if (entry.mostRanks() < HostSlots.MAX_RANKS
                    && limited.merge(entry.host(), count, Integer::sum) > entry.mostRanks()) {
                throw LaunchException.input(
                        entry.host() + " would get more ranks than its max_slots=" + entry.mostRanks());
            }
        }
    }
}
