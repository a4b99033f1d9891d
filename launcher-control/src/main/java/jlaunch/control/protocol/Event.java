package jlaunch.control.protocol;

import java.util.List;
import jlaunch.api.HostSlots;
import jlaunch.control.binding.Inventory;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/** A message from a proxy to the launcher. As with a {@link Command}, each has a method of its own in a handler. */
public sealed interface Event {
    /** Whoever keeps track of the nodes. */
    interface Handler {
        void ready(int node, Ready event);

        void examined(int node, Examined event);

        void counted(int node, Counted event);

        void foundPort(int node, FoundPort event);

        void lost(int node, Lost event);

        void listening(int node, Listening event);

        void signalled(int node, Signalled event);

        void ofJob(int node, OfJob event);
    }

    /** From a job's part on a node. */
    sealed interface OfJob extends Event {
        /** A job. */
        interface Handler {
            void started(int node, Started event);

            void output(int node, Output event);

            void inputTaken(int node, InputTaken event);

            void fenceIn(int node, FenceIn event);

            void failed(int node, Failed event);

            void nodeFailed(int node, NodeFailed event);

            void left(int node, Left event);

            void exited(int node, Exited event);

            void ended(int node, Ended event);

            void notice(int node, Notice event);

            void standing(int node, Standing event);

            void counters(int node, Counters event);

            void ask(int node, Ask event);

            void answer(int node, Answer event);
        }

        void deliver(int node, OfJob.Handler to);

        @Override
        default void deliver(int node, Event.Handler to) {
            to.ofJob(node, this);
        }
    }

    void deliver(int node, Handler to);

    /** The job that it is about. Jobs count from 1. */
    default int job() {
        return 0;
    }

    void write(Encoder out);

    /** Writes the event with the number of the node that it comes from, which {@link #read} leaves to its caller. */
    default byte[] encode(int node) {
        Encoder out = new Encoder().number(node).number(job());
        write(out);
        return out.toBytes();
    }

    static Event read(Decoder in) {
        int job = in.number();
        return switch (in.number()) {
            case 0 -> new Ready(NodeReport.read(in));
            case 1 -> new Lost(in.string());
            case 2 -> new Signalled(in.number(1, 64));
            case 3 -> new Started(job, in.number());
            case 4 -> new Output(job, in.number(), in.number(), in.flag(), in.flag(), in.bytes());
            case 5 -> new InputTaken(job, in.flag());
            case 6 -> new FenceIn(job, in.string(), in.rising(), in.number(1, HostSlots.MAX_HOSTS), in.bytes());
            case 7 -> new Failed(job, in.number(), in.number(), in.number(), in.string(), in.flag(), in.number());
            case 8 -> new Left(job, in.number(), in.number(), in.number());
            case 9 -> new Ended(job, in.number(), in.list(RankEnd::read));
            case 10 -> new Notice(job, in.string(), in.constant(Notice.Kind.values()));
            case 11 -> new Standing(job, in.number(), Standings.read(in));
            case 12 -> new Ask(job, in.number(), Call.read(in));
            case 13 -> new Answer(job, in.number(), new Call.Result(in.flag(), in.bytes()));
            case 14 -> new Listening(in.strings(), in.number(1, 65535));
            case 15 -> new Examined(NodeReport.read(in));
            case 16 -> new NodeFailed(job, in.number(), in.string());
            case 17 -> new Exited(job, in.number());
            case 40 -> new Counted(Inventory.read(in));
            case 41 -> new FoundPort(in.number(0, 65535));
            case 30 -> new Counters(job, in.list(Traffic::read));
            default -> throw Decoder.malformed();
        };
    }

    /** A proxy's first message. */
    record Ready(NodeReport report) implements Event {
        @Override
        public void write(Encoder out) {
            report.write(out.number(0));
        }

        @Override
        public void deliver(int node, Handler to) {
            to.ready(node, this);
        }
    }

    /** The answer to {@link Command.Examine}. */
    record Examined(NodeReport report) implements Event {
        @Override
        public void write(Encoder out) {
            report.write(out.number(15));
        }

        @Override
        public void deliver(int node, Handler to) {
            to.examined(node, this);
        }
    }

    /** The answer to {@link Command.Count}. */
    record Counted(Inventory inventory) implements Event {
        @Override
        public void write(Encoder out) {
            inventory.write(out.number(40));
        }

        @Override
        public void deliver(int node, Handler to) {
            to.counted(node, this);
        }
    }

    /** The answer to {@link Command.FindPort}; 0 for none. */
    record FoundPort(int port) implements Event {
        @Override
        public void write(Encoder out) {
            out.number(41).number(port);
        }

        @Override
        public void deliver(int node, Handler to) {
            to.foundPort(node, this);
        }
    }

    /** The node's proxy could not be started or is gone. Sent on its behalf, with a whole message for the user. */
    record Lost(String message) implements Event {
        @Override
        public void write(Encoder out) {
            out.number(1).string(message);
        }

        @Override
        public void deliver(int node, Handler to) {
            to.lost(node, this);
        }
    }

    /** Where a relay awaits the proxies that it has adopted. It goes no further than the relay's own launcher. */
    record Listening(List<String> addresses, int port) implements Event {
        @Override
        public void write(Encoder out) {
            out.number(14).strings(addresses).number(port);
        }

        @Override
        public void deliver(int node, Handler to) {
            to.listening(node, this);
        }
    }

    /** The proxy itself got a signal, as it does when a scheduler signals the job. */
    record Signalled(int signal) implements Event {
        @Override
        public void write(Encoder out) {
            out.number(2).number(signal);
        }

        @Override
        public void deliver(int node, Handler to) {
            to.signalled(node, this);
        }
    }

