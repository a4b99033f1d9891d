package jlaunch.control.binding;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import jlaunch.api.LaunchException;

/**
 * CPUs as Open MPI's rank files and {@code --cpu-list} name them: by their place among the job's, and not by the
 * kernel's numbers. {@code 1-2,5} are cores; {@code 1:0-2} are cores of the second socket; {@code 0:*} is all of the
 * first; {@code ;} joins such parts.
 */
public record SlotList(List<Part> parts) {
    /** Empty sets stand for all. */
    record Part(BitSet sockets, BitSet cores) {}

    /** Refuses a text that is no slot list. */
    public static void check(String text) {
        var _ = parse(text);
    }

    static SlotList parse(String text) {
        List<Part> parts = new ArrayList<>();
        for (String part : Splitter.on(';').trimResults().split(text.toLowerCase(Locale.ROOT))) {
            int colon = part.indexOf(':');
            boolean socket = part.startsWith("s") || colon >= 0;
            String first = part.substring(part.startsWith("s") ? 1 : 0, colon < 0 ? part.length() : colon);
            String rest = colon < 0 ? "*" : part.substring(colon + (part.startsWith("c", colon + 1) ? 2 : 1));
            if (socket) {
                parts.add(new Part(numbers("a socket", first), numbers("a core", rest)));
            } else {
                for (String range : Splitter.on(',').split(first)) { // Their order counts in an ordered list.
                    parts.add(new Part(new BitSet(), numbers("a core", range)));
                }
            }
        }
        return new SlotList(parts);
    }

    private static BitSet numbers(String what, String text) {
        return text.strip().equals("*") ? new BitSet() : CpuList.parse(what, text);
    }

    /** The CPUs of each object named, where {@code cpu} is what the numbers count. */
    List<BitSet> on(Topology machine, Level cpu) {
        List<BitSet> named = new ArrayList<>();
        for (Part part : parts) {
            List<BitSet> regions = part.sockets.isEmpty()
                    ? List.of(machine.cpus())
                    : pick(machine.objects(Level.SOCKET), part.sockets, Level.SOCKET, "on this node");
            for (BitSet region : regions) {
                String where = part.sockets.isEmpty() ? "on this node" : "in that socket";
                named.addAll(pick(CpuList.within(machine.objects(cpu), region), part.cores, cpu, where));
            }
        }
        return named;
    }

    private static List<BitSet> pick(List<BitSet> objects, BitSet numbers, Level level, String where) {
        if (numbers.length() > objects.size()) {
            throw LaunchException.input("the binding names " + level.word() + " " + (numbers.length() - 1)
                    + ", but the job has " + objects.size() + " " + where + ", counted from 0");
        }
        return numbers.isEmpty()
                ? objects
                : numbers.stream().mapToObj(objects::get).toList();
    }
}
