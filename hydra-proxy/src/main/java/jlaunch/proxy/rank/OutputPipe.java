package jlaunch.proxy.rank;

import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.NativeBuffer;
import jlaunch.platform.linux.Spool;
import org.jspecify.annotations.Nullable;

/**
 * A rank's stdout or stderr, read in whole lines and only as fast as the launcher writes them.
 *
 * <p>The start of a line is held back for a moment, and then sent as it is: it may be a prompt. What is left of a full
 * stdio buffer is no prompt, and waits for its line to end, however long the program computes meanwhile.
 */
public final class OutputPipe {
    /** Where the bytes go. */
    public interface Listener {
        /** No data means that the stream ended in the middle of a line. A receipt is a call of {@link #taken}. */
        void output(@Nullable Spool bulk, byte[] data, boolean wantsReceipt);

        /** Whether bulk can stay in the kernel on its way. */
        boolean takesSpools();

        void ended();
    }

    private static final int PROMPT_MILLIS = 40;
    private static final int STDIO_BUFFER = 4096;
    private static final int DEFAULT_PIPE = 64 << 10;

    /** Whole stdio buffers that are encrypted in one piece, and stay in the processor's cache on their way. */
    private static final int LARGEST_READ = 15 * STDIO_BUFFER;

    /** What a message costs beside its bytes, so that tiny ones cannot fill the launcher's memory. */
    private static final int MESSAGE_COST = 160;

    private static final byte[] NOTHING = {};

    private final int fd;
    private final EventLoop.Watch watch;
    private final Deadline prompt;
    private final Listener listener;
    private final boolean wholeLines;

    /** Half the window: a receipt is asked for after so much, and reading pauses while two are due. */
    private final int chunk;

    private byte[] held = NOTHING;
    private boolean midLine;
    private boolean grown;
    private boolean finishing;
    private int sinceReceipt;
    private int receiptsDue;
    private long total;
    private long totalWhenEmpty;

    /** Nothing is read until it is told to {@link #begin}. */
    OutputPipe(EventLoop loop, int fd, WorldSpec.Streams streams, Listener listener) {
        this.fd = fd;
        this.listener = listener;
        wholeLines = streams.wholeLines();
        chunk = streams.window() / 2;
        prompt = new Deadline(loop);
        watch = loop.watchLater(fd, this::read);
    }

    void begin() {
        watch.begin();
    }

    /** Takes the little that a brief rank has written, and with that mostly the pipe's end. Any more is waited for. */
    void catchUp() {
        for (int reads = 0; reads < 2 && watch.isOpen() && !isPaused(); reads++) {
            read();
        }
        begin();
    }

    public void taken() {
        receiptsDue--;
        watch.want(!isPaused(), false);
        if (finishing) {
            finish();
        }
    }

    /** Sends what is in the pipe and ends, without waiting for writers that could not be killed. */
    public void finish() {
        finishing = true;
        while (watch.isOpen() && !isPaused()) {
            read();
        }
    }

    /** Ends at once: nobody is left to show the output to. */
    public void discard() {
        if (watch.isOpen()) {
            end();
        }
    }

    public boolean isPaused() {
        return watch.isOpen() && receiptsDue >= 2;
    }

    public long bytesRead() {
        return total;
    }

    private void read() {
        int most = Math.min(chunk, LARGEST_READ);
        // Only the end has to be seen, to find where the last line starts.
        Spool bulk = grown && listener.takesSpools() ? Spool.take(held, fd, STDIO_BUFFER) : null;
        int parked = bulk == null ? 0 : bulk.length() - held.length;
        if (bulk != null) {
            held = NOTHING;
            midLine = true;
            most = STDIO_BUFFER;
        }
        NativeBuffer buffer = NativeBuffer.scratch(held.length + most);
        buffer.bytes().put(0, held);
        int count = Fd.read(fd, buffer, held.length, most);
        if (count > 0) {
            received(bulk, buffer, count, parked + count);
        } else if (count != -Errno.EAGAIN || finishing) {
            end();
        }
    }

    private void received(@Nullable Spool bulk, NativeBuffer buffer, int read, int count) {
        total += count;
        int size = held.length + read;
        int lines = wholeLines ? Fd.wholeLines(buffer, size) : size;
        int ready = lines == 0 && (size >= chunk || midLine) ? size : lines;
        byte[] data = buffer.get(0, ready);
        held = ready == size ? NOTHING : buffer.get(ready, size - ready);
        if (held.length == 0) {
            totalWhenEmpty = total;
            prompt.clear();
        } else if (lines > 0 && isRestOfStdioBuffer(count)) {
            prompt.clear();
        } else if (lines > 0 || !prompt.isSet()) {
            prompt.set(PROMPT_MILLIS, this::sendPrompt);
        }
        if (ready > 0) {
            send(bulk, data);
        }
        if (count >= DEFAULT_PIPE / 2 && !grown && chunk > DEFAULT_PIPE) {
            grown = true; // Only for a busy stream: a user's pipes share one budget.
            Fd.growPipe(fd, chunk);
        }
    }

    private boolean isRestOfStdioBuffer(int count) {
        boolean blocks = count % STDIO_BUFFER == 0 || (total - totalWhenEmpty) % STDIO_BUFFER == 0;
        for (int i = 0; blocks && i < held.length; i++) {
            blocks = held[i] != 0; // Binary records have no lines to wait for.
        }
        return blocks;
    }

    private void sendPrompt() {
        if (isPaused()) { // The rest of the line may be waiting in the pipe.
            prompt.set(PROMPT_MILLIS * 10L, this::sendPrompt);
        } else {
            sendHeld();
        }
    }

    private void sendHeld() {
        byte[] data = held;
        held = NOTHING;
        totalWhenEmpty = total;
        if (data.length > 0) {
            send(null, data);
        }
    }

    private void send(@Nullable Spool bulk, byte[] data) {
        midLine = data[data.length - 1] != '\n';
        sinceReceipt += (bulk == null ? 0 : bulk.length()) + data.length + MESSAGE_COST;
        boolean wantsReceipt = sinceReceipt >= chunk;
        if (wantsReceipt) {
            sinceReceipt = 0;
            receiptsDue++;
            watch.want(!isPaused(), false);
        }
        listener.output(bulk, data, wantsReceipt);
    }

    private void end() {
        prompt.clear();
        watch.close();
        sendHeld();
        if (midLine) {
            listener.output(null, NOTHING, false);
        }
        listener.ended();
    }
}
