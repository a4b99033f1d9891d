package jlaunch.core.cluster;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SequencedMap;
import java.util.function.Predicate;
import jlaunch.api.LaunchException;
import jlaunch.control.binding.PerObject;
import jlaunch.control.binding.Reservation;
import jlaunch.core.map.MapRequest;
import jlaunch.core.map.Needs;
import jlaunch.core.map.Pool;
import jlaunch.core.map.ProcessMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives launches that run side by side slots and GPUs of their own, in the order of their arrival. Later ones may fill gaps while
 * the first in the queue waits, but only up to one pool's worth of slots; after that, slots are saved up for it.
 */
public final class SlotScheduler implements Scheduler {
    /** How far into the queue a gap is offered. */
    private static final int LOOK_AHEAD = 64;

    /** Whose launches these are. */
    public enum Policy {
        /** Each goes on as few hosts as it can, is kept to its slots' CPUs and GPUs, and must fit the pool. */
        TASKS,
        /**
         * Each runs as it would alone if those slots are free. One that oversubscribes a host takes all of it. Only one that says how many CPUs it needs is kept to its slots'.
         */
        KEPT
    }

    /** A request, with its map if it had the pool to itself, and the hosts that it may be moved to. */
    private record Shape(MapRequest request, ProcessMap alone, Predicate<String> allowed) {}

    private record Waiting(Shape shape, Start start) {}

    private final Pool pool;
    private final Policy policy;
    private final List<String> hosts;
    private final Map<String, Integer> indexes = new HashMap<>();
    private final List<HostRoom> rooms = new ArrayList<>();
    private final BitSet hostsWithRoom = new BitSet();
    private final SequencedMap<Integer, Waiting> queue = new LinkedHashMap<>();
    private final Map<Integer, Map<String, Reservation>> held = new HashMap<>();
    private @Nullable Shape last;
    private long overtaken;
    private boolean toldOfWait;

    public SlotScheduler(Pool pool, Policy policy) {
        this.pool = pool;
        this.policy = policy;
        hosts = List.copyOf(pool.slots().keySet());
        for (String host : hosts) {
            indexes.put(host, rooms.size());
            rooms.add(new HostRoom(pool.listedSlots(host)));
        }
        hostsWithRoom.set(0, hosts.size());
    }

    /** The map of a launch that has the pool to itself, or an error if it can never run. */
    public ProcessMap check(MapRequest request) {
        ProcessMap alone = pool.map(request);
        int[] counts = alone.ranks().counts(alone.hosts().size());
        for (int node = 0; node < counts.length && policy == Policy.TASKS; node++) {
            String host = alone.hosts().get(node);
            if (counts[node] > room(host, request, true)
                    && spread(shape(request, alone), true).isEmpty()) {
                throw LaunchException.input("the task can never fit: it needs "
                        + lack(request, alone.ranks().size(), host, counts[node]));
            }
        }
        return alone;
    }

