package jlaunch.proxy.pmix;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.proxy.pmi.JobServices;
import jlaunch.proxy.pmix.link.PmixProc;

/**
 * The collectives of one job that this node has entered. libpmix stops waiting for a local rank that dies, but only
 * enters for a node on which some member is left. So when a node has none, the others meet anew without it. They all
 * hear of failures and of completed fences in the same order, and so agree on which attempt counts.
 */
final class Meetings {
    private final JobWorlds worlds;
    private final JobServices job;
    private final List<Meeting> open = new ArrayList<>();

    /** By a world's name, how many ranks each of its nodes has that have not failed. Only for one with a failure. */
    private final Map<String, int[]> left = new HashMap<>();

    private final class Meeting {
        final String what;
        final List<PmixProc> procs;
        final byte[] data;
        final Consumer<byte[]> done;
        int nodesAwaited;

        Meeting(String what, List<PmixProc> procs, byte[] data, Consumer<byte[]> done) {
            this.what = what;
            this.procs = procs;
            this.data = data;
            this.done = done;
        }

        void attempt() {
            SortedSet<String> members = new TreeSet<>();
            SortedSet<Integer> nodes = new TreeSet<>();
            for (PmixProc proc : procs) {
                WorldSpec spec = worlds.of(proc).spec();
                members.add(spec.number() + "." + (proc.isAll() ? "*" : proc.rank()));
                int[] counts = left.get(proc.world());
                int first = proc.isAll() ? 0 : spec.map().nodeOf(proc.rank());
                for (int node = first; node < (proc.isAll() ? spec.nodes().size() : first + 1); node++) {
                    if (counts == null || counts[node] > 0) {
                        nodes.add(spec.nodes().get(node));
                    }
                }
            }
            if (nodes.size() == nodesAwaited || nodes.isEmpty()) {
                return;
            }
            nodesAwaited = nodes.size();
            job.fence("pmix " + what + members + " of " + nodes.size(), Ints.toArray(nodes), data, all -> {
                if (nodes.size() == nodesAwaited && open.remove(this)) {
                    countWaiting(procs, -1);
                    done.accept(all);
                }
            });
        }
    }

    Meetings(JobWorlds worlds, JobServices job) {
        this.worlds = worlds;
        this.job = job;
    }

    /** Waits for the nodes of all these processes, which exist, and gives the bytes that they brought. */
    void enter(String what, List<PmixProc> procs, byte[] data, Consumer<byte[]> done) {
        Meeting meeting = new Meeting(what, procs, data, done);
        open.add(meeting);
        countWaiting(procs, 1);
        meeting.attempt();
    }

    void failed(PmixProc rank) {
        WorldSpec spec = worlds.of(rank).spec();
        int[] counts = left.computeIfAbsent(
                rank.world(), _ -> spec.map().counts(spec.nodes().size()));
        if (--counts[spec.map().nodeOf(rank.rank())] == 0) {
            List.copyOf(open).forEach(Meeting::attempt);
        }
    }

    private void countWaiting(List<PmixProc> procs, int change) {
        for (PmixProc proc : procs) {
            worlds.localRanks(proc).forEach(rank -> worlds.of(proc).attendance().waiting(rank, change));
        }
    }
}
