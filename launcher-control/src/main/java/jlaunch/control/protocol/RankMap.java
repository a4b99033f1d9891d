package jlaunch.control.protocol;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import jlaunch.api.HostSlots;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import org.jspecify.annotations.Nullable;

/** Which node runs which rank. It is held as runs, so its size follows the nodes and not the ranks. */
public final class RankMap {
    /** MPICH 4 reads a reply into 1,024 bytes, and the reply has words of its own. */
    private static final int LONGEST_MAPPING = 960;

    /** The next {@code nodes * each} ranks: {@code each} of them on every node from {@code firstNode} on. */
    public record Block(int firstNode, int nodes, int each) {}

    /** Consecutive ranks on one node. */
    public interface RunVisitor {
        void visit(int node, int firstRank, int count);
    }

    private final List<Block> blocks;

    /** The first rank of each block, and then the size. */
    private final int[] starts;

    private RankMap(List<Block> blocks) {
        this.blocks = blocks;
        starts = new int[blocks.size() + 1];
        for (int i = 0; i < blocks.size(); i++) {
            long end = starts[i] + (long) blocks.get(i).nodes * blocks.get(i).each;
            if (end > HostSlots.MAX_RANKS) {
                throw Decoder.malformed();
            }
            starts[i + 1] = (int) end;
        }
    }

    public int size() {
        return starts[blocks.size()];
    }

    public int nodeOf(int rank) {
        int found = Arrays.binarySearch(starts, rank);
        int index = found >= 0 ? found : -found - 2;
        Block block = blocks.get(index);
        return block.firstNode + (rank - starts[index]) / block.each;
    }

    /** A node's ranks, rising. */
    public List<Integer> ranksOn(int node) {
        List<Integer> ranks = new ArrayList<>();
        for (int i = 0; i < blocks.size(); i++) {
            Block block = blocks.get(i);
            if (node >= block.firstNode && node < block.firstNode + block.nodes) {
                for (int k = 0; k < block.each; k++) {
                    ranks.add(starts[i] + (node - block.firstNode) * block.each + k);
                }
            }
        }
        return ranks;
    }

    public void forEachRun(RunVisitor visitor) {
        for (int i = 0; i < blocks.size(); i++) {
            Block block = blocks.get(i);
            for (int n = 0; n < block.nodes; n++) {
                visitor.visit(block.firstNode + n, starts[i] + n * block.each, block.each);
            }
        }
    }

    /** How many ranks each of so many nodes runs. */
    public int[] counts(int nodes) {
        int[] counts = new int[nodes];
        forEachRun((node, _, count) -> counts[node] += count);
        return counts;
    }

    /**
     * The value of {@code PMI_process_mapping}. It covers every rank if that fits a reply. Otherwise it is one turn of a
     * repeating map where the library is known to repeat it, or absent, and the ranks compare host names instead.
     */
    public Optional<String> pmiMapping(boolean libraryRepeats) {
        StringBuilder text = new StringBuilder("(vector");
        int turnEnd = -1;
        for (int i = 0; i < blocks.size() && text.length() <= LONGEST_MAPPING; i++) {
            Block block = blocks.get(i);
            text.append(",(" + block.firstNode + "," + block.nodes + "," + block.each + ")");
            if (libraryRepeats && turnEnd < 0 && text.length() <= LONGEST_MAPPING && repeatsAfter(starts[i + 1])) {
                turnEnd = text.length();
            }
        }
        int end = text.length() <= LONGEST_MAPPING ? text.length() : turnEnd;
        return end < 0 ? Optional.empty() : Optional.of(text.substring(0, end) + ")");
    }

    private boolean repeatsAfter(int period) {
        for (int rank = period; rank < size(); rank++) {
            if (nodeOf(rank) != nodeOf(rank - period)) {
                return false;
            }
        }
        return true;
    }

    public void write(Encoder out) {
        out.list(
                blocks,
                (block, to) -> to.number(block.firstNode).number(block.nodes).number(block.each));
    }

    public static RankMap read(Decoder in) {
        return new RankMap(in.list(from -> new Block(
                from.number(0, HostSlots.MAX_HOSTS),
                from.number(1, HostSlots.MAX_HOSTS),
                from.number(1, HostSlots.MAX_RANKS))));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof RankMap that) || !Arrays.equals(starts, that.starts)) {
            return false;
        }
        for (int i = 0; i < blocks.size(); i++) { // A record's own comparison would have code generated for it.
            if (blocks.get(i).firstNode != that.blocks.get(i).firstNode
                    || blocks.get(i).each != that.blocks.get(i).each) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(starts);
    }

    /** Takes the ranks in order. */
    public static final class Builder {
        private final List<Block> blocks = new ArrayList<>();
        private int node;
        private int count;

        public void add(int onNode, int ranks) {
            if (onNode != node) {
                closeRun();
            }
            node = onNode;
            count += ranks;
        }

        public RankMap build() {
            closeRun();
            return new RankMap(List.copyOf(blocks));
        }

        private void closeRun() {
            if (count == 0) {
                return;
            }
            Block last = blocks.isEmpty() ? null : blocks.getLast();
            if (last != null && last.each == count && last.firstNode + last.nodes == node) {
                blocks.set(blocks.size() - 1, new Block(last.firstNode, last.nodes + 1, count));
            } else {
                blocks.add(new Block(node, 1, count));
            }
            count = 0;
        }
    }
}
