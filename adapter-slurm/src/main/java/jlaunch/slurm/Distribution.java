package jlaunch.slurm;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import jlaunch.api.HostSlots;
import jlaunch.api.LaunchException;
import jlaunch.api.TaskShape;
import jlaunch.api.Words;

/**
 * A value of {@code --distribution}, {@code NODES[:SOCKETS[:CORES]][,Pack|NoPack]}, and the layouts that srun makes of it.
 *
 * @param plane how many tasks a node takes in its turn under {@link Nodes#PLANE}; else 1
 */
record Distribution(Nodes nodes, int plane, TaskShape.Sockets sockets) {
    /** How tasks go to nodes. */
    enum Nodes {
        BLOCK,
        /** In blocks, on as few nodes as will do. */
        PACK,
        CYCLIC,
        PLANE,
        ARBITRARY
    }

    static final Distribution BLOCK = new Distribution(Nodes.BLOCK, 1, TaskShape.Sockets.BLOCK);

    /** sbatch writes a plane's size into a variable of its own. */
    static Distribution parse(String text, int planeSize) {
        List<String> words = new ArrayList<>(Splitter.on(',').trimResults().splitToList(text.toLowerCase(Locale.ROOT)));
        boolean pack = words.remove("pack");
        words.remove("nopack");
        List<String> levels = Splitter.on(':').splitToList(words.isEmpty() ? "" : String.join(",", words));
        String first = levels.getFirst();
        int plane = first.startsWith("plane=")
                ? Words.number("the plane's size", first.substring("plane=".length()), 1, HostSlots.MAX_RANKS)
                : first.equals("plane") ? planeSize : 1;
        Nodes nodes = switch (first.startsWith("plane=") ? "plane" : first) {
            case "", "*", "block", "unknown" -> pack ? Nodes.PACK : Nodes.BLOCK;
            case "cyclic" -> Nodes.CYCLIC;
            case "plane" -> Nodes.PLANE;
            case "arbitrary", "hostfile" -> Nodes.ARBITRARY;
            default -> throw unknown(text);
        };
        TaskShape.Sockets sockets = switch (levels.size() > 1 ? levels.get(1) : "") {
            case "", "*", "block" -> TaskShape.Sockets.BLOCK;
            case "cyclic" -> TaskShape.Sockets.CYCLIC;
            case "fcyclic" -> TaskShape.Sockets.INTERLEAVED;
            default -> throw unknown(text);
        };
        return new Distribution(nodes, plane, sockets);
    }

    private static LaunchException unknown(String text) {
        return LaunchException.input(
                Words.excerpt(text) + " is not a distribution: block, cyclic, plane=N or arbitrary");
    }

    /** How many tasks each node gets, if it has room for so many. Tasks for which there is no room are spread evenly. */
    int[] counts(int tasks, int[] room) {
        int[] counts = new int[room.length];
        int turn = nodes == Nodes.PACK ? tasks : plane;
        int left = tasks;
        if (nodes == Nodes.PLANE) { // No node goes without.
            left = deal(left, 1, counts, room);
            left = deal(left, turn - 1, counts, room);
        }
        for (int before = 0; left > 0 && left != before; ) {
            before = left;
            left = deal(left, turn, counts, room);
        }
        int[] unlimited = new int[room.length];
        Arrays.fill(unlimited, tasks);
        while (left > 0) {
            left = deal(left, plane, counts, unlimited);
        }
        return counts;
    }

    /** One round over the nodes. Returns how many tasks are left. */
    private static int deal(int tasks, int turn, int[] counts, int[] room) {
        int left = tasks;
        for (int node = 0; node < counts.length; node++) {
            int taken = Math.clamp(room[node] - counts[node], 0, Math.min(turn, left));
            counts[node] += taken;
            left -= taken;
        }
        return left;
    }

    /** The nodes in the order of their tasks. */
    List<HostSlots> order(List<String> hosts, int[] counts) {
        int turn = nodes == Nodes.CYCLIC || nodes == Nodes.PLANE ? plane : HostSlots.MAX_RANKS;
        List<HostSlots> order = new ArrayList<>();
        int most = Arrays.stream(counts).max().orElse(0);
        for (int dealt = 0; dealt < most; dealt += turn) {
            for (int node = 0; node < counts.length; node++) {
                if (counts[node] > dealt) {
                    order.add(new HostSlots(hosts.get(node), Math.min(turn, counts[node] - dealt)));
                }
            }
        }
        return order;
    }
}
