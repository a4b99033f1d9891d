package jlaunch.control.binding;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import jlaunch.api.TaskShape;

/**
 * The default: a node's ranks divide all of its CPUs. Shares differ by one core at most, and end where sockets, NUMA
 * nodes and caches do if that keeps them so even. A core is split only if whole ones would leave a rank too little.
 * Where the ranks or their threads outnumber the CPUs, the kernel balances them better, and none is bound.
 *
 * @param exactly how many CPUs of its share a rank keeps; 0 for all
 */
record EvenShares(int exactly, TaskShape job) implements CpuLayout {
    private static final List<BitSet> UNBOUND = List.of(new BitSet());

    /** Whether ranks stay as they are whatever the topology, which then need not be read. */
    boolean leavesUnbound(int cpus, LocalRanks ranks) {
        boolean takesAll = ranks.count() == 1 && exactly == 0 && job.threadsPerCore() == 0;
        // Spawned ranks find every CPU given away.
        return takesAll || ranks.before() > 0 || (long) ranks.count() * least(ranks) > cpus;
    }

    private int least(LocalRanks ranks) {
        return exactly > 0 ? exactly : ranks.mostThreads();
    }

    @Override
    public boolean dividesNode() {
        return true;
    }

    @Override
    public List<BitSet> places(Topology whole, int count, LocalRanks ranks) {
        if (leavesUnbound(whole.cpus().cardinality(), ranks)) {
            return UNBOUND;
        }
        Topology fewer = job.threadsPerCore() > 0 ? whole.withThreadsPerCore(job.threadsPerCore()) : whole;
        Topology machine = count * least(ranks) <= fewer.cpus().cardinality() ? fewer : whole;
        int least = Math.max(
                least(ranks), Math.min(job.cpusPerTask(), machine.cpus().cardinality() / count));
        List<BitSet> shares = divide(machine, count);
        for (BitSet share : shares) {
            if (share.cardinality() < least) {
                shares = runs(machine.objects(Level.HWTHREAD), count);
                break;
            }
        }
        if (job.sockets() == TaskShape.Sockets.CYCLIC) {
            shares = machine.socketsInTurn(shares);
        }
        return exactly == 0
                ? shares
                : shares.stream().map(share -> firstOf(machine, share)).toList();
    }

    private List<BitSet> divide(Topology machine, int count) {
        List<BitSet> cores = machine.objects(Level.CORE);
        if (count > cores.size()) {
            return splitCores(cores, count);
        }
        return job.sockets() == TaskShape.Sockets.INTERLEAVED
                ? runs(machine.socketsInTurn(cores), count)
                : alongTree(machine.levelsAboveCores(), cores, count);
    }

    /** One thread of each core before any core's second. */
    private BitSet firstOf(Topology machine, BitSet share) {
        List<List<BitSet>> cores = CpuList.within(machine.objects(Level.CORE), share).stream()
                .map(CpuList::singles)
                .toList();
        return CpuList.union(CpuList.inTurn(cores).subList(0, exactly));
    }

    /** Every core has a rank, and the further ranks are spread over the cores' further threads. */
    private static List<BitSet> splitCores(List<BitSet> cores, int count) {
        long extra = (long) count - cores.size();
        int spare = CpuList.union(cores).cardinality() - cores.size();
        List<BitSet> shares = new ArrayList<>();
        int passed = 0;
        for (BitSet core : cores) {
            long earlier = passed * extra / spare;
            passed += core.cardinality() - 1;
            shares.addAll(runs(CpuList.singles(core), 1 + (int) (passed * extra / spare - earlier)));
        }
        return shares;
    }

    private static List<BitSet> alongTree(List<List<BitSet>> levels, List<BitSet> cores, int count) {
        if (levels.isEmpty() || count == 1 || count == cores.size()) {
            return runs(cores, count);
        }
        List<List<BitSet>> parts = CpuList.byObject(levels.getFirst(), cores);
        int[] counts = apportion(parts, cores.size() / count, count);
        if (counts.length == 0) {
            return runs(cores, count);
        }
        List<BitSet> shares = new ArrayList<>();
        for (int i = 0; i < counts.length; i++) {
            shares.addAll(alongTree(levels.subList(1, levels.size()), parts.get(i), counts[i]));
        }
        return shares;
    }

    /** How many ranks each part takes so that every rank has {@code each} cores or one more; empty if that cannot be. */
    private static int[] apportion(List<List<BitSet>> parts, int each, int count) {
        int[] counts = new int[parts.size()];
        int left = count;
        for (int i = 0; i < counts.length; i++) {
            counts[i] = Math.ceilDiv(parts.get(i).size(), each + 1);
            left -= counts[i];
            if (left < 0 || counts[i] * each > parts.get(i).size()) {
                return new int[0];
            }
        }
        for (; left > 0; left--) {
            int roomiest = 0;
            for (int i = 1; i < counts.length; i++) {
                if (parts.get(i).size() * (counts[roomiest] + 1)
                        > parts.get(roomiest).size() * (counts[i] + 1)) {
                    roomiest = i;
                }
            }
            if (++counts[roomiest] * each > parts.get(roomiest).size()) {
                return new int[0];
            }
        }
        return counts;
    }

    /** Cuts the objects into so many runs, the longer ones spread evenly among the shorter. */
    static List<BitSet> runs(List<BitSet> objects, int count) {
        List<BitSet> runs = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            runs.add(CpuList.union(objects.subList(i * objects.size() / count, (i + 1) * objects.size() / count)));
        }
        return runs;
    }
}
