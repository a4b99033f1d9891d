package jlaunch.it;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What resources/mpi/hello.c must print. */
public final class Hello {
    private Hello() {}

    /** The lines, in rank order, of a job that has a block of this many ranks on each of node1, node2 and so on. */
    public static List<String> onNodes(int... ranks) {
        return lines(MiniCluster.NODES, ranks);
    }

    /** The same for any hosts, as {@code hostname} names them. */
    public static List<String> lines(List<String> hosts, int... ranks) {
        int size = Arrays.stream(ranks).sum();
        List<String> lines = new ArrayList<>();
        for (int host = 0; host < ranks.length; host++) {
            for (int i = 0; i < ranks[host]; i++) {
                lines.add("rank %d of %d sum %d host %s shared %d"
                        .formatted(lines.size(), size, size * (size - 1) / 2, hosts.get(host), ranks[host]));
            }
        }
        return lines;
    }
}
