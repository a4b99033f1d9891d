package jlaunch.platform.io;

import java.util.ArrayDeque;
import java.util.Queue;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.NativeBuffer;

/** A non-blocking socket or pipe on the event loop. Writes queue up; what arrives goes to a listener. */
public final class Connection {
    private static final int READ_SIZE = 128 << 10;

    /** What happens on a connection. */
    public interface Listener {
        void received(byte[] bytes);

        /** The other end closed, with errno 0, or the connection failed. Not called after {@link #close}. */
        void closed(int errno);

        /** Writes that had to queue have all gone out. */
        default void drained() {}
    }

    private final Kernel kernel;
    private final int fd;
    private final EventLoop.Watch watch;
    private final Listener listener;
    private final Queue<byte[]> queue = new ArrayDeque<>();
    private int sentOfFirst;
    private boolean reading = true;
    private boolean closing;

    public Connection(EventLoop loop, int fd, Listener listener) {
        this(loop, fd, listener, true);
    }

    /** @param begun whether it is served at once, and not only after {@link #begin} */
    public Connection(EventLoop loop, int fd, Listener listener, boolean begun) {
        kernel = loop.kernel();
        this.fd = fd;
        this.listener = listener;
        this.watch = loop.watchLater(fd, this::ready);
        if (begun) {
            begin();
        }
    }

    public void begin() {
        watch.begin();
    }

    /** Sends the bytes, which must not change afterwards. Never calls the listener. */
    public void write(byte[] bytes) {
        if (watch.isOpen() && bytes.length > 0) {
            queue.add(bytes);
            if (queue.size() == 1) {
                flush();
            }
        }
    }

    public boolean hasBacklog() {
        return !queue.isEmpty();
    }

    public void setReading(boolean on) {
        reading = on;
        watch.want(reading, hasBacklog());
    }

    /** Delivers what has arrived but not been read yet. */
    public void readPending() {
        while (reading && watch.isOpen() && read()) {}
    }

    public void closeWhenSent() {
        closing = true;
        setReading(false);
        if (!hasBacklog()) {
            close();
        }
    }

    public void close() {
        watch.close();
        queue.clear();
    }

    public boolean isOpen() {
        return watch.isOpen();
    }

    private void ready() {
        if (hasBacklog()) {
            int errno = flush();
            if (errno != 0) {
                readPending();
                end(errno);
            } else if (!hasBacklog() && closing) {
                close();
            } else if (!hasBacklog()) {
                listener.drained();
            }
        }
        if (reading && watch.isOpen()) {
            read();
        }
    }

    /** Returns errno, or 0. A failed write stays queued, so that the loop comes back to report it. */
    private int flush() {
        int count = 0;
        while (hasBacklog() && count >= 0) {
            byte[] first = queue.element();
            count = kernel.write(fd, first, sentOfFirst, first.length - sentOfFirst);
            sentOfFirst += Math.max(count, 0);
            if (sentOfFirst == first.length) {
                queue.remove();
                sentOfFirst = 0;
            }
        }
        watch.want(reading, hasBacklog());
        return count >= 0 || count == -Errno.EAGAIN ? 0 : -count;
    }

    private boolean read() {
        NativeBuffer buffer = NativeBuffer.scratch(READ_SIZE);
        int count = kernel.read(fd, buffer, 0, READ_SIZE);
        if (count > 0) {
            listener.received(buffer.get(0, count));
        } else if (count != -Errno.EAGAIN) {
            end(-count);
        }
        return count > 0;
    }

    private void end(int errno) {
        if (watch.isOpen()) {
            close();
            listener.closed(errno);
        }
    }
}
