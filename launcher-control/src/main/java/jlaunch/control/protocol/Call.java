package jlaunch.control.protocol;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/** What a rank can ask that only the launcher can answer. PMI-1, PMI-2 and PMIx all come down to these. */
public sealed interface Call {
    /** Answers calls, at once or later. */
    interface Handler {
        void spawn(Spawn call, Consumer<Result> answer);

        void publish(Publish call, Consumer<Result> answer);

        void lookup(Lookup call, Consumer<Result> answer);

        void unpublish(Unpublish call, Consumer<Result> answer);

        void forward(Forward call, Consumer<Result> answer);
    }

    void deliver(Handler to, Consumer<Result> answer);

    void write(Encoder out);

    static Call read(Decoder in) {
        return switch (in.number()) {
            case 0 -> new Spawn(in.number(), in.number(), in.list(Program::read), in.map());
            case 1 -> new Publish(in.string(), in.bytes(), in.flag());
            case 2 -> new Lookup(in.string(), in.number());
            case 3 -> new Unpublish(in.string());
            case 4 -> new Forward(in.number(), in.bytes());
            default -> throw Decoder.malformed();
        };
    }

    /** The answer to a call: what was asked for, or why not. */
    record Result(boolean ok, byte[] data) {
        public static final Result DONE = new Result(true, new byte[0]);
        public static final Result REFUSED = new Result(false, new byte[0]);
    }

    /**
     * One program to spawn.
     *
     * @param info MPI's keys: {@code host}, {@code hostfile}, {@code wdir}, {@code path}
     */
    record Program(int ranks, List<String> arguments, Map<String, String> info, Map<String, String> variables) {
        void write(Encoder out) {
            out.number(ranks).strings(arguments).map(info).map(variables);
        }

        static Program read(Decoder in) {
            return new Program(in.number(), in.strings(), in.map(), in.map());
        }
    }

    /** Starts a new world, and gives its name. */
    record Spawn(int world, int rank, List<Program> programs, Map<String, String> preset) implements Call {
        @Override
        public void write(Encoder out) {
            out.number(0).number(world).number(rank);
            out.list(programs, Program::write).map(preset);
        }

        @Override
        public void deliver(Handler to, Consumer<Result> answer) {
            to.spawn(this, answer);
        }
    }

    /** With {@code once}, the first lookup takes the name away. */
    record Publish(String name, byte[] value, boolean once) implements Call {
        @Override
        public void write(Encoder out) {
            out.number(1).string(name).bytes(value).flag(once);
        }

        @Override
        public void deliver(Handler to, Consumer<Result> answer) {
            to.publish(this, answer);
        }
    }

    /** Gives a published value, waiting for it up to so many seconds. */
    record Lookup(String name, int waitSeconds) implements Call {
        @Override
        public void write(Encoder out) {
            out.number(2).string(name).number(waitSeconds);
        }

        @Override
        public void deliver(Handler to, Consumer<Result> answer) {
            to.lookup(this, answer);
        }
    }

    record Unpublish(String name) implements Call {
        @Override
        public void write(Encoder out) {
            out.number(3).string(name);
        }

        @Override
        public void deliver(Handler to, Consumer<Result> answer) {
            to.unpublish(this, answer);
        }
    }

    /** Takes a message to the PMIx server of another of the job's nodes, and gives its reply. */
    record Forward(int node, byte[] message) implements Call {
        @Override
        public void write(Encoder out) {
            out.number(4).number(node).bytes(message);
        }

        @Override
        public void deliver(Handler to, Consumer<Result> answer) {
            to.forward(this, answer);
        }
    }
}
