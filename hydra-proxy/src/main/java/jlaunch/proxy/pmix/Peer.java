package jlaunch.proxy.pmix;

import java.util.List;
import java.util.function.Consumer;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import jlaunch.proxy.pmix.link.Line;
import jlaunch.proxy.pmix.link.PmixEvent;
import jlaunch.proxy.pmix.link.PmixProc;
import jlaunch.proxy.pmix.link.Reply;

/** What the nodes of a job do for one another. The launcher only carries these calls. */
interface Peer {
    /** Gives the bytes that one of the node's ranks has committed. */
    void fetch(PmixProc proc, Consumer<Reply> done);

    void deliver(PmixEvent event, Consumer<Reply> done);

    /** Signals those of the targets that run on the node. */
    void signal(List<PmixProc> targets, int signal, Consumer<Reply> done);

    /** Gives a {@code pmix_proc_info_t} for each of the node's ranks of a world. */
    void describe(String world, Consumer<Reply> done);

    /** Serves a call that a {@link Sender} wrote. */
    default void serve(Decoder in, Consumer<Reply> done) {
        switch (in.number()) {
            case 0 -> fetch(PmixProc.read(in), done);
            case 1 -> deliver(PmixEvent.read(in), done);
            case 2 -> signal(PmixProc.readAll(in), in.number(), done);
            case 3 -> describe(in.string(), done);
            default -> throw Decoder.malformed();
        }
    }

    /** Sends calls down a line. */
    record Sender(Line line) implements Peer {
        @Override
        public void fetch(PmixProc proc, Consumer<Reply> done) {
            line.call(proc.write(new Encoder().number(0)), done);
        }

        @Override
        public void deliver(PmixEvent event, Consumer<Reply> done) {
            line.call(event.write(new Encoder().number(1)), done);
        }

        @Override
        public void signal(List<PmixProc> targets, int signal, Consumer<Reply> done) {
            line.call(PmixProc.writeAll(targets, new Encoder().number(2)).number(signal), done);
        }

        @Override
        public void describe(String world, Consumer<Reply> done) {
            line.call(new Encoder().number(3).string(world), done);
        }
    }
}
