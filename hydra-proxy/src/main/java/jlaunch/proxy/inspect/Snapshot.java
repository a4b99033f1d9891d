package jlaunch.proxy.inspect;

import com.google.common.util.concurrent.Striped;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import jlaunch.platform.io.Threads;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Proc;
import jlaunch.platform.linux.StoppedThread;

/**
 * A copy of the registers and stacks of a running process.
 *
 * <p>Where the kernel limits {@code ptrace} to descendants, a tool that the proxy starts may not attach to a rank, which is
 * its sibling; the proxy itself may. It also holds each thread only while its stack is copied, and not while a tool
 * reads symbols.
 */
final class Snapshot {
    /** For all threads together; the proxy's memory is small. A deeper stack loses its outer frames. */
    static final int MOST_BYTES = 4 << 20;

    private static final int MOST_THREADS = 64;
    private static final int RED_ZONE = 128;
    /** Two looks at one process must take turns, since it can have only one tracer. */
    private static final Striped<Lock> TURNS = Striped.lock(64);

    /** @param stack whole pages, from the address on */
    @SuppressWarnings("ArrayRecordComponent")
    record ThreadCopy(int id, byte[] registers, long address, byte[] stack) {}

    final int pid;
    final MemoryMap map;
    /** The main thread comes first, and is the only one that must be had. */
    final List<ThreadCopy> threads = new ArrayList<>();

    private int bytes;

    Snapshot(int pid) {
        this.pid = pid;
        map = MemoryMap.of(pid);
    }

    /** Returns why it cannot, or nothing. A thread is waited for until this {@link System#nanoTime}. */
    String take(long deadline) {
        int memory = Fd.open("/proc/" + pid + "/mem", Fd.O_RDONLY);
        if (memory < 0) {
            return "ptrace: " + Errno.text(-memory);
        }
        Lock turn = TURNS.get(pid);
        turn.lock();
        try {
            return CompletableFuture.supplyAsync(
                            () -> copyThreads(memory, deadline), task -> Threads.start("tracer", task))
                    .join();
        } finally {
            turn.unlock();
            Fd.close(memory);
        }
    }

    int bytes() {
        return bytes;
    }

    private String copyThreads(int memory, long deadline) {
        List<Integer> ids = Proc.threads(pid);
        for (int id : ids.subList(0, Math.min(MOST_THREADS, ids.size()))) {
            try (StoppedThread thread = new StoppedThread(id, deadline)) {
                if (thread.refusal().isEmpty()) {
                    threads.add(copy(id, thread, memory));
                } else if (id == pid) {
                    return thread.refusal();
                }
            }
        }
        return "";
    }

    private ThreadCopy copy(int id, StoppedThread thread, int memory) {
        Optional<MemoryMap.Region> region = map.at(thread.stackPointer());
        if (region.isEmpty()) {
            return new ThreadCopy(id, thread.registers(), 0, new byte[0]);
        }
        long from = Math.max(region.get().start(), thread.stackPointer() - RED_ZONE & -CoreFile.PAGE);
        byte[] stack = new byte[(int) Math.min(region.get().end() - from, MOST_BYTES - bytes)];
        bytes += stack.length;
        Fd.readAt(memory, from, stack);
        return new ThreadCopy(id, thread.registers(), from, stack);
    }
}
