package jlaunch.core.simulation;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.Random;
import jlaunch.control.wire.ByteQueue;
import jlaunch.control.wire.Frames;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.NativeBuffer;

/**
 * A connection between the launcher, at its near end, and a simulated proxy. It carries the real frames, in order, each
 * after a delay of its own, and now and then cuts one in two.
 */
final class Link {
    /** The far end. */
    interface Peer {
        void received(byte[] payload);

        void closed();
    }

    private record Piece(byte[] bytes, Runnable onRead) {}

    private final SimulatedKernel kernel;
    private final Random random;
    private final Peer peer;
    private final Frames frames = Frames.plain();
    private final ByteQueue atFarEnd = new ByteQueue();
    private final Queue<Piece> atNearEnd = new ArrayDeque<>();
    private long lastUp;
    private long lastDown;
    private boolean farClosed;

    boolean watched;

    Link(SimulatedKernel kernel, Random random, Peer peer) {
        this.kernel = kernel;
        this.random = random;
        this.peer = peer;
    }

    /** Sends a frame to the launcher. The action runs just before the launcher has all of it. */
    void send(byte[] payload, Runnable onRead) {
        frames.add(payload);
        byte[] bytes = frames.nextWrite();
        int cut = random.nextInt(10) == 0 ? random.nextInt(bytes.length) : 0;
        if (cut > 0) {
            up(() -> atNearEnd.add(new Piece(Arrays.copyOf(bytes, cut), () -> {})));
        }
        up(() -> atNearEnd.add(new Piece(Arrays.copyOfRange(bytes, cut, bytes.length), onRead)));
    }

    void closeFar() {
        up(() -> farClosed = true);
    }

    void closeNear() {
        down(peer::closed);
    }

    boolean isReadable() {
        return watched && (farClosed || !atNearEnd.isEmpty());
    }

    int read(NativeBuffer buffer, int offset, int length) {
        int count = 0;
        while (!atNearEnd.isEmpty() && count + atNearEnd.peek().bytes.length <= length) {
            Piece piece = atNearEnd.remove();
            buffer.bytes().put(offset + count, piece.bytes);
            count += piece.bytes.length;
            piece.onRead.run();
        }
        return count > 0 || farClosed ? count : -Errno.EAGAIN;
    }

    void write(byte[] bytes) {
        down(() -> {
            atFarEnd.add(bytes);
            for (byte[] payload; (payload = frames.unwrap(atFarEnd)) != null; ) {
                peer.received(payload);
            }
        });
    }

    private void up(Runnable arrival) {
        lastUp = Math.max(lastUp, kernel.millis() + delay());
        kernel.at(lastUp, arrival);
    }

    private void down(Runnable arrival) {
        lastDown = Math.max(lastDown, kernel.millis() + delay());
        kernel.at(lastDown, arrival);
    }

    private int delay() {
        return random.nextInt(random.nextInt(20) == 0 ? 40 : 3);
    }
}
