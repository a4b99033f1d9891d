package jlaunch.control.protocol;

import java.util.List;
import jlaunch.api.HostSlots;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import jlaunch.platform.linux.Spool;
import org.jspecify.annotations.Nullable;

/** A message from a proxy to the launcher. */
public sealed interface Event {
    /** The job that it is about, or 0 for the node as a whole. */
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
            case 4 -> new Output(job, in.number(), in.number(), in.flag(), in.flag(), in.bytes(), null);
            case 5 -> new InputTaken(job, in.flag());
            case 6 -> new FenceIn(job, in.string(), in.rising(), in.number(1, HostSlots.MAX_HOSTS), in.bytes());
            case 7 -> new Failed(job, in.number(), in.number(), in.number(), in.string(), in.flag(), in.number());
            case 8 -> new Left(job, in.number(), in.number(), in.number());
            case 9 -> new Ended(job, in.number(), in.list(Decoder::number));
            case 10 -> new Notice(job, in.string(), in.constant(Notice.Kind.values()));
            case 11 -> new Standing(job, in.number(), in.list(from -> from.constant(Phase.values())));
            case 12 -> new Ask(job, in.number(), Call.read(in));
            case 13 -> new Answer(job, in.number(), new Call.Result(in.flag(), in.bytes()));
            case 14 -> new Listening(in.strings(), in.number(1, 65535));
            default -> throw Decoder.malformed();
        };
    }

    /** A proxy's first message. */
    record Ready(NodeReport report) implements Event {
        @Override
        public void write(Encoder out) {
            report.write(out.number(0));
        }
    }

    /** The node's proxy could not be started or is gone. Sent on its behalf, with a whole message for the user. */
    record Lost(String message) implements Event {
        @Override
        public void write(Encoder out) {
            out.number(1).string(message);
        }
    }

    /** Where a relay awaits the proxies that it has adopted. It goes no further than the relay's own launcher. */
    record Listening(List<String> addresses, int port) implements Event {
        @Override
        public void write(Encoder out) {
            out.number(14).strings(addresses).number(port);
        }
    }

    /** The proxy itself got a signal, as it does when a scheduler signals the job. */
    record Signalled(int signal) implements Event {
        @Override
        public void write(Encoder out) {
            out.number(2).number(signal);
        }
    }

    /** The node's ranks of a world are running. */
    record Started(int job, int world) implements Event {
        @Override
        public void write(Encoder out) {
            out.number(3).number(world);
        }
    }

    /**
     * What a rank wrote. No data means that the stream ended in the middle of a line.
     *
     * @param bulk what comes before the data, from a proxy inside the launcher
     */
    record Output(
            int job,
            int world,
            int rank,
            boolean stderr,
            boolean wantsReceipt,
            byte[] data,
            @Nullable Spool bulk) implements Event {
        /** All of the bytes, which uses the spool up. */
        public byte[] bytes() {
            return bulk == null ? data : bulk.before(data);
        }

        @Override
        public void write(Encoder out) {
            out.number(4).number(world).number(rank);
            out.flag(stderr).flag(wantsReceipt).bytes(bytes()); // Last, so that the buffer grows to the exact size.
        }
    }

    /** One {@link Command.Input} has been passed on; or nobody on the node reads any more. */
    record InputTaken(int job, boolean closed) implements Event {
        @Override
        public void write(Encoder out) {
            out.number(5).flag(closed);
        }
    }

    /** So many of the {@code nodes} that take part in a fence have entered it, bringing this data. */
    record FenceIn(int job, String key, int[] nodes, int entered, byte[] data) implements Event {
        @Override
        public void write(Encoder out) {
            out.number(6).string(key).rising(nodes).number(entered).bytes(data);
        }
    }

    /**
     * A rank failed, or with rank -1 the node did.
     *
     * @param cause continues "rank 3 on n1 ..."
     * @param fatal whether the job cannot go on, even with clean-up turned off
     * @param inits if it can, how often the rank had called {@code MPI_Init}
     */
    record Failed(int job, int world, int rank, int status, String cause, boolean fatal, int inits) implements Event {
        @Override
        public void write(Encoder out) {
            out.number(7).number(world).number(rank);
            out.number(status).string(cause).flag(fatal).number(inits);
        }
    }

    /** A rank ended well after so many {@code MPI_Init} calls. Only sent when that is the node's fewest so far. */
    record Left(int job, int world, int rank, int inits) implements Event {
        @Override
        public void write(Encoder out) {
            out.number(8).number(world).number(rank).number(inits);
        }
    }

    /** Nothing of a world is left on the node, and all of its output has been sent. One status for each rank. */
    record Ended(int job, int world, List<Integer> statuses) implements Event {
        @Override
        public void write(Encoder out) {
            out.number(9).number(world).list(statuses, (status, to) -> to.number(status));
        }
    }

    /** A line for the user. */
    record Notice(int job, String text, Kind kind) implements Event {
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
    }

    /** The answer to {@link Command.Survey}: a phase for each of the node's ranks. */
    record Standing(int job, int world, List<Phase> phases) implements Event {
        @Override
        public void write(Encoder out) {
            out.number(11).number(world).list(phases, (phase, to) -> to.number(phase.ordinal()));
        }
    }

    record Ask(int job, int id, Call call) implements Event {
        @Override
        public void write(Encoder out) {
            call.write(out.number(12).number(id));
        }
    }

    /** The answer to a {@link Command.Ask}. */
    record Answer(int job, int id, Call.Result result) implements Event {
        @Override
        public void write(Encoder out) {
            out.number(13).number(id).flag(result.ok()).bytes(result.data());
        }
    }
}
