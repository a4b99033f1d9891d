package jlaunch.control.binding;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jlaunch.api.LaunchException;
import jlaunch.platform.linux.Affinity;
import jlaunch.platform.linux.Proc;

/**
 * How a machine's online CPUs group into cores, caches, NUMA nodes and sockets, read from sysfs with at most one file
 * for each object. Objects are in tree order, whatever the CPUs' numbers: all the cores of one socket come before the next's.
 * Where the kernel describes nothing, as in some sandboxes, each CPU is a core, on one socket and one NUMA node.
 */
public final class Topology {
    /** Data and instruction caches of three levels, and room for a fourth. */
    private static final int CACHE_INDEXES = 6;

    private final BitSet cpus;
    private final Map<Level, List<BitSet>> objects;
    private final Map<Integer, BitSet> numaCpus;
    private final BitSet memoryNodes;

    /** For each CPU of the whole machine, its position in tree order. */
    private final int[] order;

    private Topology(
            BitSet cpus,
            Map<Level, List<BitSet>> objects,
            Map<Integer, BitSet> numaCpus,
            BitSet memoryNodes,
            int[] order) {
        this.order = order;
        this.cpus = cpus;
        this.objects = objects;
        this.numaCpus = numaCpus;
        this.memoryNodes = memoryNodes;
    }

    /** Reads the {@code /sys} under {@code sysroot}, which is empty for this machine's. */
    public static Topology read(String sysroot) {
        String system = sysroot + "/sys/devices/system/";
        BitSet listed = list(system + "cpu/online");
        BitSet online = listed.isEmpty() ? Affinity.own() : listed;
        Map<Integer, BitSet> numaCpus = new TreeMap<>();
        BitSet nodes = list(system + "node/online");
        nodes.stream().forEach(id -> numaCpus.put(id, list(system + "node/node" + id + "/cpulist")));
        if (nodes.isEmpty()) {
            nodes.set(0);
            numaCpus.put(0, online);
        }
        BitSet withMemory = list(system + "node/has_memory");

        Map<Level, List<BitSet>> objects = new EnumMap<>(Level.class);
        String cpuPrefix = system + "cpu/cpu";
        boolean threadless = Proc.text(system + "cpu/smt/active").startsWith("0");
        List<BitSet> cores = threadless ? CpuList.singles(online) : readLevel(Level.CORE, cpuPrefix, online);
        objects.put(Level.CORE, cores);
        objects.put(Level.HWTHREAD, CpuList.singles(online));
        objects.put(Level.BOARD, List.of(online));
        objects.put(Level.NUMA, CpuList.within(List.copyOf(numaCpus.values()), online));
        for (Level level : List.of(Level.SOCKET, Level.DIE, Level.L3CACHE, Level.L2CACHE, Level.L1CACHE)) {
            objects.put(level, isPrivate(level, cpuPrefix, cores) ? cores : readLevel(level, cpuPrefix, online));
        }
        int[] positions = sortAsTree(objects, online);
        return new Topology(online, objects, numaCpus, withMemory.isEmpty() ? nodes : withMemory, positions);
    }

    /** Whether each core has an inner cache to itself. A processor with two kinds of core has one kind at each end. */
    private static boolean isPrivate(Level level, String cpuPrefix, List<BitSet> cores) {
        if (level != Level.L1CACHE && level != Level.L2CACHE) {
            return false;
        }
        for (BitSet core : List.of(cores.getFirst(), cores.getLast())) {
            if (!group(level, cpuPrefix + core.nextSetBit(0)).equals(core)) {
                return false;
            }
        }
        return true;
    }

    private static BitSet group(Level level, String directory) {
        return switch (level) {
            case SOCKET -> list(directory + "/topology/core_siblings_list");
            case DIE -> list(directory + "/topology/die_cpus_list");
            case L3CACHE -> cache(directory, 3);
            case L2CACHE -> cache(directory, 2);
            case L1CACHE -> cache(directory, 1);
            default -> list(directory + "/topology/thread_siblings_list");
        };
    }

    private static List<BitSet> readLevel(Level level, String cpuPrefix, BitSet online) {
        List<BitSet> found = new ArrayList<>();
        BitSet left = (BitSet) online.clone();
        for (int cpu = left.nextSetBit(0); cpu >= 0; cpu = left.nextSetBit(cpu + 1)) {
            BitSet group = group(level, cpuPrefix + cpu);
            if (group.isEmpty() && level == Level.SOCKET) {
                group.or(online);
            } else if (group.isEmpty() && level != Level.CORE) {
                return List.of();
            }
            group.set(cpu);
            group.and(left);
            left.andNot(group);
            found.add(group);
        }
        return found;
    }

    /** The search begins where a cache of that level usually is. */
    private static BitSet cache(String cpuDirectory, int level) {
        for (int tried = 0; tried < CACHE_INDEXES; tried++) {
            String cache = cpuDirectory + "/cache/index" + (tried + (level == 1 ? 0 : level)) % CACHE_INDEXES;
            if (Proc.text(cache + "/level").strip().equals(Integer.toString(level))
                    && !Proc.text(cache + "/type").startsWith("Instruction")) {
                return list(cache + "/shared_cpu_list");
            }
        }
        return new BitSet();
    }

    static BitSet list(String path) {
        String text = Proc.text(path).strip();
        return text.isEmpty() ? new BitSet() : CpuList.parse("a number in " + path, text);
    }

