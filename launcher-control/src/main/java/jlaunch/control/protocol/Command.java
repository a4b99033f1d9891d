package jlaunch.control.protocol;

import java.util.List;
import java.util.Map;
import jlaunch.control.binding.NodeShare;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * A message from the launcher to proxies. Each is delivered to a method of its own in one of three handlers, so that a
 * message without a handler does not compile. A pattern {@code switch} would check as much, but generates classes at
 * start-up.
 */
public sealed interface Command {
    /** A proxy's process. */
    interface Handler {
        void shutdown(Shutdown command);

        void adopt(Adopt command);

        void forProxy(ForProxy command);
    }

    /** For a node's proxy, whether or not it has a process of its own. */
    sealed interface ForProxy extends Command {
        /** A proxy. */
        interface Handler {
            void examine(Examine command);

            void count(Count command);

            void findPort(FindPort command);

            void setup(Setup command);

            void start(Start command);

            void forwarded(Forwarded command);

            void survey(Survey command);

            void readCounters(ReadCounters command);

            void forJob(ForJob command);
        }

        void deliver(ForProxy.Handler to);

        @Override
        default void deliver(Command.Handler to) {
            to.forProxy(this);
        }
    }

    /** For a job's part on a node. It is dropped if that has ended. */
    sealed interface ForJob extends ForProxy {
        /** A job's part on a node. */
        interface Handler {
            void introduce(Introduce command);

            void fenceOut(FenceOut command);

            void signal(Signal command);

            void stop(Stop command);

            void abandon(Abandon command);

            void input(Input command);

            void outputTaken(OutputTaken command);

            void departed(Departed command);

            void answer(Answer command);
        }

        void deliver(ForJob.Handler to);

        @Override
        default void deliver(ForProxy.Handler to) {
            to.forJob(this);
        }
    }

    void deliver(Handler to);

