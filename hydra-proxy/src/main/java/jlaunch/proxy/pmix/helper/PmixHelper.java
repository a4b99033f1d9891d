package jlaunch.proxy.pmix.helper;

import java.util.Arrays;
import java.util.function.Consumer;
import jlaunch.control.wire.ByteQueue;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Frames;
import jlaunch.platform.linux.Fd;
import jlaunch.proxy.pmix.link.Link;
import jlaunch.proxy.pmix.link.Reply;
import jlaunch.proxy.pmix.link.Requests;

/**
 * The process in which one libpmix runs, so that nothing it does can touch the proxy. It decides nothing: this thread
 * carries out the proxy's orders, and the library's thread passes on what the clients ask. Both may block.
 */
public final class PmixHelper {
    private static final int READ_SIZE = 64 << 10;

    private final int socket;
    private final Frames frames = Frames.plain();
    private final Link link = new Link(this::send, this::obey);
    private final PmixCallbacks callbacks = new PmixCallbacks(new Requests.Sender(link));
    private final PmixLibrary library = new PmixLibrary(callbacks.module());

    /** {@code socket} leads to the proxy, and blocks. */
    public PmixHelper(int socket) {
        this.socket = socket;
    }

    /** Serves until the proxy hangs up. */
    public void run() {
        ByteQueue arrived = new ByteQueue();
        byte[] buffer = new byte[READ_SIZE];
        for (int count; (count = Fd.read(socket, buffer)) > 0; ) {
            arrived.add(Arrays.copyOf(buffer, count));
            for (byte[] frame; (frame = frames.unwrap(arrived)) != null; ) {
                link.receive(frame);
            }
        }
    }

    /** For the start-up cache: makes each of the library's calls with null arguments, as no client is at hand. */
    public void rehearse() {
        for (Layout.Slot slot : Layout.Slot.values()) {
            callbacks.called(slot, new long[8]);
        }
    }

    private void obey(Decoder order, Consumer<Reply> done) {
        library.obey(order, done);
    }

    private synchronized void send(byte[] payload) {
        byte[] frame = Frames.plain().whole(payload);
        Fd.writeFully(socket, frame, 0, frame.length);
    }
}
