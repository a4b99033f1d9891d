package jlaunch.proxy.node;

import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.linux.Orphans;
import jlaunch.platform.linux.Proc;
import jlaunch.platform.linux.Signals;

/**
 * Kills what ranks leave behind. The proxy adopts orphans, so once a rank is gone each of its descendants is a child of
 * the proxy or lies below one, whatever session it has made for itself. Killing those children hands the proxy the next
 * generation, until none is left.
 */
final class Strays {
    /** A process that survives SIGKILL this long is stuck in the kernel, or is another user's by now. */
    private static final int PATIENCE_MILLIS = 3000;

    /** Pids cannot go all the way round in this time. */
    private static final long RECENT_NANOS = 1_000_000_000L;

    private final Node node;
    private final Orphans orphans;
    private final int firstPid;
    private final long since = System.nanoTime();
    private final long sinceTicks;

    /** Covers the processes that start after this one, which has just started. */
    Strays(Node node, Orphans orphans, int firstPid, long sinceTicks) {
        this.node = node;
        this.orphans = orphans;
        this.firstPid = firstPid;
        this.sinceTicks = sinceTicks;
    }

    /** The same for the processes that start after a later one. */
    Strays after(int pid) {
        return new Strays(node, orphans, pid, sinceTicks);
    }

    /** Kills the strays that pass a test of pid and session, which runs off the loop; then runs the action. */
    void sweep(BiPredicate<Integer, Integer> belongs, Runnable then) {
        if (orphans.areNoneBut(node.children()::isWatched)) {
            node.loop().post(then);
        } else {
            new Sweep(belongs, then).scan();
        }
    }

    /** At least the processes that this covers. */
    List<Integer> candidates() {
        return System.nanoTime() - since < RECENT_NANOS ? Proc.startedAfter(firstPid) : Proc.all();
    }

    private boolean killSome(BiPredicate<Integer, Integer> belongs) {
        boolean any = false;
        for (int pid : candidates()) {
            Optional<Proc.Stat> stat =
                    node.children().isWatched(pid) || !Proc.isChild(pid) ? Optional.empty() : Proc.stat(pid);
            // An older child came with the process, as in "exec jlaunch > >(tee log)".
            if (stat.isPresent()
                    && stat.get().started() >= sinceTicks
                    && belongs.test(pid, stat.get().session())) {
                if (stat.get().group() == pid) {
                    Signals.sendToGroup(pid, Signals.KILL);
                }
                Signals.send(pid, Signals.KILL);
                any = true;
            }
        }
        return any;
    }

    /** Scans again after each child's end, until a scan finds nothing or patience runs out. */
    private final class Sweep {
        private final BiPredicate<Integer, Integer> belongs;
        private final Runnable afterExit = this::childEnded;
        private final Deadline patience = new Deadline(node.loop());
        private boolean scanning;
        private boolean endedDuringScan;

        Sweep(BiPredicate<Integer, Integer> belongs, Runnable then) {
            this.belongs = belongs;
            patience.set(PATIENCE_MILLIS, then);
        }

        void scan() {
            scanning = true;
            endedDuringScan = false;
            node.children().onNextExit(afterExit);
            node.loop().offload(() -> killSome(belongs), this::scanned, _ -> scanned(false));
        }

        private void scanned(boolean found) {
            scanning = false;
            if (patience.isSet() && !found) {
                patience.expire();
            } else if (endedDuringScan) {
                childEnded();
            }
        }

        private void childEnded() {
            endedDuringScan = true;
            if (patience.isSet() && !scanning) {
                scan();
            }
        }
    }
}
