package jlaunch.core.output;

import java.util.OptionalLong;
import jlaunch.platform.io.EventLoop;
import org.jspecify.annotations.Nullable;

/** How much of one job's output is on its way to being written, and how long that has held its ranks up. */
final class Unwritten {
    /** A wait for a receipt up to this long is the rank's own cost of writing, so that endless output still uses up time. */
    private static final long OWN_NANOS = 100_000_000;

    private static final long MILLI = 1_000_000;

    private final EventLoop loop;
    private @Nullable Runnable onEmpty;
    private int chunks;
    private int receipts;
    private long waitingSince;
    private long heldNanos;
    private OptionalLong lastWritten = OptionalLong.empty();

    Unwritten(EventLoop loop) {
        this.loop = loop;
    }

    void added(boolean wantsReceipt) {
        chunks++;
        if (wantsReceipt && receipts++ == 0) {
            waitingSince = loop.nanoTime();
        }
    }

    void written(boolean wantedReceipt) {
        lastWritten = OptionalLong.of(loop.nanoTime());
        if (wantedReceipt) {
            heldNanos += heldNow();
            receipts--;
            waitingSince = loop.nanoTime();
        }
        chunks--;
        checkEmpty();
    }

    boolean isEmpty() {
        return chunks == 0;
    }

    void whenEmpty(Runnable action) {
        onEmpty = action;
        checkEmpty();
    }

    boolean hasMovedWithin(long millis) {
        return lastWritten.isPresent() && loop.nanoTime() - lastWritten.getAsLong() < millis * MILLI;
    }

    long heldMillis() {
        return (heldNanos + heldNow()) / MILLI;
    }

    private long heldNow() {
        return receipts == 0 ? 0 : Math.max(0, loop.nanoTime() - waitingSince - OWN_NANOS);
    }

    private void checkEmpty() {
        Runnable action = onEmpty;
        if (action != null && chunks == 0) {
            onEmpty = null;
            action.run();
        }
    }
}
