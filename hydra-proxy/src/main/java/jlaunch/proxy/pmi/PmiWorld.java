package jlaunch.proxy.pmi;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.WorldSpec;
import org.jspecify.annotations.Nullable;

/**
 * What PMI-1 and PMI-2 share for one world on one node: the key-value space, barriers and node attributes. A get is
 * answered from the node's own copy; a barrier sends one message when the node's last rank has entered. No I/O.
 */
public final class PmiWorld {
    final WorldSpec spec;
    final JobServices job;
    final Attendance attendance;

    private final List<Integer> localRanks;
    private final KeyValueSpace store;
    private final Map<String, Barrier> filling = new HashMap<>();
    private final List<Barrier> open = new ArrayList<>();
    private final Map<String, String> nodeAttributes = new HashMap<>();
    private final Map<String, List<Consumer<String>>> awaitingAttribute = new HashMap<>();
    private final boolean tracing;
    private @Nullable Boolean mpichClients;

    public PmiWorld(WorldSpec spec, List<Integer> localRanks, Attendance attendance, JobServices job) {
        this.spec = spec;
        this.localRanks = localRanks;
        this.attendance = attendance;
        this.job = job;
        store = new KeyValueSpace(spec.preset());
        tracing = spec.isTraced();
        mpichClients = spec.pmix().offered() ? null : true; // Only MPICH's family is known to do without PMIx.
    }

    /** Whether it is known if the ranks' PMI client is that of MPICH's family. */
    public boolean knowsItsClients() {
        return mpichClients != null;
    }

    public void clientsAre(boolean mpich) {
        mpichClients = mpich;
    }

    /** Every client asks for 1.1. MPICH's needs the answer 1.2 to use group barriers, and Flux's refuses that answer. */
    String subversion() {
        return Boolean.TRUE.equals(mpichClients) ? "2" : "1";
    }

    /** After a rank has departed: ends the job if an open barrier needs it. */
    public void checkBarriers() {
        open.forEach(barrier -> attendance.checkBarrier(barrier.group));
    }

    public Optional<String> describeMiss() {
        return store.describeMiss();
    }

    void put(String key, String value) {
        store.put(key, value);
    }

    @Nullable
    String get(String key) {
        return key.equals("PMI_dead_processes") ? attendance.deadRanks() : store.get(key);
    }

    /** Holds a rank until all of its group have entered with the same tag. */
    void barrier(int rank, String groupName, String tag, Runnable release) {
        RankGroup group = RankGroup.parse(groupName, tag, spec, localRanks);
        Barrier barrier = filling.get(group.key());
        if (barrier == null) {
            barrier = new Barrier(group);
            filling.put(group.key(), barrier);
            open.add(barrier);
            attendance.checkBarrier(group);
        }
        if (!group.contains(rank) || barrier.waiting.putIfAbsent(rank, release) != null) {
            throw LaunchException.input("it entered a barrier twice, or one of a group that it is not in");
        }
        attendance.waiting(rank, 1);
        if (barrier.waiting.size() == group.here()) {
            filling.remove(group.key());
            job.fence(group.key(), group.nodes(), store.share(group.members() == null), barrier::release);
        }
    }

    void putNodeAttribute(String key, String value) {
        nodeAttributes.put(key, value);
        List<Consumer<String>> waiting = awaitingAttribute.remove(key);
        if (waiting != null) {
            waiting.forEach(reply -> reply.accept(value));
        }
    }

    @Nullable
    String nodeAttribute(String key) {
        return nodeAttributes.get(key);
    }

    void awaitNodeAttribute(String key, Consumer<String> reply) {
        awaitingAttribute.computeIfAbsent(key, _ -> new ArrayList<>()).add(reply);
    }

    void trace(int rank, String direction, PmiMessage message) {
        if (tracing) {
            job.notice(
                    Event.Notice.Kind.REPORT, "PMI [" + spec.label(rank) + "] " + direction + " " + message.describe());
        }
    }

    private final class Barrier {
        final RankGroup group;
        final Map<Integer, Runnable> waiting = new LinkedHashMap<>();

        Barrier(RankGroup group) {
            this.group = group;
        }

        void release(byte[] shared) {
            open.remove(this);
            if (group.nodes().length > 1) {
                store.merge(shared);
            }
            waiting.forEach((rank, release) -> {
                attendance.waiting(rank, -1);
                release.run();
            });
        }
    }
}
