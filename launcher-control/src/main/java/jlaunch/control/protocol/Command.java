package jlaunch.control.protocol;

import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/** A message from the launcher to proxies. One about a job that a proxy no longer has is dropped. */
public sealed interface Command {
    /** The job that it is about, or 0. */
    int job();

    void write(Encoder out);

    default byte[] encode() {
        Encoder out = new Encoder().number(job());
        write(out);
        return out.toBytes();
    }

    static Command decode(byte[] bytes) {
        Decoder in = new Decoder(bytes);
        return read(in.number(), in);
    }

    /** Reads what {@link #write} wrote, as a command about the given job. */
    static Command read(int job, Decoder in) {
        return switch (in.number()) {
            case 0 -> new Shutdown();
            case 1 -> new Adopt(Subtree.read(in), in.flag());
            case 2 -> new Setup(job, NodeSetup.read(in));
            case 3 -> new Start(job, WorldSpec.read(in));
            case 4 -> new FenceOut(job, in.string(), in.bytes());
            case 5 -> new Signal(job, in.number(1, 64));
            case 6 -> new Stop(job, in.longNumber());
            case 7 -> new Input(job, in.bytes());
            case 8 -> new OutputTaken(job, in.number(), in.number(), in.flag());
            case 9 -> new Departed(job, in.number(), in.number(), in.number(), in.flag());
            case 10 -> new Survey(job);
            case 11 -> new Answer(job, in.number(), new Call.Result(in.flag(), in.bytes()));
            case 12 -> new Ask(job, in.number(), Call.read(in));
            case 13 -> new Examine();
            case 14 -> new Introduce(job, WorldSpec.read(in));
            case 15 -> new Abandon(job);
            default -> throw Decoder.malformed();
        };
    }

    /** End, and have the proxies below end. */
    record Shutdown() implements Command {
        @Override
        public int job() {
            return 0;
        }

        @Override
        public void write(Encoder out) {
            out.number(0);
        }
    }

    /** Report the node again, with the checks that are too slow for a launch. */
    record Examine() implements Command {
        @Override
        public int job() {
            return 0;
        }

        @Override
        public void write(Encoder out) {
            out.number(13);
        }
    }

    /** Relay for these proxies, after starting them unless they are {@code running}. */
    record Adopt(Subtree subtree, boolean running) implements Command {
        @Override
        public int job() {
            return 0;
        }

        @Override
        public void write(Encoder out) {
            subtree.write(out.number(1));
            out.flag(running);
        }
    }

    /** Goes with the job's next {@link Start}. */
    record Setup(int job, NodeSetup setup) implements Command {
        @Override
        public void write(Encoder out) {
            setup.write(out.number(2));
        }
    }

    record Start(int job, WorldSpec world) implements Command {
        @Override
        public void write(Encoder out) {
            world.write(out.number(3));
        }
    }

    /** Another world of the job, with no rank on the node: PMIx must know a world before ranks can connect to it. */
    record Introduce(int job, WorldSpec world) implements Command {
        @Override
        public void write(Encoder out) {
            world.write(out.number(14));
        }
    }

    /** Every node has entered the fence; here is what they all brought, end to end. */
    record FenceOut(int job, String key, byte[] data) implements Command {
        @Override
        public void write(Encoder out) {
            out.number(4).string(key).bytes(data);
        }
    }

    /** Pass a signal to every rank, unless the scheduler just has. */
    record Signal(int job, int signal) implements Command {
        @Override
        public void write(Encoder out) {
            out.number(5).number(signal);
        }
    }

    /** End the job: SIGTERM, then SIGKILL after the grace period. With no grace, SIGKILL at once. */
    record Stop(int job, long graceMillis) implements Command {
        @Override
        public void write(Encoder out) {
            out.number(6).number(graceMillis);
        }
    }

    /** Nobody follows the job any more: kill it, and drop its output. */
    record Abandon(int job) implements Command {
        @Override
        public void write(Encoder out) {
            out.number(15);
        }
    }

    /** The next bytes of stdin; none for its end. */
    record Input(int job, byte[] data) implements Command {
        @Override
        public void write(Encoder out) {
            out.number(7).bytes(data);
        }
    }

    /** Output that asked for a receipt has been written. */
    record OutputTaken(int job, int world, int rank, boolean stderr) implements Command {
        @Override
        public void write(Encoder out) {
            out.number(8).number(world).number(rank).flag(stderr);
        }
    }

    /** A rank has ended after so many {@code MPI_Init} calls, so nobody may wait for it. */
    record Departed(int job, int world, int rank, int inits, boolean failed) implements Command {
        @Override
        public void write(Encoder out) {
            out.number(9).number(world).number(rank).number(inits).flag(failed);
        }
    }

    /** Say where the ranks stand. */
    record Survey(int job) implements Command {
        @Override
        public void write(Encoder out) {
            out.number(10);
        }
    }

    /** The answer to an {@link Event.Ask}. */
    record Answer(int job, int id, Call.Result result) implements Command {
        @Override
        public void write(Encoder out) {
            out.number(11).number(id).flag(result.ok()).bytes(result.data());
        }
    }

    /** Another node's call, which this node can answer. */
    record Ask(int job, int id, Call call) implements Command {
        @Override
        public void write(Encoder out) {
            call.write(out.number(12).number(id));
        }
    }
}
