package jlaunch.proxy.pmix;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.proxy.pmix.link.PmixProc;

/** The worlds of one job that a node knows, by name. A rank can reach no others, though their server may be its own. */
final class JobWorlds {
    private final Map<String, PmixWorld> worlds = new LinkedHashMap<>();

    /** Returns whether it is new. */
    boolean add(PmixWorld world) {
        return worlds.putIfAbsent(world.spec().name(), world) == null;
    }

    boolean has(String name) {
        return worlds.containsKey(name);
    }

    /** Whether all of these processes exist. */
    boolean hasAll(List<PmixProc> procs) {
        for (PmixProc proc : procs) {
            if (!has(proc.world()) || proc.rank() >= of(proc).spec().map().size()) {
                return false;
            }
        }
        return true;
    }

    /** The world of a process that exists. */
    PmixWorld of(PmixProc proc) {
        return Objects.requireNonNull(worlds.get(proc.world()));
    }

    Collection<PmixWorld> all() {
        return worlds.values();
    }

    List<PmixProc> everybody() {
        List<PmixProc> procs = new ArrayList<>();
        worlds.keySet().forEach(name -> procs.add(PmixProc.allOf(name)));
        return procs;
    }

    /** The nodes of the fleet on which these processes run. */
    SortedSet<Integer> nodesOf(List<PmixProc> procs) {
        SortedSet<Integer> nodes = new TreeSet<>();
        for (PmixProc proc : procs) {
            WorldSpec spec = of(proc).spec();
            if (proc.isAll()) {
                nodes.addAll(spec.nodes());
            } else {
                nodes.add(spec.nodes().get(spec.map().nodeOf(proc.rank())));
            }
        }
        return nodes;
    }

    /** The ranks on this node that a name covers. */
    List<Integer> localRanks(PmixProc proc) {
        if (!has(proc.world())) {
            return List.of();
        }
        PmixWorld world = of(proc);
        return proc.isAll() ? world.localRanks() : world.localRank(proc.rank()) < 0 ? List.of() : List.of(proc.rank());
    }
}
