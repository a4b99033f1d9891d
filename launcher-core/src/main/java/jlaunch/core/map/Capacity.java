package jlaunch.core.map;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.ToIntFunction;
import jlaunch.api.HostSlots;
import jlaunch.api.TaskPlan;
import jlaunch.control.binding.Inventory;
import jlaunch.control.binding.Level;
import jlaunch.control.binding.PerObject;

/**
 * How many ranks a pool's hosts take, where their slots do not say: by their hardware, by the CPUs that a rank needs, or
 * as the scheduler would lay the job out. A node's hardware is known once its proxy has been asked; maps that are made
 * before that are guesses.
 */
public final class Capacity {
    private final TaskPlan job;
    private final boolean allocated;
    private final boolean granted;
    private final Map<String, Integer> slots;
    private final Map<String, Inventory> inventories = new HashMap<>();

    /** The slots are a scheduler's if there is an allocation, and no hosts are listed. */
    Capacity(TaskPlan job, boolean allocated, boolean listed, Map<String, Integer> slots) {
        this.job = job;
        this.allocated = allocated;
        granted = allocated && !listed;
        this.slots = slots;
    }

    /** Whether a launch's map depends on the hardware. */
    public boolean goesByHardware(MapRequest request) {
        return request.needs().perObject().isPresent()
                || (!allocated && request.allHosts().stream().anyMatch(HostEntry::isCounted))
                || (job.needsGpuCounts() && slots.size() > 1 && followsScheduler(request));
    }

    public boolean knows(String host) {
        return inventories.containsKey(host);
    }

    public void learn(String host, Inventory inventory) {
        inventories.put(host, inventory);
    }

    public OptionalInt gpus(String host) {
        Inventory known = inventories.get(host);
        return known == null ? OptionalInt.empty() : OptionalInt.of(known.gpus());
    }

    /** How many of a host's slots stand for so many CPUs. */
    public int slotsFor(String host, int cpus) {
        long own = slots.getOrDefault(host, 1);
        return (int) Math.max(1, Math.ceilDiv(cpus * own, cpusOn(host)));
    }

    /** How many ranks {@code ppr:N:OBJECT} puts on a host. */
    public int ranksOn(String host, PerObject rule) {
        Inventory known = inventories.get(host);
        return known == null ? rule.ranks() : rule.on(host, known);
    }

    private int cpusOn(String host) {
        return Math.max(granted ? job.shapeOn(host).cpus() : 0, slots.getOrDefault(host, 1));
    }

    /** As {@link Mapper#map}. */
    ProcessMap map(MapRequest asked, List<HostEntry> pool, OptionalInt defaultRanks) {
        MapRequest request =
                asked.mapHosts(list -> list.stream().map(this::counted).toList());
        Needs needs = request.needs();
        if (needs.perObject().isPresent()) {
            ToIntFunction<String> ranks =
                    host -> ranksOn(host, needs.perObject().get());
            return Mapper.map(request.mapHosts(list -> taking(list, ranks)), taking(pool, ranks), OptionalInt.empty());
        }
        if (granted && needs.cpus() > 1) {
            List<HostEntry> fewer =
                    taking(pool, host -> Math.clamp(cpusOn(host) / needs.cpus(), 1, slots.getOrDefault(host, 1)));
            boolean fit = defaultRanks.orElse(0)
                    <= fewer.stream().mapToLong(HostEntry::slots).sum();
            return Mapper.map(request, fewer, fit ? defaultRanks : OptionalInt.empty());
        }
        return Mapper.map(request, schedulersLayout(request, defaultRanks).orElse(pool), defaultRanks);
    }

    private HostEntry counted(HostEntry entry) {
        Inventory known = entry.isCounted() ? inventories.get(entry.host()) : null;
        Level level = entry.count() == HostEntry.Count.HOSTS_THREADS ? Level.HWTHREAD : Level.CORE;
        return known == null
                ? entry
                : entry.withSlots(Math.max(1, known.objects().get(level.ordinal())));
    }

    private Optional<List<HostEntry>> schedulersLayout(MapRequest request, OptionalInt defaultRanks) {
        if (defaultRanks.isEmpty() || !followsScheduler(request)) {
            return Optional.empty();
        }
        long ranks = 0;
        for (MapRequest.Program program : request.programs()) {
            ranks += program.ranks() > 0 ? program.ranks() : defaultRanks.getAsInt();
        }
        Map<String, Integer> gpus = new HashMap<>();
        inventories.forEach((host, inventory) -> gpus.put(host, inventory.gpus()));
        return job.layout((int) Math.min(ranks, HostSlots.MAX_RANKS), gpus)
                .map(hosts -> hosts.stream()
                        .map(turn -> HostEntry.of(turn.host(), turn.slots()))
                        .toList());
    }

    private boolean followsScheduler(MapRequest request) {
        return granted
                && request.needs().jobsLayout()
                && request.hosts().isEmpty()
                && request.programs().stream()
                        .allMatch(program -> program.hosts().isEmpty())
                && request.perNode() + request.ranksBefore() == 0
                && !request.byNode()
                && !request.rules().avoidLocal();
    }

    /** Each host once, with so many slots. */
    private static List<HostEntry> taking(List<HostEntry> list, ToIntFunction<String> ranks) {
        Map<String, HostEntry> hosts = new LinkedHashMap<>();
        list.forEach(entry -> hosts.computeIfAbsent(entry.host(), host -> entry.withSlots(ranks.applyAsInt(host))));
        return new ArrayList<>(hosts.values());
    }
}
