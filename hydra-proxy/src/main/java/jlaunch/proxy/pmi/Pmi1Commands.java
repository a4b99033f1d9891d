package jlaunch.proxy.pmi;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.control.protocol.Call;

/** The commands of PMI 1.1 and 1.2. Every reply has an {@code rc}: MPICH 4 and Intel MPI abort without one. */
final class Pmi1Commands {
    private static final int MOST_PROGRAMS = 4096;
    private static final PmiMessage FOUND = ok("get_result");

    private final PmiSession session;
    private final List<Call.Program> programs = new ArrayList<>();
    private final Map<String, String> preset = new LinkedHashMap<>();

    Pmi1Commands(PmiSession session) {
        this.session = session;
    }

    void handle(PmiMessage request) {
        PmiWorld world = session.world;
        switch (request.command()) {
            case "get" -> get(request);
            case "put" -> {
                world.put(request.get("key"), request.get("value", ""));
                session.reply(ok("put_result"));
            }
            case "barrier_in" -> barrier(request.get("group", "WORLD"));
            case "init" -> init(request.get("pmi_version", "1"));
            // MPICH 4's client reads a reply into 1,024 bytes, so no more is offered.
            case "get_maxes" ->
                session.reply(ok("maxes").with("kvsname_max", "256", "keylen_max", "64", "vallen_max", "1024"));
            case "get_appnum" ->
                session.reply(ok("appnum").with("appnum", Integer.toString(world.spec.appOf(session.rank))));
            case "get_my_kvsname" -> session.reply(ok("my_kvsname").with("kvsname", world.spec.name()));
            case "get_universe_size" ->
                session.reply(ok("universe_size").with("size", Integer.toString(world.spec.universe())));
            case "finalize" -> session.finalise(ok("finalize_ack"));
            case "abort" -> session.abort(request);
            case "publish_name" ->
                call(new Call.Publish(request.get("service"), ByteText.encode(request.get("port")), false), "publish");
            case "unpublish_name" -> call(new Call.Unpublish(request.get("service")), "unpublish");
            case "lookup_name" -> call(new Call.Lookup(request.get("service"), 0), "lookup");
            case "spawn" -> spawn(request);
            default -> throw LaunchException.input(Words.excerpt(request.command()) + " is not a PMI-1 command");
        }
    }

    private void init(String version) {
        boolean second = version.equals("2");
        PmiMessage reply =
                second || version.equals("1") ? ok("response_to_init") : failed("response_to_init", "bad_version");
        session.reply(reply.with(
                "pmi_version", second ? "2" : "1", "pmi_subversion", second ? "0" : session.world.subversion()));
        session.world.attendance.initialised(session.rank);
        if (second) {
            session.turnToVersion2();
        }
    }

    private void get(PmiMessage request) {
        String space = request.get("kvsname", "");
        boolean own = space.isEmpty() || space.equals(session.world.spec.name());
        String value = own ? session.world.get(request.get("key")) : null;
        session.reply(value == null ? failed("get_result", "key_not_found") : FOUND.with("value", value));
    }

    /** PMI 1.2 adds {@code group=NAME:tag}, and lets several barriers be open at once. */
    private void barrier(String group) {
        int colon = group.lastIndexOf(':');
        String tag = colon < 0 ? "0" : group.substring(colon + 1);
        PmiMessage reply = ok("barrier_out").with("tag", tag);
        session.world.barrier(
                session.rank, colon < 0 ? group : group.substring(0, colon), tag, () -> session.reply(reply));
    }

    /** Each program of {@code MPI_Comm_spawn_multiple} is a request of its own, and only the last is answered. */
    private void spawn(PmiMessage request) {
        programs.add(new Call.Program(
                request.count("nprocs"),
                request.commandLine("execname", "argcnt", "arg"),
                request.pairs("info_num", "info_key_", "info_val_"),
                Map.of()));
        preset.putAll(request.pairs("preput_num", "preput_key_", "preput_val_"));
        if (programs.size() > MOST_PROGRAMS) {
            throw LaunchException.input("it spawns more than the limit of " + MOST_PROGRAMS + " programs at once");
        }
        if (request.count("spawnssofar") >= request.count("totspawns")) {
            int world = session.world.spec.number();
            call(new Call.Spawn(world, session.rank, List.copyOf(programs), new LinkedHashMap<>(preset)), "spawn");
            programs.clear();
            preset.clear();
        }
    }

    private void call(Call call, String name) {
        session.world.job.call(call, result -> {
            PmiMessage reply = result.ok() ? ok(name + "_result") : failed(name + "_result", name + "_failed");
            boolean hasPort = result.ok() && call instanceof Call.Lookup;
            session.reply(hasPort ? reply.with("port", ByteText.decode(result.data())) : reply);
        });
    }

    private static PmiMessage ok(String command) {
        return PmiMessage.of(command).with("rc", "0");
    }

    private static PmiMessage failed(String command, String why) {
        return PmiMessage.of(command).with("rc", "1", "msg", why);
    }
}
