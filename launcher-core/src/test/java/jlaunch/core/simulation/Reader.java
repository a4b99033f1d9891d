package jlaunch.core.simulation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.function.IntConsumer;

/** Whatever is behind a descriptor that the launcher writes to: a pipe's reader, a terminal or a disk. Times are in ms. */
public final class Reader {
    private final StringBuilder text = new StringBuilder();
    private long stallsAt = SimulatedKernel.NEVER;
    private long resumesAt;
    private int millisAWrite;
    private int writesLeft = Integer.MAX_VALUE;
    private int writeError;
    private IntConsumer onError = _ -> {};

    long opensAt;
    int openError;

    public Reader stalling(long from, long until) {
        stallsAt = from;
        resumesAt = until;
        return this;
    }

    public Reader slow(int millis) {
        millisAWrite = millis;
        return this;
    }

    /** Takes so many writes, and fails all the rest. */
    public Reader failing(int writes, int errno) {
        writesLeft = writes;
        writeError = errno;
        return this;
    }

    /** Has {@code open} block until then, as a FIFO does, and then fail unless errno is 0. */
    public Reader opening(long at, int errno) {
        opensAt = at;
        openError = errno;
        return this;
    }

    /** What it has got so far. */
    public String text() {
        return text.toString();
    }

    void onError(IntConsumer listener) {
        onError = listener;
    }

    /** When a write that begins now is over. */
    long freeAt(long now) {
        return (now >= stallsAt ? Math.max(now, resumesAt) : now) + millisAWrite;
    }

    int nextError() {
        return writesLeft-- > 0 ? 0 : writeError;
    }

    void take(byte[] bytes, int errno) {
        if (errno == 0) {
            text.append(new String(bytes, ISO_8859_1));
        } else {
            onError.accept(errno);
        }
    }
}