    private String lack(MapRequest request, int size, String host, long ranks) {
        HostRoom.Demand each = demand(host, request);
        if (ranks * each.gpus() > each.gpuCount()) {
            return ranks * each.gpus() + " GPUs on " + host + ", which has " + each.gpuCount();
        }
        return (long) size * each.slots() > pool.totalSlots()
                ? (long) size * each.slots() + " slots, and there are " + pool.totalSlots()
                : ranks * each.slots() + " slots on " + host + ", which has " + pool.listedSlots(host);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Lines with the same options share their request for slots.
    public void submit(int job, MapRequest request, Start start) {
        if (last == null || last.request != request) {
            last = shape(request, check(request));
        }
        queue.put(job, new Waiting(last, start));
        if (queue.size() <= LOOK_AHEAD) {
            dispatch();
        }
    }

    @Override
    public void release(int job) {
        if (!queue.isEmpty() && queue.firstEntry().getKey() == job) {
            overtaken = 0;
        }
        queue.remove(job);
        Map<String, Reservation> reserved = held.remove(job);
        if (reserved != null) {
            reserved.forEach(this::giveBack);
        }
        dispatch();
    }

    /** Of tasks, which are meant to queue, only the first is described. */
    @Override
    public Optional<String> describeWait(int job) {
        Waiting waiting = queue.get(job);
        if (waiting == null || (policy == Policy.TASKS && toldOfWait)) {
            return Optional.empty();
        }
        toldOfWait = true;
        int ranks = waiting.shape.alone.ranks().size();
        return Optional.of((policy == Policy.TASKS ? "a task" : "this launch") + " is waiting for slots for " + ranks
                + (ranks == 1 ? " rank: " : " ranks: ")
                + rooms.stream().mapToLong(HostRoom::freeSlots).sum() + " of " + pool.totalSlots() + " are free, with "
                + held.size() + " running");
    }

    @Override
    public void hostLost(String host) {
        Integer index = indexes.get(host);
        if (index != null) {
            rooms.get(index).lose();
            hostsWithRoom.clear(index);
        }
    }

    @Override
    public boolean reservesGpus() {
        return true;
    }

    private Shape shape(MapRequest request, ProcessMap alone) {
        return new Shape(request, alone, pool.candidates(request));
    }

    private void dispatch() {
        boolean first = true;
        Iterator<Map.Entry<Integer, Waiting>> entries = queue.entrySet().iterator();
        for (int seen = 0; seen < LOOK_AHEAD && entries.hasNext() && (first || overtaken < pool.totalSlots()); seen++) {
            Map.Entry<Integer, Waiting> entry = entries.next();
            Waiting waiting = entry.getValue();
            // What does not fit an idle pool needs a lost host, and is started only to hear so.
            Optional<ProcessMap> map =
                    fit(waiting.shape).or(() -> Optional.of(waiting.shape.alone).filter(_ -> held.isEmpty()));
            if (map.isPresent()) {
                overtaken = first ? 0 : overtaken + map.get().ranks().size();
                int job = entry.getKey();
                entries.remove();
                held.put(job, take(waiting.shape.request, map.get()));
                waiting.start.run(map.get(), held.getOrDefault(job, Map.of()));
            } else if (hostsWithRoom.isEmpty()) {
                return;
            }
            first &= map.isPresent();
        }
    }

    private Optional<ProcessMap> fit(Shape shape) {
        Optional<ProcessMap> spread = policy == Policy.TASKS ? spread(shape, false) : Optional.empty();
        if (spread.isPresent() || fits(shape.request, shape.alone, false)) {
            return spread.isPresent() ? spread : Optional.of(shape.alone);
        }
        return policy == Policy.KEPT ? spread(shape, false) : Optional.empty();
    }

    /** A map onto whichever hosts have room: one host if that will do. With {@code idle}, as if all slots were free. */
    private Optional<ProcessMap> spread(Shape shape, boolean idle) {
        MapRequest request = shape.request;
        int size = shape.alone.ranks().size();
        Optional<PerObject> perObject = request.needs().perObject();
        int perNode = perObject
                .map(rule -> pool.capacity().ranksOn(shape.alone.hosts().getFirst(), rule))
                .orElse(request.perNode());
        int least = Math.max(1, Math.min(size, perNode));
        int most = perNode > 0 ? perNode : request.byNode() ? 1 : size;
        Map<String, Integer> offer = new LinkedHashMap<>();
        long offered = 0;
        for (int i = next(0, idle); i >= 0 && (offered < size || most >= size); i = next(i + 1, idle)) {
            int room = Math.min(room(hosts.get(i), request, idle), perObject.isPresent() ? most : Integer.MAX_VALUE);
            if (room >= least && shape.allowed.test(hosts.get(i))) {
                if (Math.min(room, most) >= size) {
                    offer = Map.of(hosts.get(i), room);
                    offered = size;
                    break;
                }
                if (offered < size) {
                    offer.put(hosts.get(i), room);
                    offered += Math.min(room, most);
                }
            }
        }
        boolean enough = request.byNode()
                ? offer.values().stream().mapToLong(room -> room).sum() >= size
                : offered >= size;
        if (!enough) {
            return Optional.empty();
        }
        boolean asAlone = offer.size() == 1 && shape.alone.hosts().equals(List.copyOf(offer.keySet()));
        ProcessMap map = asAlone ? shape.alone : pool.mapOnto(request, shape.alone.programSizes(), offer);
        return fits(request, map, idle) ? Optional.of(map) : Optional.empty();
    }

    private int next(int from, boolean idle) {
        return !idle ? hostsWithRoom.nextSetBit(from) : from < hosts.size() ? from : -1;
    }

    /** A host's GPUs count only once they are known. */
    private HostRoom.Demand demand(String host, MapRequest request) {
        Needs needs = request.needs();
        OptionalInt gpus = needs.gpus() > 0 ? pool.capacity().gpus(host) : OptionalInt.empty();
        return new HostRoom.Demand(
                needs.cpus() > 1 ? pool.capacity().slotsFor(host, needs.cpus()) : 1,
                gpus.isPresent() ? needs.gpus() : 0,
                gpus.orElse(0));
    }

    /** How many of a launch's ranks fit on a host. */
    private int room(String host, MapRequest request, boolean idle) {
        Integer index = indexes.get(host);
        return index == null ? 0 : rooms.get(index).ranksThatFit(demand(host, request), idle);
    }

    private boolean fits(MapRequest request, ProcessMap map, boolean idle) {
        int[] counts = map.ranks().counts(map.hosts().size());
        for (int node = 0; node < counts.length; node++) {
            String host = map.hosts().get(node);
            Integer index = indexes.get(host);
            boolean takesAll = policy == Policy.KEPT
                    && (idle || index == null || rooms.get(index).isIdle());
            if (!takesAll && counts[node] > room(host, request, idle)) {
                return false;
            }
        }
        return true;
    }

    private Map<String, Reservation> take(MapRequest request, ProcessMap map) {
        Map<String, Reservation> taken = new HashMap<>();
        int[] counts = map.ranks().counts(map.hosts().size());
        boolean confined = policy == Policy.TASKS || request.needs().cpus() > 0;
        for (int node = 0; node < counts.length; node++) {
            String host = map.hosts().get(node);
            Integer index = indexes.get(host);
            if (index != null) {
                taken.put(host, rooms.get(index).take(counts[node], demand(host, request), confined));
                hostsWithRoom.set(index, rooms.get(index).hasRoom());
            }
        }
        return taken;
    }

    private void giveBack(String host, Reservation reservation) {
        int index = indexes.getOrDefault(host, 0);
        rooms.get(index).giveBack(reservation);
        hostsWithRoom.set(index, rooms.get(index).hasRoom());
    }
}