    /** The job that it is about. Jobs count from 1. */
    default int job() {
        return 0;
    }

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
            case 10 -> new Survey(job, in.number(), in.flag());
            case 11 -> new Answer(job, in.number(), new Call.Result(in.flag(), in.bytes()));
            case 12 -> new Forwarded(job, in.number(), in.bytes());
            case 13 -> new Examine(in.flag(), in.list(Findings.Peer::read));
            case 14 -> new Introduce(job, WorldSpec.read(in));
            case 15 -> new Abandon(job);
            case 40 -> new Count(NodeShare.read(in), in.map());
            case 41 -> new FindPort();
            case 30 -> new ReadCounters(job);
            default -> throw Decoder.malformed();
        };
    }

    /** End, and have the proxies below end. */
    record Shutdown() implements Command {
        @Override
        public void write(Encoder out) {
            out.number(0);
        }

        @Override
        public void deliver(Handler to) {
            to.shutdown(this);
        }
    }

    /**
     * Report the node again, with the checks that are too slow for a launch: {@link Event.Examined}.
     *
     * @param listens whether other nodes are going to call it
     * @param peers the nodes to call
     */
    record Examine(boolean listens, List<Findings.Peer> peers) implements ForProxy {
        @Override
        public void write(Encoder out) {
            out.number(13).flag(listens).list(peers, Findings.Peer::write);
        }

        @Override
        public void deliver(ForProxy.Handler to) {
            to.examine(this);
        }
    }

    /** Say what the job has of the node, with these variables over the proxy's own: {@link Event.Counted}. */
    record Count(NodeShare share, Map<String, String> variables) implements ForProxy {
        @Override
        public void write(Encoder out) {
            share.write(out.number(40));
            out.map(variables);
        }

        @Override
        public void deliver(ForProxy.Handler to) {
            to.count(this);
        }
    }

    /** Name a TCP port that a rank can listen on: {@link Event.FoundPort}. */
    record FindPort() implements ForProxy {
        @Override
        public void write(Encoder out) {
            out.number(41);
        }

        @Override
        public void deliver(ForProxy.Handler to) {
            to.findPort(this);
        }
    }

    /** Relay for these proxies, after starting them unless they are {@code running}. */
    record Adopt(Subtree subtree, boolean running) implements Command {
        @Override
        public void write(Encoder out) {
            subtree.write(out.number(1));
            out.flag(running);
        }

        @Override
        public void deliver(Handler to) {
            to.adopt(this);
        }
    }

    /** Goes with the job's next {@link Start}. */
    record Setup(int job, NodeSetup setup) implements ForProxy {
        @Override
        public void write(Encoder out) {
            setup.write(out.number(2));
        }

        @Override
        public void deliver(ForProxy.Handler to) {
            to.setup(this);
        }
    }

    record Start(int job, WorldSpec world) implements ForProxy {
        @Override
        public void write(Encoder out) {
            world.write(out.number(3));
        }

        @Override
        public void deliver(ForProxy.Handler to) {
            to.start(this);
        }
    }

    /** Another world of the job, with no rank on the node: PMIx must know a world before ranks can connect to it. */
    record Introduce(int job, WorldSpec world) implements ForJob {
        @Override
        public void write(Encoder out) {
            world.write(out.number(14));
        }

        @Override
        public void deliver(ForJob.Handler to) {
            to.introduce(this);
        }
    }

    /** Every node has entered the fence; here is what they all brought, end to end. */
    record FenceOut(int job, String key, byte[] data) implements ForJob {
        @Override
        public void write(Encoder out) {
            out.number(4).string(key).bytes(data);
        }

        @Override
        public void deliver(ForJob.Handler to) {
            to.fenceOut(this);
        }
    }

    /** Pass a signal to every rank, unless the scheduler just has. */
    record Signal(int job, int signal) implements ForJob {
        @Override
        public void write(Encoder out) {
            out.number(5).number(signal);
        }

        @Override
        public void deliver(ForJob.Handler to) {
            to.signal(this);
        }
    }

    /** End the job: SIGTERM, then SIGKILL after the grace period. With no grace, SIGKILL at once. */
    record Stop(int job, long graceMillis) implements ForJob {
        @Override
        public void write(Encoder out) {
            out.number(6).number(graceMillis);
        }

        @Override
        public void deliver(ForJob.Handler to) {
            to.stop(this);
        }
    }

    /** Nobody follows the job any more: kill it, and drop its output. */
    record Abandon(int job) implements ForJob {
        @Override
        public void write(Encoder out) {
            out.number(15);
        }

        @Override
        public void deliver(ForJob.Handler to) {
            to.abandon(this);
        }
    }

    /** The next bytes of stdin; none for its end. */
    record Input(int job, byte[] data) implements ForJob {
        @Override
        public void write(Encoder out) {
            out.number(7).bytes(data);
        }

        @Override
        public void deliver(ForJob.Handler to) {
            to.input(this);
        }
    }

    /** Output that asked for a receipt has been written. */
    record OutputTaken(int job, int world, int rank, boolean stderr) implements ForJob {
        @Override
        public void write(Encoder out) {
            out.number(8).number(world).number(rank).flag(stderr);
        }

        @Override
        public void deliver(ForJob.Handler to) {
            to.outputTaken(this);
        }
    }

    /** A rank has ended after so many {@code MPI_Init} calls, so nobody may wait for it. */
    record Departed(int job, int world, int rank, int inits, boolean failed) implements ForJob {
        @Override
        public void write(Encoder out) {
            out.number(9).number(world).number(rank).number(inits).flag(failed);
        }

        @Override
        public void deliver(ForJob.Handler to) {
            to.departed(this);
        }
    }

    /** Read the counters of the node's networks. */
    record ReadCounters(int job) implements ForProxy {
        @Override
        public void write(Encoder out) {
            out.number(30);
        }

        @Override
        public void deliver(ForProxy.Handler to) {
            to.readCounters(this);
        }
    }

    /** Say where the job's ranks stand, if only that it has none here; with {@code stacks}, look into them. */
    record Survey(int job, int number, boolean stacks) implements ForProxy {
        @Override
        public void write(Encoder out) {
            out.number(10).number(number).flag(stacks);
        }

        @Override
        public void deliver(ForProxy.Handler to) {
            to.survey(this);
        }
    }

    /** The answer to an {@link Event.Ask}. */
    record Answer(int job, int id, Call.Result result) implements ForJob {
        @Override
        public void write(Encoder out) {
            out.number(11).number(id).flag(result.ok()).bytes(result.data());
        }

        @Override
        public void deliver(ForJob.Handler to) {
            to.answer(this);
        }
    }

    /** Another node's {@link Call.Forward}. It is answered even if the job has ended here. */
    record Forwarded(int job, int id, byte[] message) implements ForProxy {
        @Override
        public void write(Encoder out) {
            out.number(12).number(id).bytes(message);
        }

        @Override
        public void deliver(ForProxy.Handler to) {
            to.forwarded(this);
        }
    }
}
