package jlaunch.proxy.pmix;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import jlaunch.control.protocol.RankMap;
import jlaunch.proxy.pmi.JobServices;
import jlaunch.proxy.pmix.link.PmixProc;

/**
 * The collectives of one job that this node has entered. libpmix stops waiting for a local rank that dies, but only
 * enters for a node on which some member is left. A collective that needs a node with none ends the job.
 */
final class Meetings {
    private final JobWorlds worlds;
    private final JobServices job;
    private final List<List<PmixProc>> open = new ArrayList<>();

    /** By a world's name, how many of its ranks have failed on each of its nodes. */
    private final Map<String, int[]> failures = new HashMap<>();

    /** For each node on which a world has no rank left, the last that failed. */
    private final List<PmixProc> lastOnTheirNodes = new ArrayList<>();

    Meetings(JobWorlds worlds, JobServices job) {
        this.worlds = worlds;
        this.job = job;
    }

    /** Waits for the nodes of all these processes, which exist, and gives the bytes that they brought. */
    void enter(String what, List<PmixProc> procs, byte[] data, Consumer<byte[]> done) {
        SortedSet<String> members = new TreeSet<>();
        procs.forEach(proc -> members.add(worlds.of(proc).spec().number() + "." + (proc.isAll() ? "*" : proc.rank())));
        open.add(procs);
        countWaiting(procs, 1);
        check(procs);
        job.fence("pmix " + what + members, Ints.toArray(worlds.nodesOf(procs)), data, all -> {
            open.remove(procs);
            countWaiting(procs, -1);
            done.accept(all);
        });
    }

    void failed(PmixProc rank) {
        RankMap map = worlds.of(rank).spec().map();
        int nodes = worlds.of(rank).spec().nodes().size();
        int node = map.nodeOf(rank.rank());
        if (++failures.computeIfAbsent(rank.world(), _ -> new int[nodes])[node] == map.counts(nodes)[node]) {
            lastOnTheirNodes.add(rank);
            open.forEach(this::check);
        }
    }

    private void check(List<PmixProc> procs) {
        for (PmixProc last : lastOnTheirNodes) {
            int node = worlds.nodesOf(List.of(last)).first();
            List<PmixProc> there = procs.stream()
                    .filter(proc -> worlds.nodesOf(List.of(proc)).contains(node))
                    .toList();
            if (!there.isEmpty() && there.stream().allMatch(proc -> proc.world().equals(last.world()))) {
                job.abort(
                        worlds.of(last).spec().number(),
                        last.rank(),
                        1,
                        "has ended, so the barrier in which other ranks wait cannot complete");
            }
        }
    }

    private void countWaiting(List<PmixProc> procs, int change) {
        for (PmixProc proc : procs) {
            worlds.localRanks(proc).forEach(rank -> worlds.of(proc).attendance().waiting(rank, change));
        }
    }
}