    /** The node's ranks of a world are running. */
    record Started(int job, int world) implements OfJob {
        @Override
        public void write(Encoder out) {
            out.number(3).number(world);
        }

        @Override
        public void deliver(int node, OfJob.Handler to) {
            to.started(node, this);
        }
    }

    /** What a rank wrote. No data means that the stream ended in the middle of a line. */
    record Output(int job, int world, int rank, boolean stderr, boolean wantsReceipt, byte[] data) implements OfJob {
        public Output withData(byte[] other) {
            return new Output(job, world, rank, stderr, wantsReceipt, other);
        }

        @Override
        public void write(Encoder out) {
            out.number(4).number(world).number(rank);
            out.flag(stderr).flag(wantsReceipt).bytes(data); // Last, so that the buffer grows to the exact size.
        }

        @Override
        public void deliver(int node, OfJob.Handler to) {
            to.output(node, this);
        }
    }

    /** One {@link Command.Input} has been passed on; or nobody on the node reads any more. */
    record InputTaken(int job, boolean closed) implements OfJob {
        @Override
        public void write(Encoder out) {
            out.number(5).flag(closed);
        }

        @Override
        public void deliver(int node, OfJob.Handler to) {
            to.inputTaken(node, this);
        }
    }

    /** So many of the {@code nodes} that take part in a fence have entered it, bringing this data. */
    record FenceIn(int job, String key, int[] nodes, int entered, byte[] data) implements OfJob {
        @Override
        public void write(Encoder out) {
            out.number(6).string(key).rising(nodes).number(entered).bytes(data);
        }

        @Override
        public void deliver(int node, OfJob.Handler to) {
            to.fenceIn(node, this);
        }
    }

    /**
     * A rank failed.
     *
     * @param cause continues "rank 3 on n1 ..."
     * @param fatal whether the job cannot go on, even with clean-up turned off
     * @param inits if it can, how often the rank had called {@code MPI_Init}
     */
    record Failed(int job, int world, int rank, int status, String cause, boolean fatal, int inits) implements OfJob {
        @Override
        public void write(Encoder out) {
            out.number(7).number(world).number(rank);
            out.number(status).string(cause).flag(fatal).number(inits);
        }

        @Override
        public void deliver(int node, OfJob.Handler to) {
            to.failed(node, this);
        }
    }

    /** The job cannot go on, through no rank's fault. The cause continues "on n1, ...". */
    record NodeFailed(int job, int status, String cause) implements OfJob {
        @Override
        public void write(Encoder out) {
            out.number(16).number(status).string(cause);
        }

        @Override
        public void deliver(int node, OfJob.Handler to) {
            to.nodeFailed(node, this);
        }
    }

    /** A rank ended well after so many {@code MPI_Init} calls. Only sent when that is the node's fewest so far. */
    record Left(int job, int world, int rank, int inits) implements OfJob {
        @Override
        public void write(Encoder out) {
            out.number(8).number(world).number(rank).number(inits);
        }

        @Override
        public void deliver(int node, OfJob.Handler to) {
            to.left(node, this);
        }
    }

    /** A world's ranks on the node have all exited, but their output is held up. {@link Ended} follows. */
    record Exited(int job, int world) implements OfJob {
        @Override
        public void write(Encoder out) {
            out.number(17).number(world);
        }

        @Override
        public void deliver(int node, OfJob.Handler to) {
            to.exited(node, this);
        }
    }

    /** Nothing of a world is left on the node, and all of its output has been sent. One end for each rank. */
    record Ended(int job, int world, List<RankEnd> ranks) implements OfJob {
        public List<Integer> statuses() {
            return ranks.stream().map(RankEnd::status).toList();
        }

        @Override
        public void write(Encoder out) {
            out.number(9).number(world).list(ranks, RankEnd::write);
        }

        @Override
        public void deliver(int node, OfJob.Handler to) {
            to.ended(node, this);
        }
    }

    /** A line for the user. */
    record Notice(int job, String text, Kind kind) implements OfJob {
        /** When it is shown. */
        public enum Kind {
            /** Always: the user asked for it. */
            REPORT,
            /** Once for all the nodes that say the same. */
            WARNING,
            /** Only after a failure. */
            HINT
        }

        @Override
        public void write(Encoder out) {
            out.number(10).string(text).number(kind.ordinal());
        }

        @Override
        public void deliver(int node, OfJob.Handler to) {
            to.notice(node, this);
        }
    }

    /** The answer to {@link Command.ReadCounters}. */
    record Counters(int job, List<Traffic> counters) implements OfJob {
        @Override
        public void write(Encoder out) {
            out.number(30).list(counters, Traffic::write);
        }

        @Override
        public void deliver(int node, OfJob.Handler to) {
            to.counters(node, this);
        }
    }

    /** The answer to {@link Command.Survey}, of one node or, from a relay, of several. */
    record Standing(int job, int survey, Standings standings) implements OfJob {
        @Override
        public void write(Encoder out) {
            standings.write(out.number(11).number(survey));
        }

        @Override
        public void deliver(int node, OfJob.Handler to) {
            to.standing(node, this);
        }
    }

    record Ask(int job, int id, Call call) implements OfJob {
        @Override
        public void write(Encoder out) {
            call.write(out.number(12).number(id));
        }

        @Override
        public void deliver(int node, OfJob.Handler to) {
            to.ask(node, this);
        }
    }

    /** The answer to a {@link Command.Fetch}. */
    record Answer(int job, int id, Call.Result result) implements OfJob {
        @Override
        public void write(Encoder out) {
            out.number(13).number(id).flag(result.ok()).bytes(result.data());
        }

        @Override
        public void deliver(int node, OfJob.Handler to) {
            to.answer(node, this);
        }
    }
}
