package jlaunch.platform.io;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.function.Consumer;
import jlaunch.platform.linux.NativeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link EventLoop} and the state on it need from the machine: clocks, readiness, other threads, and the bytes of
 * descriptors. In the product it is Linux; a simulation puts its own in its place. A negative result is minus errno.
 */
public interface Kernel extends AutoCloseable {
    /** Work that may block, in steps. */
    interface Work {
        /** Does the next step, and returns what the loop is to do about it; or null if there was no step left. */
        @Nullable
        Runnable step();
    }

    long nanoTime();

    long wallMillis();

    /** Changes the interest in a descriptor, a sum of {@link Epoll#READABLE} and {@link Epoll#WRITABLE}. */
    void watch(int fd, int from, int to);

    /** Waits, for ever if the timeout is -1, and returns how many descriptors are {@link #ready}. */
    int await(int timeoutMillis);

    int ready(int index);

    /** Ends the wait. Any thread may call this. */
    void wake();

    /** Does work beside the loop, and hands over what each step returns as soon as that step is over. */
    void lend(Work work, Consumer<Runnable> results);

    /** May block. */
    int open(String path, int flags);

    int read(int fd, NativeBuffer buffer, int offset, int length);

    int write(int fd, byte[] bytes, int offset, int length);

    /** May block. Returns 0. */
    int writeFully(int fd, byte[] bytes, int offset, int length);

    @CanIgnoreReturnValue
    int close(int fd);

    @Override
    void close();
}
