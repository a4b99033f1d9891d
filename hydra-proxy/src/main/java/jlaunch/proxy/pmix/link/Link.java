package jlaunch.proxy.pmix.link;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * One end of the line between a proxy and its PMIx helper, on which both call and both reply, in any order. A frame
 * starts with its call's number, which is negative in a reply. No I/O; any thread may call.
 */
public final class Link implements Line {
    private final Consumer<byte[]> out;
    private final BiConsumer<Decoder, Consumer<Reply>> callee;
    private final Map<Long, Consumer<Reply>> unanswered = new ConcurrentHashMap<>();
    private final AtomicLong calls = new AtomicLong();

    public Link(Consumer<byte[]> out, BiConsumer<Decoder, Consumer<Reply>> callee) {
        this.out = out;
        this.callee = callee;
    }

    @Override
    public void call(Encoder call, Consumer<Reply> done) {
        long number = calls.incrementAndGet();
        unanswered.put(number, done);
        out.accept(new Encoder().number(number).bytes(call.toBytes()).toBytes());
    }

    public void receive(byte[] frame) {
        Decoder in = new Decoder(frame);
        long number = in.longNumber();
        if (number > 0) {
            callee.accept(
                    new Decoder(in.bytes()),
                    reply -> out.accept(
                            reply.write(new Encoder().number(-number)).toBytes()));
            return;
        }
        Consumer<Reply> done = unanswered.remove(-number);
        if (done == null) {
            throw Decoder.malformed();
        }
        done.accept(Reply.read(in));
    }
}
