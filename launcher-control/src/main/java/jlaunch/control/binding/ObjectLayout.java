package jlaunch.control.binding;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;

/**
 * Binds each rank to {@code count} objects of one level. Ranks are dealt over the mapping's objects, the stops, and
 * each takes the next free objects at its stop. A stop that is full is passed over, so that under an uneven cpuset no
 * two ranks share a place while another stands empty.
 */
record ObjectLayout(Level level, int count, Mapping mapping) implements CpuLayout {
    /** Reads {@code OBJECT[:COUNT]}. Without it, a rank is bound to the CPUs or the object that it is mapped to. */
    static ObjectLayout parse(String bindTo, Mapping mapping) {
        int cpusPerRank = mapping.cpusPerRank();
        if (bindTo.isEmpty()) {
            return cpusPerRank > 0
                    ? new ObjectLayout(mapping.cpu(), cpusPerRank, mapping)
                    : new ObjectLayout(mapping.level().orElseThrow(), mapping.count(), mapping);
        }
        List<String> parts = Splitter.on(':').splitToList(bindTo);
        Level level = Level.named(parts.getFirst())
                .orElseThrow(() -> LaunchException.input(Words.excerpt(parts.getFirst()) + " is not one of none, "
                        + Level.CHOICES + ", rr, user:SETS, list:CPUS, domain:SIZE"));
        int count = 0;
        for (String part : parts.subList(1, parts.size())) {
            if (Mapping.isCount(part)) {
                count = Mapping.number("the count", part);
            } else if (!part.equals("overload-allowed") && !part.equals("if-supported")) {
                throw LaunchException.input(Words.excerpt(part) + " is not supported after the object; use a count");
            }
        }
        if (cpusPerRank > 0 && (count > 0 || (level != Level.CORE && level != Level.HWTHREAD))) {
            throw LaunchException.input("with PE=n it must be core or hwthread, not " + Words.excerpt(bindTo));
        }
        return new ObjectLayout(level, Math.max(1, Math.max(count, cpusPerRank)), mapping);
    }

    /** The same with the ranks dealt over other stops. */
    ObjectLayout over(Level stops) {
        return new ObjectLayout(
                level, count, new Mapping(Optional.of(stops), 1, 0, mapping.cpusPerRank(), mapping.cpu()));
    }

    @Override
    public List<BitSet> places(Topology machine, int ranks, LocalRanks local) {
        List<BitSet> objects = enough(machine, level, count);
        Level over = mapping.level().orElse(level);
        boolean byCpu = over == Level.CORE || over == Level.HWTHREAD;
        if (mapping.level().isEmpty() || (byCpu && mapping.cpusPerRank() > 0)) {
            return groups(objects, count);
        }
        List<List<BitSet>> stops = new ArrayList<>();
        for (BitSet stop : groups(enough(machine, over, mapping.count()), mapping.count())) {
            List<BitSet> here = objects.stream().filter(stop::intersects).toList();
            if (here.size() >= count) {
                stops.add(groups(here, count));
            } else if (mapping.cpusPerRank() == 0) {
                stops.add(List.of(CpuList.run(objects, objects.indexOf(here.getFirst()), count)));
            } else if (mapping.ranksPerObject() > 0) {
                throw LaunchException.input("PE=" + count + " asks for more than the job has in the " + over.word()
                        + " of CPUs " + CpuList.format(stop));
            }
        }
        if (stops.isEmpty()) {
            throw LaunchException.input("PE=" + count + " asks for more than the job has in any " + over.word());
        }
        return mapping.ranksPerObject() > 0 ? inBlocks(stops, ranks) : CpuList.inTurn(stops);
    }

    private List<BitSet> inBlocks(List<List<BitSet>> stops, int ranks) {
        int block = mapping.ranksPerObject();
        List<BitSet> places = new ArrayList<>();
        for (int rank = 0; rank < ranks; rank++) {
            List<BitSet> stop = stops.get(rank / block % stops.size());
            int earlierHere = rank / block / stops.size() * block + rank % block;
            places.add(stop.get(earlierHere % stop.size()));
        }
        return places;
    }

    private static List<BitSet> enough(Topology machine, Level level, int count) {
        List<BitSet> objects = machine.objects(level);
        if (objects.size() < count) {
            throw LaunchException.input("the binding asks for " + count + " " + level.word() + "s at a time, but the"
                    + " job has " + objects.size() + " on this node (CPUs " + CpuList.format(machine.cpus()) + ")");
        }
        return objects;
    }

    /** Neighbouring objects, {@code count} at a time. Any that do not fill a group stay unused. */
    private static List<BitSet> groups(List<BitSet> objects, int count) {
        List<BitSet> groups = new ArrayList<>();
        for (int first = 0; first + count <= objects.size(); first += count) {
            groups.add(CpuList.run(objects, first, count));
        }
        return groups;
    }
}
