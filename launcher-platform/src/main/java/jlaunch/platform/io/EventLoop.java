package jlaunch.platform.io;

import java.util.Arrays;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jlaunch.api.LaunchException;
import jlaunch.platform.linux.Epoll;
import org.jspecify.annotations.Nullable;

/**
 * The one thread on which a launcher or a proxy keeps all of its state. It sleeps until a descriptor is ready, a timer is
 * due or another thread {@linkplain #post posts} a task; everything else here must be called on that thread.
 */
public final class EventLoop implements AutoCloseable {
    /** A wait that overruns by this much means that the process was suspended. */
    private static final long SUSPENDED_NANOS = 2_000_000_000L;

    private static final int TASKS_BETWEEN_POLLS = 1024;

    private final Kernel kernel;
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean asleep = new AtomicBoolean();
    private final TreeSet<Timer> timers = new TreeSet<>();
    private @Nullable Watch[] watches = new Watch[64];
    private Runnable beforeSleep = () -> {};
    private long timersMade;
    private long suspendedNanos;
    private boolean stopped;

    public EventLoop() {
        this(new LinuxKernel());
    }

    public EventLoop(Kernel kernel) {
        this.kernel = kernel;
    }

    public Kernel kernel() {
        return kernel;
    }

    /** Runs a task soon, after those posted before it. Any thread may call this. */
    public void post(Runnable task) {
        tasks.add(task);
        if (asleep.compareAndSet(true, false)) {
            kernel.wake();
        }
    }

    /** Does work that may block on another thread, and passes on its result or its failure on the loop. */
    public <T> void offload(Supplier<T> work, Consumer<T> done, Consumer<LaunchException> failed) {
        new Lane(this).offload(work, done, failed);
    }

    /** The monotonic clock. State on the loop reads the time here, so that a simulation can set it. */
    public long nanoTime() {
        return kernel.nanoTime();
    }

    /** The wall clock, likewise. */
    public long wallMillis() {
        return kernel.wallMillis();
    }

    /** Runs a task after a delay. Time that the process spends suspended does not use up a deadline. */
    public Timer after(long millis, Runnable task) {
        Timer timer = new Timer(now() + millis * 1_000_000, timersMade++, task);
        timers.add(timer);
        return timer;
    }

    /** Takes over a non-blocking descriptor, at first with interest in reading. Calls may be spurious. */
    public Watch watch(int fd, Runnable onReady) {
        if (fd >= watches.length) {
            watches = Arrays.copyOf(watches, 2 * fd);
        }
        Watch watch = new Watch(fd, onReady);
        watches[fd] = watch;
        watch.want(true, false);
        return watch;
    }

    /** Sets the one task that runs on every turn. */
    public void onEveryTurn(Runnable task) {
        beforeSleep = task;
    }

    /** Runs until {@link #stop}. */
    public void run() {
        while (!stopped) {
            Runnable task;
            for (int i = 0; i < TASKS_BETWEEN_POLLS && !stopped && (task = tasks.poll()) != null; i++) {
                task.run();
            }
            beforeSleep.run();
            int ready = stopped ? 0 : sleep();
            for (int i = 0; i < ready && !stopped; i++) {
                int fd = kernel.ready(i);
                Watch watch = fd < watches.length ? watches[fd] : null;
                if (watch != null && watch.interest != 0) {
                    watch.onReady.run();
                }
            }
            while (!stopped && !timers.isEmpty() && timers.first().due - now() <= 0) {
                timers.removeFirst().task.run();
            }
        }
        stopped = false;
    }

    public void stop() {
        stopped = true;
    }

    @Override
    public void close() {
        kernel.close();
    }

    private int sleep() {
        long start = now();
        long nanos = timers.isEmpty() ? -1 : Math.max(0, timers.first().due - start);
        asleep.set(true);
        int millis = !tasks.isEmpty() ? 0 : nanos < 0 ? -1 : (int) Math.min(1 << 30, Math.ceilDiv(nanos, 1_000_000));
        int ready = kernel.await(millis);
        asleep.set(false);
        if (nanos >= 0 && now() - start > nanos + SUSPENDED_NANOS) {
            suspendedNanos += now() - start;
        }
        return ready;
    }

    private long now() {
        return kernel.nanoTime() - suspendedNanos;
    }

    /** A task that is yet to run. */
    public final class Timer implements Comparable<Timer> {
        private final long due;
        private final long number;
        private final Runnable task;

        private Timer(long due, long number, Runnable task) {
            this.due = due;
            this.number = number;
            this.task = task;
        }

        public void cancel() {
            timers.remove(this);
        }

        @Override
        public int compareTo(Timer other) {
            return due != other.due ? Long.signum(due - other.due) : Long.compare(number, other.number);
        }
    }

    /** A descriptor in the loop's care. */
    public final class Watch {
        private final int fd;
        private final Runnable onReady;
        private int interest;
        private boolean released;

        private Watch(int fd, Runnable onReady) {
            this.fd = fd;
            this.onReady = onReady;
        }

        public void want(boolean read, boolean write) {
            int wanted = (read ? Epoll.READABLE : 0) | (write ? Epoll.WRITABLE : 0);
            if (!released) {
                kernel.watch(fd, interest, wanted);
                interest = wanted;
            }
        }

        /** Stops watching and leaves the descriptor open. */
        public void release() {
            if (!released) {
                want(false, false);
                watches[fd] = null;
                released = true;
            }
        }

        public void close() {
            if (!released) {
                release();
                kernel.close(fd);
            }
        }

        public boolean isOpen() {
            return !released;
        }
    }
}
