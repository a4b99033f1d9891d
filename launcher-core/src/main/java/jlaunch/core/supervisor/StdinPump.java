package jlaunch.core.supervisor;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import jlaunch.control.fleet.Nodes;
import jlaunch.control.protocol.Command;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Threads;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;

/**
 * Reads the caller's stdin for ranks that cannot read it themselves, no faster than the slowest of them. A terminal is
 * only read from the foreground, so a job in the background is never stopped for input that it may not want.
 */
final class StdinPump {
    private static final int CHUNK = 128 << 10;
    private static final int CHUNKS_IN_FLIGHT = 4;

    /** The kernel has no event for "you are in the foreground again", and the waiting input is somebody else's. */
    private static final int BACKGROUND_MILLIS = 200;

    private final EventLoop loop;
    private final int fd;
    private final Nodes cluster;
    private final int job;
    private final Consumer<String> onError;
    private final Semaphore room = new Semaphore(CHUNKS_IN_FLIGHT);

    /** By node that still reads, how many chunks it has taken. */
    private final Map<Integer, Long> taken = new HashMap<>();

    /** By chunk in flight, how many nodes have yet to take it. */
    private final Map<Long, Integer> awaited = new HashMap<>();

    /** Our end closes to wake the thread, which would else keep the caller's stdin open until something came. */
    private final Fd.Pair alarm = Fd.pipeToChild();

    private final boolean terminal;
    private int[] nodes;
    private long sent;
    private boolean woken;
    private volatile boolean stopped;

    StdinPump(EventLoop loop, int fd, Nodes cluster, int job, int[] nodes, Consumer<String> onError) {
        this.loop = loop;
        this.fd = Fd.duplicate(fd, 3); // Its thread may outlast the job, and the descriptor's number.
        terminal = Fd.isTerminal(fd);
        this.cluster = cluster;
        this.job = job;
        this.nodes = nodes;
        this.onError = onError;
        Arrays.stream(nodes).forEach(node -> taken.put(node, 0L));
        Threads.start("stdin", this::pump);
    }

    /** A node has taken a chunk, or with {@code closed} nobody on it reads any more. */
    void taken(int node, boolean closed) {
        if (closed) {
            closed(node);
        }
        Long count = taken.get(node);
        if (count != null && count < sent) {
            taken.put(node, count + 1);
            settle(count);
        }
    }

    private void closed(int node) {
        Long count = taken.remove(node);
        if (count != null) {
            stopped = taken.isEmpty();
            nodes = Arrays.stream(nodes).filter(other -> other != node).toArray();
            for (long chunk = count; chunk < sent; chunk++) {
                settle(chunk);
            }
        }
    }

    void stop() {
        stopped = true;
        if (!woken) {
            woken = true;
            Fd.close(alarm.ours());
        }
        room.release();
    }

    private void settle(long chunk) {
        if (awaited.merge(chunk, -1, Integer::sum) == 0) {
            awaited.remove(chunk);
            room.release();
        }
    }

    private void pump() {
        byte[] buffer = new byte[CHUNK];
        int count = 1;
        while (count > 0) {
            room.acquireUninterruptibly();
            count = read(buffer);
            byte[] data = Arrays.copyOf(buffer, Math.max(count, 0));
            int errno = -Math.min(count, 0);
            loop.post(() -> send(data, errno));
        }
        Fd.close(fd);
        Fd.close(alarm.theirs());
    }

    private int read(byte[] buffer) {
        while (!stopped) {
            Fd.awaitEither(fd, alarm.theirs());
            if (Fd.isBackgroundTerminal(fd)) {
                Uninterruptibles.sleepUninterruptibly(BACKGROUND_MILLIS, TimeUnit.MILLISECONDS);
            } else if (!stopped) {
                int count = Fd.read(fd, buffer);
                if (count != -Errno.EAGAIN) {
                    return count;
                }
            }
        }
        return 0;
    }

    private void send(byte[] data, int errno) {
        // nohup leaves stdin open for writing only, and a terminal that has hung up fails too: both mean no input.
        if (errno != 0 && errno != Errno.EBADF && !(errno == Errno.EIO && terminal)) {
            onError.accept("cannot read stdin: " + Errno.text(errno));
        } else if (!stopped) {
            awaited.put(sent++, nodes.length);
            cluster.send(nodes, new Command.Input(job, data));
        }
    }
}
