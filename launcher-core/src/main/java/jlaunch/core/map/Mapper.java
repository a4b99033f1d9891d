package jlaunch.core.map;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.ObjIntConsumer;
import jlaunch.api.HostSlots;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.core.map.MapRequest.Numbering;

/**
 * Lays ranks out on hosts as Hydra does: each entry of the list is filled in turn, and the list starts over when there
 * are more ranks than slots. Programs that share a list go on where the one before stopped. Open MPI's way is the
 * {@link SlotMapper}'s. A pure function.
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
        MapRequest.Rules rules = request.rules();
        List<HostEntry> common = request.hosts().isEmpty() ? pool : request.hosts();
        Cursor shared = new Cursor(rules, common);
        shared.deal(request.ranksBefore(), (_, _) -> {});
        // Open MPI has no slots left for a spawn, as a rule, so that goes on round the hosts.
        boolean inTurns = rules.placing() == MapRequest.Placing.TURNS || request.ranksBefore() > 0;
        SlotMapper stock = new SlotMapper(rules);
        long total = 0;
        for (MapRequest.Program program : request.programs()) {
            List<HostEntry> hosts = program.hosts().isEmpty() ? common : program.hosts();
            Cursor cursor = program.hosts().isEmpty() ? shared : new Cursor(rules, hosts);
            boolean byDefault = program.hosts().isEmpty() && request.hosts().isEmpty() && request.perNode() == 0;
            long ranks = program.ranks() > 0
                    ? program.ranks()
                    : !inTurns
                            ? stock.usualRanks(hosts)
                            : byDefault && defaultRanks.isPresent() ? defaultRanks.getAsInt() : cursor.slots();
            total += ranks;
            if (total > HostSlots.MAX_RANKS) {
                throw LaunchException.input("the job has more than the limit of " + HostSlots.MAX_RANKS + " ranks");
            }
            if (!inTurns) {
                number(stock.deal((int) ranks, hosts), rules, builder);
            } else if (rules.numbering() == Numbering.AS_PLACED) {
                cursor.deal((int) ranks, builder::add);
            } else {
                Map<String, Integer> shares = new LinkedHashMap<>();
                cursor.deal((int) ranks, (host, count) -> shares.merge(host, count, Integer::sum));
                number(shares, rules, builder);
            }
            sizes.add((int) ranks);
        }
        return builder.build(sizes);
    }

    /** Gives the ranks of each host's share their numbers. */
    private static void number(Map<String, Integer> shares, MapRequest.Rules rules, ProcessMap.Builder builder) {
        boolean across = rules.numbering() == Numbering.ACROSS_HOSTS
                || (rules.numbering() == Numbering.AS_PLACED && rules.byNode());
        for (shares.values().removeIf(left -> left == 0);
                !shares.isEmpty();
                shares.values().removeIf(left -> left == 0)) {
            shares.replaceAll((host, left) -> {
                int count = across && shares.size() > 1 ? 1 : left;
                builder.add(host, count);
                return left - count;
            });
        }
    }

    static LaunchException oversubscribed(List<HostEntry> hosts) {
        long slots = hosts.stream().mapToLong(HostEntry::slots).sum();
        return LaunchException.input("there are more ranks than the " + slots + " slots of "
                + Hostlist.fold(hosts.stream().map(HostEntry::host).distinct().toList())
                + ", and oversubscription is turned off; --oversubscribe allows it");
    }

    static LaunchException overLimit(HostEntry entry) {
        return LaunchException.input(entry.host() + " would get more ranks than its max_slots=" + entry.mostRanks());
    }

    /** A place in a list of hosts. */
    private static final class Cursor {
        private final MapRequest.Rules rules;
        private final List<HostEntry> entries;
        private final Map<String, Integer> limited = new HashMap<>();
        private List<HostEntry> round;
        private List<HostEntry> nextRound = new ArrayList<>();
        private int index;
        private int used;

        Cursor(MapRequest.Rules rules, List<HostEntry> listed) {
            this.rules = rules;
            entries = rules.perNode() > 0
                    ? HostEntry.oncePerHost(listed).stream()
                            .map(entry -> entry.withSlots(rules.perNode()))
                            .toList()
                    : rules.byNode() ? HostEntry.oncePerHost(listed) : listed;
            round = entries;
        }

        long slots() {
            return entries.stream().mapToLong(HostEntry::slots).sum();
        }

        void deal(int ranks, ObjIntConsumer<String> place) {
            for (int left = ranks; left > 0; ) {
                if (index == round.size()) {
                    startRound();
                }
                HostEntry entry = round.get(index);
                int turn = rules.byNode() ? 1 : entry.slots();
                // A lone host takes everything at once, not a slot at a time.
                int count = entries.size() == 1 && rules.oversubscribe() ? left : Math.min(left, turn - used);
                checkLimit(entry, count);
                place.accept(entry.host(), count);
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
            if (nextRound.isEmpty() && !rules.oversubscribe()) {
                throw oversubscribed(entries);
            }
            round = nextRound.isEmpty() ? entries : nextRound;
            nextRound = new ArrayList<>();
            index = 0;
        }

        private void checkLimit(HostEntry entry, int count) {
            if (entry.mostRanks() < HostSlots.MAX_RANKS
                    && limited.merge(entry.host(), count, Integer::sum) > entry.mostRanks()) {
                throw overLimit(entry);
            }
        }
    }
}
