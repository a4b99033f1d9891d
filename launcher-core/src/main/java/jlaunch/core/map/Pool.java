package jlaunch.core.map;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import jlaunch.api.Allocation;
import jlaunch.api.HostSlots;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.api.TaskPlan;
import jlaunch.api.Words;

/**
 * The hosts that launches may use, each under one name: a scheduler's allocation, from which host lists select; else
 * whatever hosts are named; else this machine, with a slot for each CPU.
 */
public final class Pool {
    private final Optional<Allocation> allocation;
    private final String hostName;
    private final NameLookup lookUp = new NameLookup();
    private final boolean pretend;
    private final HostNames names;
    private final List<HostEntry> entries;
    private final List<HostEntry> asListed;
    private final OptionalInt defaultRanks;
    private final Map<String, Integer> slots = new LinkedHashMap<>();
    private final Map<String, String> users = new HashMap<>();
    private final Map<String, Integer> ports = new HashMap<>();
    private final Map<String, Integer> grantedSlots = new LinkedHashMap<>();
    private final boolean isThisMachineAlone;
    private final int totalSlots;
    private final Capacity capacity;

    /**
     * Makes the pool.
     *
     * @param listed the hosts given for all launches, if any
     * @param pretend whether host names are only labels, never to be looked up
     */
    public Pool(Optional<Allocation> allocation, List<HostEntry> listed, boolean pretend, String hostName, int cpus) {
        this.allocation = allocation;
        this.hostName = hostName;
        this.pretend = pretend;
        asListed = listed;
        names = new HostNames(hostName, pretend ? _ -> Map.of() : lookUp::addresses);
        List<HostEntry> granted = new ArrayList<>();
        for (HostSlots host : allocation.map(Allocation::hosts).orElse(List.of())) {
            names.declare(host.host(), allocation.flatMap(Allocation::localHost).equals(Optional.of(host.host())));
            granted.add(HostEntry.of(host.host(), host.slots()));
            grantedSlots.merge(host.host(), host.slots(), Pool::sum);
        }
        isThisMachineAlone = listed.isEmpty() && allocation.isEmpty();
        if (!listed.isEmpty()) {
            entries = select(listed);
            defaultRanks = OptionalInt.empty();
        } else if (allocation.isPresent()) {
            entries = granted;
            defaultRanks = allocation.get().ranks();
        } else {
            names.declare(hostName, true);
            entries = List.of(HostEntry.of(hostName, cpus));
            defaultRanks = OptionalInt.of(1);
        }
        entries.forEach(entry -> slots.merge(entry.host(), entry.slots(), Pool::sum));
        totalSlots = slots.values().stream().reduce(0, Pool::sum);
        capacity = new Capacity(
                allocation.map(Allocation::tasks).orElse(TaskPlan.PLAIN),
                allocation.isPresent(),
                !listed.isEmpty(),
                slots);
    }

    private static int sum(int first, int second) {
        return Math.min(HostSlots.MAX_RANKS, first + second);
    }

    public Optional<Allocation> allocation() {
        return allocation;
    }

    /** By host, in order. */
    public Map<String, Integer> slots() {
        return slots;
    }

    /** A host's slots in the pool; for a host outside it, 0. */
    public int listedSlots(String host) {
        return slots.getOrDefault(host, 0);
    }

    /** A host's slots in the allocation, whatever a list says; else 0. */
    public int grantedSlots(String host) {
        return grantedSlots.getOrDefault(host, 0);
    }

    public Capacity capacity() {
        return capacity;
    }

    /** Every host that a launch may come to use. */
    public List<String> hostsOf(MapRequest request) {
        Set<String> hosts = new LinkedHashSet<>(request.allHosts().isEmpty() ? slots.keySet() : Set.of());
        select(request.hosts()).forEach(entry -> hosts.add(entry.host()));
        request.programs().forEach(program -> select(program.hosts()).forEach(entry -> hosts.add(entry.host())));
        hosts.removeIf(host -> isAvoided(request, host));
        return List.copyOf(hosts);
    }

    public int totalSlots() {
        return totalSlots;
    }

    /** The login names that host lists have given. */
    public Map<String, String> users() {
        return users;
    }

    /** The ports that host lists have given. */
    public Map<String, Integer> ports() {
        return ports;
    }

    /** By host, the name under which a launch lists it; if the launch lists none, the pool's own list counts. */
    public Map<String, HostAlias> aliases(List<HostEntry> listed) {
        Map<String, HostAlias> aliases = new HashMap<>();
        for (HostEntry entry : listed.isEmpty() ? asListed : listed) {
            Optional<HostAlias> alias = names.alias(entry.host());
            if (alias.isPresent()) {
                aliases.putIfAbsent(names.known(entry.host()).orElseThrow(), alias.get());
            }
        }
        return aliases;
    }

    /** Whether a host's proxy can run in this process. */
    public boolean isLocal(String host) {
        Optional<String> local = allocation.isPresent() ? allocation.get().localHost() : names.own();
        return local.equals(Optional.of(host)) && !users.containsKey(host);
    }

    /** The names for which mapping this launch would block, unless {@link #lookUp} is given them first. */
    public List<String> namesToLookUp(MapRequest request) {
        List<String> unknown = new ArrayList<>();
        request.hosts().forEach(entry -> unknown.add(entry.host()));
        request.programs().forEach(program -> program.hosts().forEach(entry -> unknown.add(entry.host())));
        unknown.removeIf(host -> pretend
                || host.startsWith(HostEntry.RELATIVE)
                || names.known(host).isPresent());
        if (!unknown.isEmpty()) { // It may be another name of one of these.
            unknown.addAll(grantedSlots.keySet());
        }
        unknown.removeIf(lookUp::hasAsked);
        return unknown;
    }

