package jlaunch.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Kernel;
import jlaunch.platform.linux.Epoll;
import jlaunch.platform.linux.NativeBuffer;

/**
 * The launcher's machine, and the time of everything around it, on one thread. While the event loop waits, the agenda
 * runs; time jumps from one entry to the next. Work that is lent to another thread is done at once, and its result is held
 * back for as long as the work would have blocked.
 */
public final class SimulatedKernel implements Kernel {
    /** A time that never comes. */
    public static final long NEVER = Long.MAX_VALUE / 4_000_000;

    /** Above any descriptor that the test's own process has open. */
    private static final int FIRST_FD = 3000;

    private static final long MILLI = 1_000_000;
    private static final long HOUR = 3_600_000 * MILLI;

    private record Entry(long due, long number, Runnable action) implements Comparable<Entry> {
        @Override
        public int compareTo(Entry other) {
            return due != other.due ? Long.compare(due, other.due) : Long.compare(number, other.number);
        }
    }

    private final Random random;
    private final PriorityQueue<Entry> agenda = new PriorityQueue<>();
    private final Map<Integer, Link> links = new LinkedHashMap<>();
    private final Map<Integer, Reader> readers = new HashMap<>();
    private final List<Integer> ready = new ArrayList<>();
    private Function<String, Reader> files = _ -> new Reader();
    private int nextFd = FIRST_FD;
    private long now;
    private long entries;
    private long suspendedUntil;
    private boolean woken;

    /** While a step of lent work runs, the time that its thread has reached. */
    private long workerTime = -1;

    public SimulatedKernel(Random random) {
        this.random = random;
    }

    public long millis() {
        return now / MILLI;
    }

    /** Puts an action on the agenda. Those for one time keep their order. */
    public void after(long millis, Runnable action) {
        atNanos(now + millis * MILLI, action);
    }

    /** Likewise, at a time. One that has passed means now. */
    void at(long millis, Runnable action) {
        atNanos(millis * MILLI, action);
    }

    /** The same for what the loop is to do, as a signal handler would have it done. */
    public void postAfter(long millis, EventLoop loop, Runnable action) {
        after(millis, () -> loop.post(action));
    }

    /** Runs a loop of this kernel for a while. */
    public void run(EventLoop loop, long millis) {
        loop.after(millis, loop::stop);
        loop.run();
    }

    /** Keeps the launcher from running for a while, as a loaded machine does. */
    public void suspend(long millis) {
        suspendedUntil = Math.max(suspendedUntil, now + millis * MILLI);
    }

    /** Has the current step of lent work block until then. */
    public void blockUntil(long millis) {
        assertThat(workerTime).as("a call that may block is made off the loop").isNotNegative();
        workerTime = Math.max(workerTime, millis * MILLI);
    }

    /** Sets what lies behind each path. */
    public void files(Function<String, Reader> byPath) {
        files = byPath;
    }

    /** A new descriptor for writing. */
    public int descriptor(Reader reader) {
        readers.put(nextFd, reader);
        return nextFd++;
    }

    int descriptor(Link link) {
        links.put(nextFd, link);
        return nextFd++;
    }

    /** Whether a descriptor leads to it. */
    public boolean isOpen(Reader reader) {
        return readers.containsValue(reader);
    }

    boolean hasConnections() {
        return !links.isEmpty();
    }

    private void atNanos(long nanos, Runnable action) {
        if (nanos < NEVER * MILLI) {
            agenda.add(new Entry(nanos, entries++, action));
        }
    }

    @Override
    public long nanoTime() {
        return now;
    }

    @Override
    public long wallMillis() {
        return millis();
    }

    @Override
    public void watch(int fd, int from, int to) {
        links.get(fd).watched = (to & Epoll.READABLE) != 0;
    }

    @Override
    public int await(int timeoutMillis) {
        long earliest = now + random.nextInt(200_000); // A turn takes time, in which more can happen.
        long latest = timeoutMillis < 0 ? HOUR : now + timeoutMillis * MILLI;
        while (true) {
            ready.clear();
            links.forEach((fd, link) -> {
                if (link.isReadable()) {
                    ready.add(fd);
                }
            });
            long until = Math.max(Math.max(earliest, suspendedUntil), woken || !ready.isEmpty() ? now : latest);
            if (agenda.isEmpty() || agenda.peek().due > until) {
                now = until;
                break;
            }
            now = Math.max(now, agenda.peek().due);
            agenda.remove().action.run();
        }
        if (now >= HOUR) {
            throw new AssertionError("it never ends");
        }
        woken = false;
        Collections.shuffle(ready, random);
        return ready.size();
    }

    @Override
    public int ready(int index) {
        return ready.get(index);
    }

    @Override
    public void wake() {
        woken = true;
    }

    @Override
    public void lend(Work work, Consumer<Runnable> results) {
        atNanos(now + random.nextInt(random.nextInt(20) == 0 ? 20_000_000 : 300_000), () -> step(work, results));
    }

    private void step(Work work, Consumer<Runnable> results) {
        workerTime = now;
        Runnable result = work.step();
        long over = workerTime;
        workerTime = -1;
        if (result != null) {
            atNanos(over, () -> handOver(result, work, results));
        }
    }

    /** That may run the loop's tasks, and so waits while the launcher is suspended. */
    private void handOver(Runnable result, Work work, Consumer<Runnable> results) {
        if (now < suspendedUntil) {
            atNanos(suspendedUntil, () -> handOver(result, work, results));
        } else {
            results.accept(result);
            step(work, results);
        }
    }

    @Override
    public int open(String path, int flags) {
        Reader reader = files.apply(path);
        blockUntil(reader.opensAt);
        return reader.openError != 0 ? -reader.openError : descriptor(reader);
    }

    @Override
    public int read(int fd, NativeBuffer buffer, int offset, int length) {
        return links.get(fd).read(buffer, offset, length);
    }

    @Override
    public int write(int fd, byte[] bytes, int offset, int length) {
        links.get(fd).write(Arrays.copyOfRange(bytes, offset, offset + length));
        return length;
    }

    @Override
    public int writeFully(int fd, byte[] bytes, int offset, int length) {
        Reader reader = readers.get(fd);
        assertThat(reader).as("what is written to is open").isNotNull();
        blockUntil(reader.freeAt(workerTime / MILLI));
        int errno = reader.nextError();
        byte[] written = Arrays.copyOfRange(bytes, offset, offset + length);
        atNanos(workerTime, () -> reader.take(written, errno));
        return -errno;
    }

    @Override
    public int close(int fd) {
        Link link = links.remove(fd);
        if (link != null) {
            link.closeNear();
        } else {
            assertThat(readers.remove(fd)).as("what is closed is open").isNotNull();
        }
        return 0;
    }

    @Override
    public void close() {}
}
