package jlaunch.proxy.pmix.link;

import java.util.List;
import java.util.function.Consumer;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/** What a proxy asks of the libpmix in its helper. Orders are taken up one by one. A failure's reply says why. */
public interface Orders {
    /** The server's own namespace. */
    String SERVER = "jlaunch";

    /**
     * Loads a library and starts its server; gives the loopback port, which only takes segments signed with the key. A
     * library that is too old is "not supported".
     */
    void start(String library, String host, String directory, byte[] key, Consumer<Reply> done);

    /** Makes directories, and then registers a world: each part of its information in turn, and its local ranks. */
    void register(String world, List<Integer> ranks, List<Info> parts, List<String> directories, Consumer<Reply> done);

    void deregister(String world, Consumer<Reply> done);

    /** Gives the bytes that a local rank has committed, once it has. */
    void fetch(PmixProc proc, Consumer<Reply> done);

    void deliver(PmixEvent event, Consumer<Reply> done);

    /** Is answered once the library's own thread has had a turn. */
    void ping(Consumer<Reply> done);

    /** Carries out an order that a {@link Sender} wrote. */
    default void obey(Decoder in, Consumer<Reply> done) {
        switch (in.number()) {
            case 0 -> start(in.string(), in.string(), in.string(), in.bytes(), done);
            case 1 -> register(in.string(), in.list(Decoder::number), in.list(Info::read), in.strings(), done);
            case 2 -> deregister(in.string(), done);
            case 3 -> fetch(PmixProc.read(in), done);
            case 4 -> deliver(PmixEvent.read(in), done);
            case 5 -> ping(done);
            default -> throw Decoder.malformed();
        }
    }

    /** Sends orders down a line. */
    record Sender(Line line) implements Orders {
        @Override
        public void start(String library, String host, String directory, byte[] key, Consumer<Reply> done) {
            line.call(order(0).string(library).string(host).string(directory).bytes(key), done);
        }

        @Override
        public void register(
                String world, List<Integer> ranks, List<Info> parts, List<String> directories, Consumer<Reply> done) {
            Encoder out = order(1).string(world).list(ranks, (rank, to) -> to.number(rank));
            line.call(out.list(parts, Info::write).strings(directories), done);
        }

        @Override
        public void deregister(String world, Consumer<Reply> done) {
            line.call(order(2).string(world), done);
        }

        @Override
        public void fetch(PmixProc proc, Consumer<Reply> done) {
            line.call(proc.write(order(3)), done);
        }

        @Override
        public void deliver(PmixEvent event, Consumer<Reply> done) {
            line.call(event.write(order(4)), done);
        }

        @Override
        public void ping(Consumer<Reply> done) {
            line.call(order(5), done);
        }

        private static Encoder order(int kind) {
            return new Encoder().number(kind);
        }
    }
}
