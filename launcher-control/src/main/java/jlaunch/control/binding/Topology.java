package jlaunch.control.binding;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jlaunch.api.LaunchException;
import jlaunch.platform.linux.Proc;

/**
 * How a machine's online CPUs group into cores, caches, NUMA nodes and sockets, read from sysfs with one file for each
 * object. Objects are in tree order, whatever the CPUs' numbers: all the cores of one socket come before the next's.
 * Where the kernel describes nothing, as in some sandboxes, each CPU is a core, on one socket and one NUMA node.
 */
public final class Topology {
    /** Data and instruction caches of three levels, and room for a fourth. */
    private static final int CACHE_INDEXES = 6;

    private final BitSet cpus;
    private final Map<Level, List<BitSet>> objects;
    private final Map<Integer, BitSet> numaCpus;
    private final BitSet memoryNodes;

    private Topology(BitSet cpus, Map<Level, List<BitSet>> objects, Map<Integer, BitSet> numaCpus, BitSet memoryNodes) {
        this.cpus = cpus;
        this.objects = objects;
        this.numaCpus = numaCpus;
        this.memoryNodes = memoryNodes;
    }

    /** Reads the {@code /sys} under {@code sysroot}, which is empty for this machine's. */
    public static Topology read(String sysroot) {
        String system = sysroot + "/sys/devices/system/";
        BitSet online = list(system + "cpu/online");
        if (online.isEmpty()) {
            throw LaunchException.input("cannot bind ranks, because " + system + "cpu/online cannot be read");
        }
        Map<Integer, BitSet> numaCpus = new TreeMap<>();
        BitSet nodes = list(system + "node/online");
        nodes.stream().forEach(id -> numaCpus.put(id, list(system + "node/node" + id + "/cpulist")));
        if (nodes.isEmpty()) {
            nodes.set(0);
            numaCpus.put(0, online);
        }
        BitSet withMemory = list(system + "node/has_memory");

        Map<Level, List<BitSet>> objects = new EnumMap<>(Level.class);
        for (Level level : Level.values()) {
            objects.put(
                    level,
                    level == Level.NUMA
                            ? within(List.copyOf(numaCpus.values()), online)
                            : readLevel(level, system + "cpu/cpu", online));
        }
        sortAsTree(objects, online);
        return new Topology(online, objects, numaCpus, withMemory.isEmpty() ? nodes : withMemory);
    }

    private static List<BitSet> readLevel(Level level, String cpuPrefix, BitSet online) {
        List<BitSet> found = new ArrayList<>();
        BitSet left = (BitSet) online.clone();
        for (int cpu = left.nextSetBit(0); cpu >= 0; cpu = left.nextSetBit(cpu + 1)) {
            String directory = cpuPrefix + cpu;
            BitSet group = switch (level) {
                case BOARD, NUMA -> (BitSet) online.clone();
                case SOCKET -> list(directory + "/topology/core_siblings_list");
                case DIE -> list(directory + "/topology/die_cpus_list");
                case L3CACHE -> cache(directory, "3");
                case L2CACHE -> cache(directory, "2");
                case L1CACHE -> cache(directory, "1");
                case CORE -> list(directory + "/topology/thread_siblings_list");
                case HWTHREAD -> new BitSet();
            };
            if (group.isEmpty() && level == Level.SOCKET) {
                group.or(online);
            } else if (group.isEmpty() && level != Level.CORE && level != Level.HWTHREAD) {
                return List.of();
            }
            group.set(cpu);
            group.and(left);
            left.andNot(group);
            found.add(group);
        }
        return found;
    }

    private static BitSet cache(String cpuDirectory, String level) {
        for (int index = 0; index < CACHE_INDEXES; index++) {
            String cache = cpuDirectory + "/cache/index" + index;
            if (Proc.text(cache + "/level").strip().equals(level)
                    && !Proc.text(cache + "/type").startsWith("Instruction")) {
                return list(cache + "/shared_cpu_list");
            }
        }
        return new BitSet();
    }

    private static BitSet list(String path) {
        String text = Proc.text(path).strip();
        return text.isEmpty() ? new BitSet() : CpuList.parse("a number in " + path, text);
    }

    /** Whether a NUMA node holds caches or a cache holds NUMA nodes varies, so the level with fewer objects leads. */
    private static void sortAsTree(Map<Level, List<BitSet>> objects, BitSet online) {
        List<List<BitSet>> coarseFirst = new ArrayList<>(objects.values());
        coarseFirst.sort((first, second) -> first.size() - second.size());
        Comparator<BitSet> order = (_, _) -> 0;
        for (List<BitSet> level : coarseFirst) {
            int[] leader = new int[online.length()];
            for (BitSet object : level) {
                object.stream().forEach(cpu -> leader[cpu] = object.nextSetBit(0));
            }
            Comparator<BitSet> coarser = order;
            order = (first, second) -> {
                int result = coarser.compare(first, second);
                return result != 0 ? result : leader[first.nextSetBit(0)] - leader[second.nextSetBit(0)];
            };
        }
        for (Map.Entry<Level, List<BitSet>> level : objects.entrySet()) {
            level.setValue(level.getValue().stream().sorted(order).toList());
        }
    }

    private static List<BitSet> within(List<BitSet> objects, BitSet allowed) {
        return objects.stream()
                .filter(allowed::intersects)
                .map(object -> CpuList.common(object, allowed))
                .toList();
    }

    /** The machine as a job sees it: an object counts if any of its CPUs is allowed, and holds only those. */
    Topology restrictedTo(BitSet allowed) {
        if (!cpus.intersects(allowed)) {
            throw LaunchException.input("none of the job's CPUs (" + CpuList.format(allowed) + ") is online");
        }
        Map<Level, List<BitSet>> kept = new EnumMap<>(Level.class);
        objects.forEach((level, all) -> kept.put(level, within(all, allowed)));
        return new Topology(CpuList.common(cpus, allowed), kept, numaCpus, memoryNodes);
    }

    /** The objects that some CPUs lie in, as PMIx writes a locality: {@code SK0:L30:CR2-3:HT4-7}. */
    public String locality(BitSet bound) {
        List<String> parts = new ArrayList<>();
        List<Level> levels = List.of(
                Level.SOCKET, Level.L3CACHE, Level.L2CACHE, Level.L1CACHE, Level.CORE, Level.HWTHREAD, Level.NUMA);
        List<String> tags = List.of("SK", "L3", "L2", "L1", "CR", "HT", "NM");
        for (Level level : levels) {
            BitSet indexes = new BitSet();
            for (int i = 0; i < objects(level).size(); i++) {
                indexes.set(i, objects(level).get(i).intersects(bound));
            }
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
