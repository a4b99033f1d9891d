package jlaunch.control.binding;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;

/**
 * Intel MPI's pinning, which cuts a node into domains and gives each rank one: {@code DOMAIN[:ORDER][:cell=core]}. A
 * domain is an object, a number of hardware threads, {@code omp} or {@code auto}; or the domains are hexadecimal masks
 * in brackets. Where Intel's manual and its launcher differ, this follows the launcher of release 2021.17.
 *
 * @param size the text before any colon
 * @param byNumber whether a sized domain takes CPUs by the kernel's numbers, and not neighbours
 * @param oneThread whether a domain has only the first hardware thread of each core
 */
record PinDomains(String size, Order order, boolean byNumber, boolean oneThread) implements CpuLayout {
    /** Where successive ranks go. All but the first give each socket an equal number. */
    enum Order {
        /** Next to each other. */
        COMPACT,
        /** Next to each other within a socket. */
        BUNCH,
        /** Apart within a socket. */
        SPREAD,
        /** Apart, and on the sockets in turn. */
        SCATTER
    }

    static CpuLayout parse(String text) {
        List<String> parts = Splitter.on(':').trimResults().splitToList(text);
        String size = parts.getFirst();
        Order order = Order.BUNCH;
        for (String part : parts.subList(1, parts.size())) {
            order = switch (part) {
                case "compact" -> Order.COMPACT;
                case "bunch", "range" -> Order.BUNCH;
                case "spread" -> Order.SPREAD;
                case "scatter" -> Order.SCATTER;
                case "platform", "cell=core", "cell=unit" -> order;
                default -> throw refusal(text);
            };
        }
        if (size.startsWith("[") && size.endsWith("]")) {
            return ListedCpus.masks(size.substring(1, size.length() - 1));
        }
        if (Mapping.isCount(size)) {
            Mapping.number("the domain's size", size);
        } else if (Level.named(size).isEmpty()
                && !List.of("auto", "omp", "cache").contains(size)) {
            throw refusal(text);
        }
        return new PinDomains(size, order, parts.contains("platform"), parts.contains("cell=core"));
    }

    private static LaunchException refusal(String text) {
        return LaunchException.input(
                "the domain " + Words.excerpt(text) + " is not one of core, socket, numa, node,"
                        + " cache, cache1, cache2, cache3, auto, omp, SIZE[:compact|bunch|spread|scatter|platform], [MASK,...]");
    }

    @Override
    public boolean dividesNode() {
        return size.equals("auto");
    }

    @Override
    public List<BitSet> places(Topology machine, int count, LocalRanks ranks) {
        int threads =
                size.equals("omp") ? ranks.firstProgramsThreads() : Mapping.isCount(size) ? Integer.parseInt(size) : 0;
        if (threads > 0) {
            Topology usable = oneThread ? machine.withThreadsPerCore(1) : machine;
            List<BitSet> units = byNumber ? CpuList.singles(usable.cpus()) : usable.objects(Level.HWTHREAD);
            return ofUnits(usable, units, Math.min(threads, units.size()), count);
        }
        Optional<Level> level = size.equals("cache")
                ? Optional.of(machine.has(Level.L3CACHE) ? Level.L3CACHE : Level.L2CACHE)
                : Level.named(size);
        List<BitSet> domains =
                level.isPresent() ? ofUnits(machine, machine.objects(level.get()), 1, count) : auto(machine, count);
        return !oneThread
                ? domains
                : domains.stream()
                        .map(domain -> machine.firstThreads(domain, 1))
                        .toList();
    }

    /** Domains of {@code each} units. Those that do not fit go round again. */
    private List<BitSet> ofUnits(Topology machine, List<BitSet> units, int each, int count) {
        List<Region> regions = regions(machine, units, count, false);
        boolean full = (long) count * each > units.size() || (each == 1 && count == units.size());
        if (order == Order.COMPACT || full || regions.stream().anyMatch(region -> region.units.size() < each)) {
            return new Region(units, count).domains(each, each);
        }
        List<BitSet> domains = new ArrayList<>();
        for (Region region : regions) {
            domains.addAll(region.domains(
                    each, order == Order.BUNCH ? each : Math.max(each, region.units.size() / region.ranks)));
        }
        return order == Order.SCATTER ? machine.socketsInTurn(domains) : domains;
    }