    /** Sorts the objects of every level, and returns each CPU's position. */
    private static int[] sortAsTree(Map<Level, List<BitSet>> objects, BitSet online) {
        List<BitSet> threads = CpuList.singles(online);
        List<List<BitSet>> levels = levelsAboveCores(objects);
        levels.add(objects.getOrDefault(Level.CORE, List.of()));
        int[] keys = new int[online.length()];
        Comparator<BitSet> byKey = (first, second) -> keys[first.nextSetBit(0)] - keys[second.nextSetBit(0)];
        for (List<BitSet> level : levels.reversed()) { // The sort is stable, so the coarsest level decides last.
            for (BitSet object : level) {
                for (int cpu = object.nextSetBit(0); cpu >= 0; cpu = object.nextSetBit(cpu + 1)) {
                    keys[cpu] = object.nextSetBit(0);
                }
            }
            threads.sort(byKey);
        }
        for (int position = 0; position < threads.size(); position++) {
            keys[threads.get(position).nextSetBit(0)] = position;
        }
        for (Map.Entry<Level, List<BitSet>> level : objects.entrySet()) {
            List<BitSet> sorted = new ArrayList<>(level.getValue());
            sorted.sort(byKey);
            level.setValue(sorted);
        }
        return keys;
    }

    /** Whether a NUMA node holds caches or a cache holds NUMA nodes varies, so the level with fewer objects leads. */
    private static List<List<BitSet>> levelsAboveCores(Map<Level, List<BitSet>> objects) {
        int cores = objects.getOrDefault(Level.CORE, List.of()).size();
        List<List<BitSet>> levels = new ArrayList<>();
        for (List<BitSet> level : objects.values()) {
            if (level.size() > 1 && level.size() < cores) {
                levels.add(level);
            }
        }
        levels.sort((first, second) -> first.size() - second.size());
        return levels;
    }

    /** The objects of each level that groups the cores, the coarsest first. */
    List<List<BitSet>> levelsAboveCores() {
        return levelsAboveCores(objects);
    }

    /** Orders sets of online CPUs by where their first lies. */
    Comparator<BitSet> treeOrder() {
        return Comparator.comparingInt(set -> order[Math.min(set.nextSetBit(0), order.length - 1)]);
    }

    /** The places reordered so that each is on the socket after the last one's. */
    List<BitSet> socketsInTurn(List<BitSet> places) {
        return CpuList.inTurn(CpuList.byObject(objects(Level.SOCKET), places));
    }

    /** The machine as a job sees it: an object counts if any of its CPUs is allowed, and holds only those. */
    public Topology restrictedTo(BitSet allowed) {
        if (!cpus.intersects(allowed)) {
            throw LaunchException.input("none of the job's CPUs (" + CpuList.format(allowed) + ") is online");
        }
        if (CpuList.contains(allowed, cpus)) {
            return this;
        }
        Map<Level, List<BitSet>> kept = new EnumMap<>(Level.class);
        objects.forEach((level, all) -> kept.put(level, CpuList.within(all, allowed)));
        return new Topology(CpuList.common(cpus, allowed), kept, numaCpus, memoryNodes, order);
    }

    Topology withThreadsPerCore(int threads) {
        return restrictedTo(firstThreads(cpus, threads));
    }

    /** At most so many of these CPUs from each core. */
    BitSet firstThreads(BitSet of, int threads) {
        BitSet kept = new BitSet();
        for (BitSet core : CpuList.within(objects(Level.CORE), of)) {
            core.stream().limit(threads).forEach(kept::set);
        }
        return kept;
    }

    /** The objects that some CPUs lie in, as PMIx writes a locality: {@code SK0:L30:CR2-3:HT4-7}. */
    public String locality(BitSet bound) {
        List<String> parts = new ArrayList<>();
        List<Level> levels = List.of(
                Level.SOCKET, Level.L3CACHE, Level.L2CACHE, Level.L1CACHE, Level.CORE, Level.HWTHREAD, Level.NUMA);
        List<String> tags = List.of("SK", "L3", "L2", "L1", "CR", "HT", "NM");
        for (Level level : levels) {
            BitSet indexes = has(level) ? positions(level, bound) : new BitSet();
            if (!indexes.isEmpty()) {
                parts.add(tags.get(levels.indexOf(level)) + CpuList.format(indexes));
            }
        }
        return String.join(":", parts);
    }

    public BitSet cpus() {
        return cpus;
    }

    boolean has(Level level) {
        return !objects.getOrDefault(level, List.of()).isEmpty();
    }

    /** The CPUs of each object of a level, of which there is at least one. */
    List<BitSet> objects(Level level) {
        if (!has(level)) {
            throw LaunchException.input("this node's kernel describes no " + level.word() + "; bind to another object");
        }
        return objects.getOrDefault(level, List.of());
    }

    /** The positions, in tree order, of the objects that hold any of these CPUs. */
    BitSet positions(Level level, BitSet ofCpus) {
        List<BitSet> all = objects(level);
        BitSet positions = new BitSet();
        for (int i = 0; i < all.size(); i++) {
            positions.set(i, all.get(i).intersects(ofCpus));
        }
        return positions;
    }

    /** The kernel's numbers of the NUMA nodes that hold any of these CPUs. */
    BitSet numaNodes(BitSet ofCpus) {
        BitSet nodes = new BitSet();
        numaCpus.forEach((id, itsCpus) -> nodes.set(id, itsCpus.intersects(ofCpus)));
        return nodes;
    }

    /** The NUMA nodes that have memory. Some have no CPUs. */
    BitSet memoryNodes() {
        return memoryNodes;
    }
}
