package jlaunch.platform.io;

import java.util.function.Consumer;
import jlaunch.platform.linux.Epoll;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.NativeBuffer;

/** The real machine. */
final class LinuxKernel implements Kernel {
    private final Epoll epoll = new Epoll();

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public long wallMillis() {
        return System.currentTimeMillis();
    }

    @Override
    public void watch(int fd, int from, int to) {
        epoll.change(fd, from, to);
    }

    @Override
    public int await(int timeoutMillis) {
        return epoll.await(timeoutMillis);
    }

    @Override
    public int ready(int index) {
        return epoll.ready(index);
    }

    @Override
    public void wake() {
        epoll.wake();
    }

    @Override
    public void lend(Work work, Consumer<Runnable> results) {
        Threads.lend(() -> {
            for (Runnable result; (result = work.step()) != null; ) {
                results.accept(result);
            }
        });
    }

    @Override
    public int open(String path, int flags) {
        return Fd.open(path, flags);
    }

    @Override
    public int read(int fd, NativeBuffer buffer, int offset, int length) {
        return Fd.read(fd, buffer, offset, length);
    }

    @Override
    public int write(int fd, byte[] bytes, int offset, int length) {
        return Fd.write(fd, bytes, offset, length);
    }

    @Override
    public int writeFully(int fd, byte[] bytes, int offset, int length) {
        return Fd.writeFully(fd, bytes, offset, length);
    }

    @Override
    public int close(int fd) {
        return Fd.close(fd);
    }

    @Override
    public void close() {
        epoll.close();
    }
}