    private List<BitSet> auto(Topology machine, int count) {
        List<BitSet> cores = machine.objects(Level.CORE);
        if (count > machine.cpus().cardinality()) {
            return cores;
        }
        boolean bySocket =
                order != Order.COMPACT && count >= machine.objects(Level.SOCKET).size();
        List<Region> regions = bySocket ? regions(machine, cores, count, true) : List.of();
        if (regions.isEmpty() || regions.stream().anyMatch(Region::isOverfull)) {
            regions = List.of(new Region(cores, count));
        }
        List<BitSet> domains = new ArrayList<>();
        regions.forEach(region -> domains.addAll(region.shares(isApart())));
        return order == Order.SCATTER ? machine.socketsInTurn(domains) : domains;
    }

    private boolean isApart() {
        return order == Order.SPREAD || order == Order.SCATTER;
    }

    /**
     * The sockets that get ranks. They are cut into their NUMA nodes if the fullest one's ranks go into those evenly, or
     * if they are to be {@code filled} and would not go into its cores evenly.
     */
    private List<Region> regions(Topology machine, List<BitSet> units, int count, boolean filled) {
        List<BitSet> nodes = machine.objects(Level.NUMA);
        List<Region> sockets = new Region(units, count).cutInto(machine.objects(Level.SOCKET));
        Region first = sockets.getFirst();
        boolean even = first.ranks % CpuList.byObject(nodes, first.units).size() == 0
                || (filled && first.units.size() % first.ranks != 0);
        return isApart() || (even && count >= nodes.size())
                ? sockets.stream()
                        .flatMap(socket -> socket.cutInto(nodes).stream())
                        .toList()
                : sockets;
    }

    /** Neighbouring cores or threads, and how many ranks go there. */
    private record Region(List<BitSet> units, int ranks) {
        List<BitSet> domains(int each, int stride) {
            List<BitSet> domains = new ArrayList<>();
            for (int rank = 0; rank < ranks; rank++) {
                domains.add(CpuList.run(units, (int) ((long) rank * stride % units.size()), each));
            }
            return domains;
        }

        /** The parts that get ranks. The first ones get any that are over. */
        List<Region> cutInto(List<BitSet> objects) {
            List<List<BitSet>> parts = CpuList.byObject(objects, units);
            List<Region> regions = new ArrayList<>();
            for (int i = 0; i < Math.min(ranks, parts.size()); i++) {
                regions.add(new Region(parts.get(i), Math.ceilDiv(ranks - i, parts.size())));
            }
            return regions;
        }

        boolean isOverfull() {
            return ranks > CpuList.union(units).cardinality();
        }

        /** Unless they are {@code apart}, the larger shares come first, and so the cores that are split come last. */
        List<BitSet> shares(boolean apart) {
            if (ranks <= units.size()) {
                return apart ? EvenShares.runs(units, ranks) : largerFirst(units, ranks);
            }
            int[] counts = new int[units.size()];
            for (int left = ranks, turn = 0; left > 0; turn++) {
                int core = units.size() - 1 - turn % units.size();
                if (counts[core] < units.get(core).cardinality()) {
                    counts[core]++;
                    left--;
                }
            }
            List<BitSet> shares = new ArrayList<>();
            for (int core = 0; core < counts.length; core++) {
                shares.addAll(largerFirst(CpuList.singles(units.get(core)), counts[core]));
            }
            return shares;
        }

        private static List<BitSet> largerFirst(List<BitSet> objects, int count) {
            List<BitSet> shares = new ArrayList<>();
            for (int i = 0, first = 0; i < count; i++) {
                int length = Math.ceilDiv(objects.size() - i, count);
                shares.add(CpuList.run(objects, first, length));
                first += length;
            }
            return shares;
        }
    }
}
