package jlaunch.core.tasks;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Kernel;
import jlaunch.platform.linux.NativeBuffer;

/** An event loop whose time passes, and whose blocking work is done, only when a test says so. It has no descriptors. */
public final class SteppedLoop implements Kernel {
    public final EventLoop loop = new EventLoop(this);

    private final Queue<Runnable> lent = new ArrayDeque<>();
    private long nanos;

    public void pass(long millis) {
        loop.after(millis, loop::stop);
        loop.run();
    }

    /** Does the work that has been offloaded, takes a millisecond over it, and returns how many pieces there were. */
    public int work() {
        int count = lent.size();
        for (int i = 0; i < count; i++) {
            lent.remove().run();
        }
        pass(1);
        return count;
    }

    @Override
    public long nanoTime() {
        return nanos;
    }

    /** So late that every file is old. */
    @Override
    public long wallMillis() {
        return Long.MAX_VALUE / 2;
    }

    @Override
    public int await(int timeoutMillis) {
        nanos += timeoutMillis * 1_000_000L;
        return 0;
    }

    @Override
    public void lend(Work work, Consumer<Runnable> results) {
        lent.add(() -> {
            for (Runnable result = work.step(); result != null; result = work.step()) {
                results.accept(result);
            }
        });
    }

    @Override
    public void wake() {}

    @Override
    public void watch(int fd, int from, int to) {
        throw new UnsupportedOperationException();
    }

    @Override
    public int ready(int index) {
        throw new UnsupportedOperationException();
    }

    @Override
    public int open(String path, int flags) {
        throw new UnsupportedOperationException();
    }

    @Override
    public int read(int fd, NativeBuffer buffer, int offset, int length) {
        throw new UnsupportedOperationException();
    }

    @Override
    public int write(int fd, byte[] bytes, int offset, int length) {
        throw new UnsupportedOperationException();
    }

    @Override
    public int writeFully(int fd, byte[] bytes, int offset, int length) {
        throw new UnsupportedOperationException();
    }

    @Override
    public int close(int fd) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
}
