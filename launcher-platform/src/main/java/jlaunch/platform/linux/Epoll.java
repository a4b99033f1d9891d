package jlaunch.platform.linux;

/** An epoll instance, level-triggered, that any thread can wake. */
public final class Epoll implements AutoCloseable {
    public static final int READABLE = 1;
    public static final int WRITABLE = 4;

    private static final int ADD = 1;
    private static final int DELETE = 2;
    private static final int MODIFY = 3;
    private static final int BATCH = 256;

    /** {@code struct epoll_event} is packed on x86-64 alone. */
    private static final int DATA_OFFSET = Native.X86_64 ? 4 : 8;

    private static final int EVENT_SIZE = DATA_OFFSET + 8;

    private final int fd = Libc.epoll_create1.require(Fd.O_CLOEXEC);
    private final int wakeUp = Libc.eventfd.require(0, Fd.O_CLOEXEC | Fd.O_NONBLOCK);
    private final NativeBuffer events = new NativeBuffer(BATCH * EVENT_SIZE);
    private boolean closed;

    public Epoll() {
        change(wakeUp, 0, READABLE);
    }

    /** With no interest the descriptor leaves the set, or a hang-up would be reported for ever. */
    public void change(int watched, int from, int to) {
        if (from != to) {
            NativeBuffer event = NativeBuffer.scratch(EVENT_SIZE);
            event.bytes().putInt(0, to).putLong(DATA_OFFSET, watched);
            Libc.epoll_ctl.require(fd, from == 0 ? ADD : to == 0 ? DELETE : MODIFY, watched, event.address());
        }
    }

    /** Waits, for ever if the timeout is -1, and returns how many descriptors are {@link #ready}. */
    public int await(int timeoutMillis) {
        return Math.max(0, Libc.epoll_wait.call(fd, events.address(), BATCH, timeoutMillis));
    }

    public int ready(int index) {
        int ready = events.bytes().getInt(index * EVENT_SIZE + DATA_OFFSET);
        if (ready == wakeUp) {
            Fd.read(wakeUp, NativeBuffer.scratch(8), 0, 8);
        }
        return ready;
    }

    public synchronized void wake() {
        if (!closed) {
            Libc.eventfd_write.call(wakeUp, 1);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        Fd.close(fd);
        Fd.close(wakeUp);
    }
}
