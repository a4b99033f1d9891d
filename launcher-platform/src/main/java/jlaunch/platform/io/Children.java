package jlaunch.platform.io;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import jlaunch.platform.linux.Affinity;
import jlaunch.platform.linux.Reaped;
import jlaunch.platform.linux.Signals;

/** Waits for child processes, and reports their ends on the event loop in the order in which they happened, but for those that it {@linkplain #follow follows}. */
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

    /** Each costs a thread. A node that runs more at once has a CPU free for whichever thread wakes. */
    private static final int MOST_FOLLOWED = 16;

    /** The wait for any child sees the end of a followed one too, and leaves that to its thread for so long. */
    private static final long STEP_ASIDE_NANOS = 4_000_000;

    private final EventLoop loop;
    private final boolean ownsProcess;
    private final Map<Integer, Watched> watched = new ConcurrentHashMap<>();
    private final Set<Integer> followed = ConcurrentHashMap.newKeySet();
    private final Set<Runnable> awaitingAnyExit = new LinkedHashSet<>();
    private final AtomicInteger starting = new AtomicInteger();
    private final AtomicLong reaped = new AtomicLong();
    /** Ends that reached the loop during a start, and so may be ahead of the news of their own start. */
    private final Map<Integer, End> early = new HashMap<>();

    private final Lane reaper;
    private boolean reaping;
    private boolean watchedWhileReaping;

    private record Watched(Consumer<Exit> onExit, long inheritedPeakKib) {}

    /** @param number how many children had been reaped with this one */
    private record End(Reaped child, long number) {}

    /**
     * @param ownsProcess whether jlaunch has the JVM to itself. One thread at a time then waits for every child, adopted ones too.
     *     Inside another program each child gets a thread, and that program's children are left alone.
     */
    public Children(EventLoop loop, boolean ownsProcess) {
        this.loop = loop;
        this.ownsProcess = ownsProcess;
        reaper = new Lane(loop);
    }

    /**
     * Starts a child, on a thread that may block. If that gives a pid, {@code started} gets it on the loop, and should
     * {@link #watch} it. Returns the pid, or minus errno.
     */
    public int start(IntSupplier spawn, IntConsumer started) {
        return start(spawn, started, loop::post);
    }

    /** The same for a caller that takes the news to the loop itself, as it must whether or not the start fails. */
    public int start(IntSupplier spawn, IntConsumer started, Consumer<Runnable> toLoop) {
        long reapedBefore = reaped.get();
        starting.incrementAndGet();
        int pid = -1;
        try {
            pid = spawn.getAsInt();
            return pid;
        } finally {
            int result = pid;
            toLoop.accept(() -> settle(result, reapedBefore, started));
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
            awaitAlone(pid);
        } else if (reaping) {
            watchedWhileReaping = true;
        } else {
            reap();
        }
    }

    /**
     * As {@link #watch}, for a child whose end may start the next. The thread that started it waits for it, and so wakes on
     * the CPU that it leaves; the kernel would wake another thread where that last ran, behind some other child.
     */
    public void follow(int pid, Consumer<Exit> onExit) {
        watch(pid, onExit);
        if (ownsProcess && followed.size() < MOST_FOLLOWED) {
            awaitAlone(pid);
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

    private void awaitAlone(int pid) {
        followed.add(pid);
        new Lane(loop).submit(() -> {
            Optional<End> end = Affinity.beside(pid, () -> Reaped.await(pid)).map(this::numbered);
            followed.remove(pid);
            return () -> end.ifPresent(this::ended);
        });
    }

    private void reap() {
        reaping = true;
        watchedWhileReaping = false;
        reaper.submit(() -> {
            List<End> ends = awaitOthers();
            return () -> reaped(ends);
        });
    }

    /** Waits until some child that is not followed has ended, and reaps all that have. */
    private List<End> awaitOthers() {
        List<End> ends = new ArrayList<>();
        for (int pid; (pid = Reaped.next(ends.isEmpty())) > 0; ) {
            if (!followed.contains(pid)) {
                Reaped.take(pid).map(this::numbered).ifPresent(ends::add);
            } else if (ends.isEmpty()) {
                LockSupport.parkNanos(STEP_ASIDE_NANOS);
            } else {
                break;
            }
        }
        return ends;
    }

    /** No ends mean that there was no child. The next wait begins first, so that this thread is free for what follows. */
    private void reaped(List<End> ends) {
        reaping = false;
        if (!ends.isEmpty() || watchedWhileReaping) {
            reap();
        }
        ends.forEach(this::ended);
    }

    private End numbered(Reaped child) {
        return new End(child, reaped.incrementAndGet());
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
