package jlaunch.control.binding;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import jlaunch.api.TaskGpus;

/**
 * Deals a node's GPUs out to its ranks. Each first takes what is near its CPUs, and then all make up their number from
 * what is left, in order. Where there are too few, ranks have fewer each, and at last share them evenly.
 *
 * @param near for each device, the CPUs that it is attached to; empty where that is not known
 */
public record GpuShares(List<String> devices, List<BitSet> near) {
    /** The devices of ranks that run on these CPUs, where an empty set is anywhere. There must be a device. */
    public List<List<String>> deal(TaskGpus rule, List<BitSet> cpus) {
        int crowding = Math.ceilDiv(cpus.size(), devices.size());
        return switch (rule.kind()) {
            case ALL -> Collections.nCopies(cpus.size(), devices);
            case EACH -> deal(Math.clamp(devices.size() / cpus.size(), 1, Math.max(1, rule.count())), crowding, cpus);
            case SHARED -> deal(1, Math.max(rule.count(), crowding), cpus);
            case NEAREST -> cpus.stream().map(this::nearest).toList();
            case LISTED -> {
                List<List<String>> shares = new ArrayList<>();
                cpus.forEach(_ -> shares.add(
                        numbered(rule.listed().get(shares.size() % rule.listed().size()))));
                yield shares;
            }
        };
    }

    private List<List<String>> deal(int each, int ranksPerGpu, List<BitSet> cpus) {
        int[] users = new int[devices.size()];
        List<BitSet> taken = new ArrayList<>();
        cpus.forEach(_ -> taken.add(new BitSet()));
        // Ranks that lie wholly beside a device choose before those that span it and another.
        for (int pass = 0; pass < 3; pass++) {
            for (int rank = 0; rank < cpus.size(); rank++) {
                BitSet own = taken.get(rank);
                for (int gpu = 0; gpu < users.length && own.cardinality() < each; gpu++) {
                    boolean close = near.get(gpu).intersects(cpus.get(rank))
                            && (pass == 1 || CpuList.contains(near.get(gpu), cpus.get(rank)));
                    if (users[gpu] < ranksPerGpu && !own.get(gpu) && (close || pass == 2)) {
                        own.set(gpu);
                        users[gpu]++;
                    }
                }
            }
        }
        return taken.stream()
                .map(own -> own.stream().mapToObj(devices::get).toList())
                .toList();
    }

    private List<String> nearest(BitSet cpus) {
        List<String> close = new ArrayList<>();
        for (int gpu = 0; gpu < devices.size(); gpu++) {
            if (near.get(gpu).intersects(cpus)) {
                close.add(devices.get(gpu));
            }
        }
        return close.isEmpty() ? devices : close;
    }

    /** A number is a device's name, or its position if the names are no numbers. A rank never goes without. */
    private List<String> numbered(List<Integer> numbers) {
        List<String> own = new ArrayList<>();
        for (int gpu = 0; gpu < devices.size(); gpu++) {
            if (numbers.contains(Gpus.number(devices.get(gpu)).orElse(gpu))) {
                own.add(devices.get(gpu));
            }
        }
        return own.isEmpty() ? devices.subList(0, 1) : own;
    }

    /** Only the devices at these positions, counted in the order of the CPUs that they are near. */
    public GpuShares select(List<Integer> positions, Topology machine) {
        List<Integer> order = new ArrayList<>();
        devices.forEach(_ -> order.add(order.size()));
        if (near.stream().noneMatch(BitSet::isEmpty)) {
            order.sort((first, second) -> machine.treeOrder().compare(near.get(first), near.get(second)));
        }
        List<Integer> chosen = positions.stream().map(order::get).sorted().toList();
        return new GpuShares(
                chosen.stream().map(devices::get).toList(),
                chosen.stream().map(near::get).toList());
    }
}
