package jlaunch.proxy.pmi;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.util.List;
import java.util.TreeSet;
import jlaunch.api.Words;
import jlaunch.control.protocol.WorldSpec;
import org.jspecify.annotations.Nullable;

/**
 * The ranks that meet in a barrier.
 *
 * @param key the same on every node for the same group and tag
 * @param members null for the whole world
 * @param nodes their nodes in the fleet
 * @param here how many of them are on this node
 */
record RankGroup(String key, @Nullable TreeSet<Integer> members, int[] nodes, int here) {
    /** PMI 1.2 names a group {@code WORLD}, {@code NODE} or a list of ranks with commas. */
    static RankGroup parse(String name, String tag, WorldSpec world, List<Integer> localRanks) {
        String prefix = world.number() + "/" + tag + "/";
        if (name.equals("WORLD")) {
            return new RankGroup(prefix, null, world.risingNodes(), localRanks.size());
        }
        TreeSet<Integer> members = new TreeSet<>();
        if (name.equals("NODE")) {
            members.addAll(localRanks);
        } else {
            for (String rank : Splitter.on(',').split(name)) {
                members.add(
                        Words.number("a rank in a group", rank, 0, world.map().size() - 1));
            }
        }
        TreeSet<Integer> nodes = new TreeSet<>();
        members.forEach(rank -> nodes.add(world.nodes().get(world.map().nodeOf(rank))));
        int here = (int) localRanks.stream().filter(members::contains).count();
        return new RankGroup(prefix + members, members, Ints.toArray(nodes), here);
    }

    boolean contains(int rank) {
        return members == null || members.contains(rank);
    }
}