    /** Blocks briefly, and returns how many of the names have an address. Any thread may call it. */
    public int lookUp(List<String> hosts) {
        return lookUp.addresses(hosts).size();
    }

    /** The map of a launch that has the pool to itself. */
    public ProcessMap map(MapRequest request) {
        MapRequest selected = request.mapHosts(list -> arranged(request, usable(request, select(list))));
        int ownSlots = isThisMachineAlone ? request.rules().ownSlots() : 0;
        return ownSlots > 0
                ? capacity.map(
                        selected, usable(request, List.of(HostEntry.of(hostName, ownSlots))), OptionalInt.empty())
                : capacity.map(selected, arranged(request, usable(request, entries)), defaultRanks);
    }

    /** For Open MPI a list can only narrow an allocation down, and version 4 has an order of its own. */
    private List<HostEntry> arranged(MapRequest request, List<HostEntry> list) {
        MapRequest.Placing placing = request.rules().placing();
        if (placing == MapRequest.Placing.TURNS) {
            return list;
        }
        Map<String, HostEntry> listed = new LinkedHashMap<>();
        for (HostEntry entry : HostEntry.oncePerHost(list)) {
            int most = grantedSlots.getOrDefault(entry.host(), entry.slots());
            listed.put(entry.host(), most < entry.slots() ? entry.withSlots(most) : entry);
        }
        List<HostEntry> arranged = new ArrayList<>();
        if (placing == MapRequest.Placing.SORTED_SLOTS) {
            names.own().map(listed::remove).ifPresent(arranged::add);
            grantedSlots.keySet().stream()
                    .map(listed::remove)
                    .filter(Objects::nonNull)
                    .forEach(arranged::add);
        }
        arranged.addAll(listed.values());
        return arranged;
    }

    /** The map of a launch on so many slots of some hosts, with the program sizes of its own map. */
    public ProcessMap mapOnto(MapRequest request, List<Integer> sizes, Map<String, Integer> free) {
        List<HostEntry> available = new ArrayList<>();
        free.forEach((host, count) -> available.add(HostEntry.of(host, count)));
        List<MapRequest.Program> programs = sizes.stream()
                .map(size -> new MapRequest.Program(size, List.of()))
                .toList();
        return Mapper.map(request.withPrograms(programs, 0).mapHosts(_ -> List.of()), available, OptionalInt.empty());
    }

    /** The hosts onto which a launch may be moved: none if one of its programs names its own. */
    public Predicate<String> candidates(MapRequest request) {
        if (request.programs().stream().anyMatch(program -> !program.hosts().isEmpty())) {
            return _ -> false;
        }
        Set<String> listed = new HashSet<>();
        select(request.hosts()).forEach(entry -> listed.add(entry.host()));
        return host -> (listed.isEmpty() || listed.contains(host)) && !isAvoided(request, host);
    }

    private boolean isAvoided(MapRequest request, String host) {
        return request.rules().avoidLocal() && names.own().equals(Optional.of(host));
    }

    private List<HostEntry> usable(MapRequest request, List<HostEntry> list) {
        if (!request.rules().avoidLocal() || list.isEmpty()) {
            return list;
        }
        List<HostEntry> others =
                list.stream().filter(entry -> !isAvoided(request, entry.host())).toList();
        if (others.isEmpty()) {
            throw LaunchException.input("-nolocal leaves no host: " + hostName + " is the only one");
        }
        return others;
    }

    private List<HostEntry> select(List<HostEntry> given) {
        if (given.isEmpty()) {
            return given;
        }
        List<HostEntry> listed = absolute(given);
        names.learn(listed.stream().map(HostEntry::host).toList(), allocation.isEmpty());
        List<HostEntry> selected = new ArrayList<>(listed.size());
        for (HostEntry entry : listed) {
            String name = names.known(entry.host()).orElseThrow(() -> outside(entry.host()));
            if (!entry.user().isEmpty()) {
                users.putIfAbsent(name, entry.user());
            }
            if (entry.login().port() != 0) {
                ports.putIfAbsent(name, entry.login().port());
            }
            Integer granted = entry.hasOwnSlots() ? grantedSlots.get(name) : null;
            selected.add((granted == null ? entry : entry.withSlots(granted)).named(name));
        }
        return selected;
    }

    /** With a name in place of each {@code +nK}, which counts in the allocation, or else in the pool's own list. */
    private List<HostEntry> absolute(List<HostEntry> listed) {
        if (listed.stream().noneMatch(entry -> entry.host().startsWith(HostEntry.RELATIVE))) {
            return listed;
        }
        List<String> known = List.copyOf((allocation.isPresent() ? grantedSlots : slots).keySet());
        List<HostEntry> named = new ArrayList<>();
        for (HostEntry entry : listed) {
            String host = entry.host();
            if (host.startsWith(HostEntry.RELATIVE)) {
                if (known.isEmpty()) {
                    throw LaunchException.input(Words.excerpt(host) + " needs a batch job or a host file to count in");
                }
                String index = host.substring(HostEntry.RELATIVE.length());
                host = known.get(Words.number("the number in " + Words.excerpt(host), index, 0, known.size() - 1));
            }
            named.add(entry.named(host));
        }
        return named;
    }

    private LaunchException outside(String host) {
        Allocation granted = allocation.orElseThrow();
        List<String> hosts =
                granted.hosts().stream().map(HostSlots::host).distinct().toList();
        return LaunchException.input(
                host + " is not in the allocation, which is " + Hostlist.fold(hosts) + " (" + granted.reason() + ")");
    }
}
