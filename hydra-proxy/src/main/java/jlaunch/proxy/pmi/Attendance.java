package jlaunch.proxy.pmi;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import jlaunch.control.protocol.Phase;

/**
 * Which ranks of a world on this node have initialised MPI, and which ranks anywhere have left. {@code MPI_Init} is
 * collective, and some libraries wait for each other in shared memory where no server sees it. So once a rank has left
 * after fewer initialisations than another has begun, the job can only hang, and it is ended here.
 */
public final class Attendance {
    private static final class Presence {
        int inits;
        boolean open;
        int barriers;
    }

    private final int world;
    private final JobServices job;
    private final Map<Integer, Presence> local = new HashMap<>();
    private final TreeSet<Integer> departed = new TreeSet<>();
    private final TreeSet<Integer> dead = new TreeSet<>();
    private Runnable onFirstInit = () -> {};
    private int mostInits;
    private int earliestLeaver = -1;
    private int earliestLeaverInits = Integer.MAX_VALUE;

    public Attendance(int world, JobServices job) {
        this.world = world;
        this.job = job;
    }

    public void onFirstInit(Runnable action) {
        onFirstInit = action;
    }

    /** A library that says so twice, as after a failed try at another protocol version, has initialised once. */
    public void initialised(int rank) {
        Presence presence = of(rank);
        if (!presence.open) {
            presence.open = true;
            if (mostInits == 0) {
                onFirstInit.run();
            }
            mostInits = Math.max(mostInits, ++presence.inits);
            checkLeaver();
        }
    }

    public void finalised(int rank) {
        of(rank).open = false;
    }

    /** Counts a barrier that a rank enters, with 1, or leaves, with -1. */
    public void waiting(int rank, int change) {
        of(rank).barriers += change;
    }

    public int inits(int rank) {
        return of(rank).inits;
    }

    /** Whether the rank has initialised and not finalised. */
    public boolean isOpen(int rank) {
        return of(rank).open;
    }

    public Phase phase(int rank) {
        Presence presence = of(rank);
        if (presence.barriers > 0) {
            return Phase.IN_BARRIER;
        }
        return presence.open ? Phase.RUNNING : presence.inits > 0 ? Phase.FINALIZED : Phase.STARTED;
    }

    public void departed(int rank, int inits, boolean failed) {
        departed.add(rank);
        if (failed) {
            dead.add(rank);
        }
        if (inits < earliestLeaverInits) {
            earliestLeaver = rank;
            earliestLeaverInits = inits;
            checkLeaver();
        }
    }

    /** Ends the job if a barrier that is still open needs a rank that has left. */
    void checkBarrier(RankGroup group) {
        for (int rank : departed) {
            if (group.contains(rank)) {
                job.abort(world, rank, 1, "has ended, so the barrier in which other ranks wait cannot complete");
                return;
            }
        }
    }

    /** The value of {@code PMI_dead_processes}. */
    String deadRanks() {
        return String.join(",", dead.stream().map(String::valueOf).toList());
    }

    private void checkLeaver() {
        if (mostInits > earliestLeaverInits) {
            job.abort(world, earliestLeaver, 1, "exited without calling MPI_Init, in which other ranks wait for it");
        }
    }

    private Presence of(int rank) {
        return local.computeIfAbsent(rank, _ -> new Presence());
    }
}
