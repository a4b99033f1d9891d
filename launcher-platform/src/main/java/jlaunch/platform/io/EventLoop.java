package jlaunch.platform.io;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import com.google.common.base.Throwables;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jlaunch.api.LaunchException;
import jlaunch.platform.linux.Epoll;
import org.jspecify.annotations.Nullable;

/**
 * Runs all the code that touches a launcher's or a proxy's state, one piece at a time. It sleeps until a descriptor is ready,
 * a timer is due or another thread {@linkplain #post posts} a task; everything else here must be called on the loop.
 *
 * <p>While the loop's own thread sleeps, a {@link Worker} that has finished may take a turn in its place. The end of one
 * process thus leads to the start of the next on one thread, and on the CPU that has just become free. So code on the loop
 * must not depend on which thread runs it.
 */
public final class EventLoop implements AutoCloseable {
    private static final int TASKS_BETWEEN_POLLS = 1024;

    /** Several times as long as a turn that ends one task and starts the next. */
    private static final long TURN_MICROS = 1000;

    private final Kernel kernel;
    private final ReentrantLock turn = new ReentrantLock();
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean asleep = new AtomicBoolean();
    private final Timers timers;
    private @Nullable Watch[] watches = new Watch[64];
    private Runnable beforeSleep = () -> {};
    private boolean stopped;

    /** Whether the loop's own thread sleeps, and has not been asked for. */
    private boolean lendsTurns;

    private volatile @Nullable Worker guest;
    private @Nullable Throwable guestsFailure;

    public EventLoop() {
        this(new LinuxKernel());
    }

    public EventLoop(Kernel kernel) {
        this.kernel = kernel;
        timers = new Timers(kernel);
    }

    public Kernel kernel() {
        return kernel;
    }

    /** Runs a task soon, after those posted before it. Any thread may call this. */
    public void post(Runnable task) {
        queue(task);
        if (!turn.isHeldByCurrentThread()) {
            wake();
        }
    }

    /** As {@link #post}, but lets the loop sleep on. It is for offloaded work, whose result will be posted after the task. */
    public void queue(Runnable task) {
        tasks.add(task);
    }

    void wake() {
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
    public Timers.Timer after(long millis, Runnable task) {
        return timers.add(millis, task);
    }

    /** Takes over a non-blocking descriptor, at first with interest in reading. Calls may be spurious. */
    public Watch watch(int fd, Runnable onReady) {
        Watch watch = watchLater(fd, onReady);
        watch.begin();
        return watch;
    }

    /** As {@link #watch}, but nothing is reported until {@link Watch#begin}. */
    public Watch watchLater(int fd, Runnable onReady) {
        if (fd >= watches.length) {
            watches = Arrays.copyOf(watches, 2 * fd);
        }
        Watch watch = new Watch(fd, onReady);
        watches[fd] = watch;
        return watch;
    }

    /** Sets the one task that runs on every turn of the loop's own thread. */
    public void onEveryTurn(Runnable task) {
        beforeSleep = task;
    }

    /** Runs until {@link #stop}. */
    public void run() {
        turn.lock();
        try {
            while (!stopped) {
                runTasks();
                beforeSleep.run();
                serve(stopped ? 0 : sleep());
            }
            stopped = false;
        } finally {
            turn.unlock();
        }
    }

    public void stop() {
        stopped = true;
    }

    @Override
    public void close() {
        kernel.close();
    }

    /** Finds a thread for a lane that has got work. */
    void employ(Lane lane) {
        Worker present = turn.isHeldByCurrentThread() ? guest : null;
        Lane left = present == null ? lane : present.swap(lane);
        if (left != null) {
            Worker worker = new Worker(this, left);
            kernel.lend(worker, worker::handOver);
        }
    }

    /**
     * Has a worker queue its result and run all that is queued, unless another thread is sure to. It waits for a brief turn
     * of another worker, which would else be left with the work of two CPUs.
     */
    void lendTurn(Worker worker, Runnable queueResult) {
        boolean held = guest != null && !turn.hasQueuedThreads() && awaitTurn();
        queueResult.run();
        boolean rests = true;
        while (held || (rests && !tasks.isEmpty() && turn.tryLock())) {
            try {
                rests = lendsTurns && takeTurn(worker);
            } finally {
                held = false;
                turn.unlock();
            }
        }
        if (!rests) {
            wake();
        }
    }

    private boolean awaitTurn() {
        try {
            return turn.tryLock(TURN_MICROS, MICROSECONDS);
        } catch (InterruptedException e) {
            return false;
        }
    }

    /** Returns whether the loop's own thread can sleep on. */
    private boolean takeTurn(Worker worker) {
        guest = worker;
        try {
            timers.awake();
            boolean allDone = runTasks();
            lendsTurns = timers.letSleepGoOn() && allDone && !stopped;
        } catch (RuntimeException | Error e) {
            guestsFailure = e;
            lendsTurns = false;
        } finally {
            guest = null;
        }
        return lendsTurns;
    }

    /** Returns false if it has left some, so that descriptors and timers get their share. */
    private boolean runTasks() {
        int count = 0;
        for (Runnable task; count < TASKS_BETWEEN_POLLS && !stopped && (task = tasks.poll()) != null; count++) {
            task.run();
        }
        return count < TASKS_BETWEEN_POLLS;
    }

    private void serve(int ready) {
        for (int i = 0; i < ready && !stopped; i++) {
            int fd = kernel.ready(i);
            Watch watch = fd < watches.length ? watches[fd] : null;
            if (watch != null && watch.registered != 0) {
                watch.onReady.run();
            }
        }
        while (!stopped && timers.runNext()) {}
    }

    private int sleep() {
        int millis = timers.beginSleep();
        lendsTurns = true;
        asleep.set(true);
        turn.unlock();
        int ready;
        try {
            ready = kernel.await(tasks.isEmpty() ? millis : 0);
        } finally {
            turn.lock();
            asleep.set(false);
            lendsTurns = false;
        }
        Throwable failure = guestsFailure;
        if (failure != null) {
            guestsFailure = null;
            Throwables.throwIfUnchecked(failure);
        }
        timers.awake();
        return ready;
    }

    /** A descriptor in the loop's care. */
    public final class Watch {
        private final int fd;
        private final Runnable onReady;
        private int interest = Epoll.READABLE;
        private int registered;
        private boolean begun;
        private boolean released;

        private Watch(int fd, Runnable onReady) {
            this.fd = fd;
            this.onReady = onReady;
        }

        public void begin() {
            begun = true;
            register();
        }

        public void want(boolean read, boolean write) {
            interest = (read ? Epoll.READABLE : 0) | (write ? Epoll.WRITABLE : 0);
            register();
        }

        private void register() {
            if (begun && !released && registered != interest) {
                kernel.watch(fd, registered, interest);
                registered = interest;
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
