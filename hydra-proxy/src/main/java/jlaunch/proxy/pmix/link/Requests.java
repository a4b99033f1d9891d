package jlaunch.proxy.pmix.link;

import java.util.List;
import java.util.function.Consumer;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/** What libpmix asks of its host on behalf of one job's ranks. A collective comes once all local members have entered. */
public interface Requests {
    /** The collectives that only exchange bytes. */
    enum Collective {
        FENCE,
        CONNECT,
        DISCONNECT
    }

    /** Whoever serves the jobs of one library. */
    interface Host {
        /** Passes on the job that has this world, or else replies in its stead. */
        void withJobOf(String world, Consumer<Reply> done, Consumer<Requests> action);

        /** Gives entries. libpmix does not say who asks. */
        void query(List<PmixValue> queries, Consumer<Reply> done);
    }

    void finalised(PmixProc proc, Consumer<Reply> done);

    void abort(PmixProc proc, int code, String message, List<PmixProc> targets, Consumer<Reply> done);

    /** Gives all the nodes' bytes, end to end. */
    void exchange(Collective kind, List<PmixProc> procs, byte[] data, Consumer<Reply> done);

    /** Gives the bytes that a rank on another node has committed. */
    void fetch(PmixProc proc, Consumer<Reply> done);

    void publish(PmixProc proc, Info info, Consumer<Reply> done);

    /** Gives a {@code pmix_pdata_t} for each key that is found. */
    void lookUp(PmixProc proc, List<String> keys, Info directives, Consumer<Reply> done);

    /** Without keys, all that the process has published. */
    void unpublish(PmixProc proc, List<String> keys, Consumer<Reply> done);

    /** Gives the new world's name. */
    void spawn(PmixProc proc, Info directives, List<PmixValue> apps, Consumer<Reply> done);

    void log(PmixProc proc, Info messages, Consumer<Reply> done);

    /** Gives entries that describe the new group. */
    void construct(String group, List<PmixProc> procs, Info directives, Consumer<Reply> done);

    void destruct(String group, List<PmixProc> procs, Info directives, Consumer<Reply> done);

    /** An event that the local ranks have had already. */
    void announce(PmixEvent event, Consumer<Reply> done);

    void control(PmixProc proc, List<PmixProc> targets, Info directives, Consumer<Reply> done);

    /** Serves a request that a {@link Sender} wrote. */
    static void serve(Decoder in, Host host, Consumer<Reply> done) {
        if (in.flag()) {
            host.withJobOf(in.string(), done, job -> serve(in, job, done));
        } else {
            host.query(PmixValue.readAll(in), done);
        }
    }

    private static void serve(Decoder in, Requests job, Consumer<Reply> done) {
        switch (in.number()) {
            case 0 -> job.finalised(PmixProc.read(in), done);
            case 1 -> job.abort(PmixProc.read(in), in.number(), in.string(), PmixProc.readAll(in), done);
            case 2 -> job.exchange(in.constant(Collective.values()), PmixProc.readAll(in), in.bytes(), done);
            case 3 -> job.fetch(PmixProc.read(in), done);
            case 4 -> job.publish(PmixProc.read(in), Info.read(in), done);
            case 5 -> job.lookUp(PmixProc.read(in), in.strings(), Info.read(in), done);
            case 6 -> job.unpublish(PmixProc.read(in), in.strings(), done);
            case 7 -> job.spawn(PmixProc.read(in), Info.read(in), PmixValue.readAll(in), done);
            case 8 -> job.log(PmixProc.read(in), Info.read(in), done);
            case 9 -> job.construct(in.string(), PmixProc.readAll(in), Info.read(in), done);
            case 10 -> job.destruct(in.string(), PmixProc.readAll(in), Info.read(in), done);
            case 11 -> job.announce(PmixEvent.read(in), done);
            case 12 -> job.control(PmixProc.read(in), PmixProc.readAll(in), Info.read(in), done);
            default -> throw Decoder.malformed();
        }
    }

    /** Sends requests down a line, each behind the name of a world that tells its job. */
    record Sender(Line line) implements Requests {
        public void query(List<PmixValue> queries, Consumer<Reply> done) {
            line.call(PmixValue.writeAll(queries, new Encoder().flag(false)), done);
        }

        @Override
        public void finalised(PmixProc proc, Consumer<Reply> done) {
            line.call(from(proc, 0), done);
        }

        @Override
        public void abort(PmixProc proc, int code, String message, List<PmixProc> targets, Consumer<Reply> done) {
            line.call(PmixProc.writeAll(targets, from(proc, 1).number(code).string(message)), done);
        }

        @Override
        public void exchange(Collective kind, List<PmixProc> procs, byte[] data, Consumer<Reply> done) {
            line.call(
                    PmixProc.writeAll(procs, about(procs, 2).number(kind.ordinal()))
                            .bytes(data),
                    done);
        }

        @Override
        public void fetch(PmixProc proc, Consumer<Reply> done) {
            line.call(from(proc, 3), done);
        }

        @Override
        public void publish(PmixProc proc, Info info, Consumer<Reply> done) {
            line.call(info.write(from(proc, 4)), done);
        }

        @Override
        public void lookUp(PmixProc proc, List<String> keys, Info directives, Consumer<Reply> done) {
            line.call(directives.write(from(proc, 5).strings(keys)), done);
        }

        @Override
        public void unpublish(PmixProc proc, List<String> keys, Consumer<Reply> done) {
            line.call(from(proc, 6).strings(keys), done);
        }

        @Override
        public void spawn(PmixProc proc, Info directives, List<PmixValue> apps, Consumer<Reply> done) {
            line.call(PmixValue.writeAll(apps, directives.write(from(proc, 7))), done);
        }

        @Override
        public void log(PmixProc proc, Info messages, Consumer<Reply> done) {
            line.call(messages.write(from(proc, 8)), done);
        }

        @Override
        public void construct(String group, List<PmixProc> procs, Info directives, Consumer<Reply> done) {
            line.call(directives.write(PmixProc.writeAll(procs, about(procs, 9).string(group))), done);
        }

        @Override
        public void destruct(String group, List<PmixProc> procs, Info directives, Consumer<Reply> done) {
            line.call(directives.write(PmixProc.writeAll(procs, about(procs, 10).string(group))), done);
        }

        @Override
        public void announce(PmixEvent event, Consumer<Reply> done) {
            line.call(event.write(about(List.of(event.source()), 11)), done);
        }

        @Override
        public void control(PmixProc proc, List<PmixProc> targets, Info directives, Consumer<Reply> done) {
            line.call(directives.write(PmixProc.writeAll(targets, from(proc, 12))), done);
        }

        private static Encoder from(PmixProc proc, int kind) {
            return proc.write(about(List.of(proc), kind));
        }

        private static Encoder about(List<PmixProc> procs, int kind) {
            return new Encoder()
                    .flag(true)
                    .string(procs.isEmpty() ? "" : procs.getFirst().world())
                    .number(kind);
        }
    }
}
