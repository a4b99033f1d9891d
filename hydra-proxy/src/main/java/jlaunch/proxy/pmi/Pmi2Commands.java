package jlaunch.proxy.pmi;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.WorldSpec;
import org.jspecify.annotations.Nullable;

/** The commands of PMI-2, with Slurm's ring. A reply carries its request's {@code thrid}, as threads may overlap. */
final class Pmi2Commands {
    private final PmiSession session;
    private final PmiWorld world;

    Pmi2Commands(PmiSession session) {
        this.session = session;
        world = session.world;
    }

    void handle(PmiMessage request) {
        PmiMessage ok = response(request, "0");
        switch (request.command()) {
            case "kvs-get" -> session.reply(found(ok, world.get(request.get("key"))));
            case "kvs-put" -> {
                world.put(request.get("key"), request.get("value", ""));
                session.reply(ok);
            }
            case "kvs-fence" -> world.barrier(session.rank, "WORLD", "0", () -> session.reply(ok));
            case "fullinit" -> session.reply(describeRank(ok));
            case "job-getid" -> session.reply(ok.with("jobid", world.spec.name()));
            case "info-getjobattr" -> session.reply(found(ok, jobAttribute(request.get("key"))));
            case "info-putnodeattr" -> {
                session.reply(ok);
                world.putNodeAttribute(request.get("key"), request.get("value", ""));
            }
            case "info-getnodeattr" -> nodeAttribute(request, ok);
            case "ring" -> ring(request, ok);
            case "finalize" -> session.finalise(ok);
            case "abort" -> session.abort(request);
            case "name-publish" ->
                call(
                        request,
                        new Call.Publish(request.get("name"), ByteText.encode(request.get("port")), false),
                        _ -> ok);
            case "name-unpublish" -> call(request, new Call.Unpublish(request.get("name")), _ -> ok);
            // MPICH's client reads "port", and Slurm's "value".
            case "name-lookup" ->
                call(
                        request,
                        new Call.Lookup(request.get("name"), 0),
                        port -> found(ok, port).with("port", port));
            case "spawn" -> call(request, spawn(request), name -> ok.with("jobid", name));
            case "job-connect", "job-disconnect" -> session.reply(refused(request));
            default -> throw LaunchException.input(Words.excerpt(request.command()) + " is not a PMI-2 command");
        }
    }

    private PmiMessage describeRank(PmiMessage ok) {
        WorldSpec spec = world.spec;
        PmiMessage reply = ok.with("pmi-version", "2", "pmi-subversion", "0")
                .with("rank", Integer.toString(session.rank))
                .with("size", Integer.toString(spec.map().size()))
                .with("appnum", Integer.toString(spec.appOf(session.rank)))
                .with("debugged", "FALSE", "pmiverbose", "FALSE");
        return spec.parent().isEmpty()
                ? reply
                : reply.with("spawner-jobid", spec.parent().get().world());
    }

    private @Nullable String jobAttribute(String key) {
        return key.equals("universeSize") ? Integer.toString(world.spec.universe()) : world.get(key);
    }

    private void nodeAttribute(PmiMessage request, PmiMessage ok) {
        String value = world.nodeAttribute(request.get("key"));
        if (value == null && request.get("wait", "").equalsIgnoreCase("TRUE")) {
            world.awaitNodeAttribute(request.get("key"), put -> session.reply(found(ok, put)));
        } else {
            session.reply(found(ok, value));
        }
    }

    /** Each rank learns its place, and what its two neighbours offered on the side that faces it. */
    private void ring(PmiMessage request, PmiMessage ok) {
        int rank = session.rank;
        int size = world.spec.map().size();
        world.put("PMI_ring_left_" + rank, request.get("ring-left"));
        world.put("PMI_ring_right_" + rank, request.get("ring-right"));
        world.barrier(
                rank,
                "WORLD",
                "ring",
                () -> session.reply(ok.with("ring-count", Integer.toString(rank))
                        .with("ring-left", String.valueOf(world.get("PMI_ring_right_" + (rank + size - 1) % size)))
                        .with("ring-right", String.valueOf(world.get("PMI_ring_left_" + (rank + 1) % size)))));
    }

    private Call spawn(PmiMessage request) {
        List<Call.Program> programs = request.partsFrom("subcmd").stream()
                .map(part -> new Call.Program(
                        part.count("maxprocs"),
                        part.commandLine("subcmd", "argc", "argv"),
                        part.pairs("infokeycount", "infokey", "infoval"),
                        Map.of()))
                .toList();
        return new Call.Spawn(
                world.spec.number(), session.rank, programs, request.pairs("preputcount", "ppkey", "ppval"));
    }

    private void call(PmiMessage request, Call call, Function<String, PmiMessage> reply) {
        world.job.call(
                call,
                result -> session.reply(result.ok() ? reply.apply(ByteText.decode(result.data())) : refused(request)));
    }

    private static PmiMessage found(PmiMessage reply, @Nullable String value) {
        // Newer clients reject an empty value.
        return value == null || value.isEmpty()
                ? reply.with("found", "FALSE")
                : reply.with("found", "TRUE", "value", value);
    }

    private static PmiMessage refused(PmiMessage request) {
        return response(request, "1").with("errmsg", request.command() + "_failed");
    }

    private static PmiMessage response(PmiMessage request, String rc) {
        PmiMessage reply = PmiMessage.of(request.command() + "-response");
        String thread = request.get("thrid", "");
        return (thread.isEmpty() ? reply : reply.with("thrid", thread)).with("rc", rc);
    }
}
