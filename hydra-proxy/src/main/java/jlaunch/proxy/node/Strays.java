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

    /** Kills the strays that pass a test, which runs off the loop; then runs the action. */
    void sweep(BiPredicate<Integer, Proc.Stat> belongs, Runnable then) {
        Deadline patience = new Deadline(node.loop());
        Runnable callOff = await((pid, stat) -> belongs.test(pid, stat) && kill(pid, stat), patience::expire);
        patience.set(PATIENCE_MILLIS, () -> {
            callOff.run();
            then.run();
        });
    }

    /**
     * Runs the action, never before it returns, once no stray passes a test, which runs off the loop. Returns what calls the
     * wait off.
     */
    Runnable await(BiPredicate<Integer, Proc.Stat> isAwaited, Runnable then) {
        Wait wait = new Wait(isAwaited, then);
        if (orphans.areNoneBut(node.children()::isWatched)) {
            node.loop().post(() -> wait.scanned(false));
        } else {
            wait.scan();
        }
        return () -> wait.over = true;
    }

    /** At least the processes that this covers. */
    List<Integer> candidates() {
        return System.nanoTime() - since < RECENT_NANOS ? Proc.startedAfter(firstPid) : Proc.all();
    }

    private static boolean kill(int pid, Proc.Stat stat) {
        if (stat.group() == pid) {
            Signals.sendToGroup(pid, Signals.KILL);
        }
        Signals.send(pid, Signals.KILL);
        return true;
    }

    /** Tests them all. */
    private boolean anyPasses(BiPredicate<Integer, Proc.Stat> test) {
        boolean any = false;
        for (int pid : candidates()) {
            Optional<Proc.Stat> stat =
                    node.children().isWatched(pid) || !Proc.isChild(pid) ? Optional.empty() : Proc.stat(pid);
            // An older child came with the process, as in "exec jlaunch > >(tee log)".
            any |= stat.isPresent() && stat.get().started() >= sinceTicks && test.test(pid, stat.get());
        }
        return any;
    }

    /** Scans again after each child's end, until a scan finds nothing. */
    private final class Wait {
        private final BiPredicate<Integer, Proc.Stat> isAwaited;
        private final Runnable then;
        private final Runnable afterExit = this::childEnded;
        private boolean scanning;
        private boolean endedDuringScan;
        private boolean foundBefore = true;
        private boolean over;

        Wait(BiPredicate<Integer, Proc.Stat> isAwaited, Runnable then) {
            this.isAwaited = isAwaited;
            this.then = then;
        }

        void scan() {
            scanning = true;
            endedDuringScan = false;
            node.children().onNextExit(afterExit);
            node.loop().offload(() -> anyPasses(isAwaited), this::scanned, _ -> scanned(false));
        }

        private void scanned(boolean found) {
            scanning = false;
            // What ended may have left children that were adopted behind the scan. Others end all the time, so look
            // once.
            boolean again = endedDuringScan && (found || foundBefore);
            foundBefore = found;
            if (again) {
                childEnded();
            } else if (!over && !found) {
                over = true;
                then.run();
            }
        }

        private void childEnded() {
            endedDuringScan = true;
            if (!over && !scanning) {
                scan();
            }
        }
    }
}
