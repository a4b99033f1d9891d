package jlaunch.platform.io;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import jlaunch.platform.linux.Reaped;
import jlaunch.platform.linux.Signals;

/** Waits for child processes, and reports their ends on the event loop in the order in which they happened. */
public final class Children {
    /**
     * How a process ended, and what it used together with the descendants that it waited for.
     *
     * @param peakIsBound whether its program's peak may have been less; see {@link Reaped#inheritedPeakKib}
     */
    public record Exit(
            int waitStatus, long cpuMillis, long peakKib, boolean peakIsBound, Optional<Reaped.Overrun> overrun) {
        public Exit(int waitStatus) {
            this(waitStatus, 0, 0, true, Optional.empty());
        }

        /** The signal that killed it, or 0. */
        public int signal() {
            return waitStatus & 0x7F;
        }

        /** As a shell gives it: the exit code, or 128 plus the signal. */
        public int status() {
            return signal() != 0 ? 128 + signal() : (waitStatus >> 8) & 0xFF;
        }

        public String describe() {
            String core = (waitStatus & 0x80) != 0 ? " (core dumped)" : "";
            return (signal() != 0 ? "was killed by " + Signals.name(signal()) + core : "exited with status " + status())
                    + (overrun.isPresent() ? " at its " + overrun.get().describe() : "");
        }
    }

    private final EventLoop loop;
    private final boolean ownsProcess;
    private final Map<Integer, Watched> watched = new ConcurrentHashMap<>();
    private final Set<Runnable> awaitingAnyExit = new LinkedHashSet<>();
    private final Semaphore newChildren = new Semaphore(0);
    private final AtomicInteger starting = new AtomicInteger();
    private final AtomicLong reaped = new AtomicLong();
    /** Ends that reached the loop during a start, and so may be ahead of the news of their own start. */
    private final Map<Integer, End> early = new HashMap<>();

    private boolean reaping;

    private record Watched(Consumer<Exit> onExit, long inheritedPeakKib) {}

    /** @param number how many children had been reaped with this one */
    private record End(Reaped child, long number) {}

    /**
     * @param ownsProcess whether jlaunch has the JVM to itself. One thread then waits for every child, adopted ones too.
     *     Inside another program each child gets a thread, and that program's children are left alone.
     */
    public Children(EventLoop loop, boolean ownsProcess) {
        this.loop = loop;
        this.ownsProcess = ownsProcess;
    }

    /**
     * Starts a child, on a thread that may block. If that gives a pid, {@code started} gets it on the loop, and should
     * {@link #watch} it. Returns the pid, or minus errno.
     */
    public int start(IntSupplier spawn, IntConsumer started) {
        long reapedBefore = reaped.get();
        starting.incrementAndGet();
        int pid = -1;
        try {
            pid = spawn.getAsInt();
            return pid;
        } finally {
            int result = pid;
            loop.post(() -> settle(result, reapedBefore, started));
        }
    }

    private void settle(int pid, long reapedBefore, IntConsumer started) {
        End end = early.remove(pid);
        if (starting.decrementAndGet() == 0) {
            early.clear();
        }
        if (pid > 0) {
            started.accept(pid);
        }
        if (end != null && end.number > reapedBefore) { // An earlier one is of another process with that pid.
            ended(end);
        }
    }

    /** Call it in the same turn of the loop that learnt of the child. */
    public void watch(int pid, Consumer<Exit> onExit) {
        watched.put(pid, new Watched(onExit, Reaped.inheritedPeakKib()));
        if (!ownsProcess) {
            Threads.start("child", () -> report(Reaped.await(pid)));
            return;
        }
        if (!reaping) {
            reaping = true;
            Threads.start("children", this::reapAll);
        }
        if (newChildren.availablePermits() == 0) {
            newChildren.release();
        }
    }

    public boolean ownsProcess() {
        return ownsProcess;
    }

    /** Any thread may ask. */
    public boolean isWatched(int pid) {
        return watched.containsKey(pid);
    }

    /** Runs an action once, however often it is given, when any child ends. */
    public void onNextExit(Runnable action) {
        awaitingAnyExit.add(action);
    }

    private void reapAll() {
        while (true) {
            newChildren.acquireUninterruptibly();
            while (report(Reaped.await(-1))) {}
        }
    }

    private boolean report(Optional<Reaped> child) {
        if (child.isPresent()) {
            End end = new End(child.get(), reaped.incrementAndGet());
            loop.post(() -> ended(end));
        }
        return child.isPresent();
    }

    private void ended(End end) {
        Reaped child = end.child;
        List<Runnable> waiting = List.copyOf(awaitingAnyExit);
        awaitingAnyExit.clear();
        Watched watch = watched.remove(child.pid());
        if (watch != null) {
            boolean bound = child.peakKib() <= watch.inheritedPeakKib;
            watch.onExit.accept(
                    new Exit(child.waitStatus(), child.cpuMillis(), child.peakKib(), bound, child.overrun()));
        } else if (starting.get() > 0) {
            early.put(child.pid(), end);
        }
        waiting.forEach(Runnable::run);
    }
}
