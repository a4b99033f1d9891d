package jlaunch.core.map;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import jlaunch.api.HostSlots;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.api.Words;
import jlaunch.control.binding.SlotList;

/**
 * Open MPI's rank file, whose lines are {@code rank N=HOST [slot=CPUS]} in any order.
 *
 * @param hosts by rank
 * @param cpus by rank, the text after {@code slot=}, or nothing
 */
public record RankFile(String name, List<HostEntry> hosts, List<String> cpus) {
    private record Line(HostEntry host, String cpus) {}

    public static RankFile parse(TextFile file) {
        SortedMap<Integer, Line> lines = new TreeMap<>();
        file.forEachLine(text -> {
            List<String> words = HostEntry.words(text);
            String placed = words.size() < 2 ? "" : words.get(1);
            String slot = words.size() < 3 ? "slot=" : Ascii.toLowerCase(words.get(2));
            int equals = placed.indexOf('=');
            if (!words.getFirst().equalsIgnoreCase("rank")
                    || equals < 0
                    || words.size() > 3
                    || !(slot.startsWith("slot=") || slot.startsWith("slots="))) {
                throw LaunchException.input(
                        Words.excerpt(text) + " is not understood; a line is rank N=HOST slot=CPUS");
            }
            int rank = Words.number("the rank", placed.substring(0, equals), 0, HostSlots.MAX_RANKS - 1);
            Line line = new Line(HostEntry.one(placed.substring(equals + 1)), slot.substring(slot.indexOf('=') + 1));
            if (!line.cpus.isEmpty()) {
                SlotList.check(line.cpus);
            }
            if (lines.put(rank, line) != null) {
                throw LaunchException.input("rank " + rank + " is placed a second time");
            }
        });
        RankFile ranks = new RankFile(file.name(), new ArrayList<>(), new ArrayList<>());
        for (Line line; (line = lines.remove(ranks.hosts.size())) != null; ) {
            ranks.hosts.add(line.host);
            ranks.cpus.add(line.cpus);
        }
        if (ranks.hosts.isEmpty() || !lines.isEmpty()) {
            throw ranks.tooShort();
        }
        return ranks;
    }

    /** The programs, each on the hosts of its ranks. One without a count takes the rest of the file. */
    public List<MapRequest.Program> place(List<MapRequest.Program> programs) {
        List<MapRequest.Program> placed = new ArrayList<>();
        int next = 0;
        for (MapRequest.Program program : programs) {
            int end = program.ranks() > 0 ? next + program.ranks() : Math.max(hosts.size(), next + 1);
            if (end > hosts.size()) {
                throw tooShort();
            }
            placed.add(new MapRequest.Program(end - next, HostEntry.neighboursJoined(hosts.subList(next, end))));
            next = end;
        }
        return placed;
    }

    private LaunchException tooShort() {
        return LaunchException.input("the rank file " + name + " has no line for rank " + hosts.size());
    }
}
