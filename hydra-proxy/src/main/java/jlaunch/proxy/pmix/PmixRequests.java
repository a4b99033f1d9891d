package jlaunch.proxy.pmix;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.io.Join;

/** Serves what PMIx clients ask of their host with the same job services as PMI. No native code. */
final class PmixRequests {
    private static final int FIRST_READ = 1;

    /** How long a lookup that asks to wait, and names no limit, waits. */
    private static final int ENDLESS_SECONDS = 365 * 24 * 3600;

    private final Map<String, PmixWorld> worlds;
    private final long node;
    private int groupsMade;

    PmixRequests(Map<String, PmixWorld> worlds, int node) {
        this.worlds = worlds;
        this.node = node;
    }

    void initialised(PmixProc proc) {
        worldOf(proc, "init").ifPresent(world -> world.attendance().initialised(proc.rank()));
    }

    void finalised(PmixProc proc) {
        worldOf(proc, "finalize").ifPresent(world -> world.attendance().finalised(proc.rank()));
    }

    void abort(PmixProc proc, int code, String message, IntConsumer done) {
        worldOf(proc, "abort " + code)
                .ifPresent(world -> world.job().mpiAbort(world.spec().number(), proc.rank(), code, message));
        done.accept(PmixLibrary.SUCCESS);
    }

    /** Open MPI 5 prints its error messages through its launcher. */
    void log(PmixProc proc, Map<String, PmixValue> messages, IntConsumer done) {
        worldOf(proc, "log")
                .ifPresent(world -> messages.forEach((channel, text) -> {
                    if (text.type() == PmixValue.STRING && text.data().length > 0 && proc.rank() >= 0) {
                        String lines = text.text().endsWith("\n") ? text.text() : text.text() + "\n";
                        world.job().print(world.spec(), proc.rank(), !channel.equals("pmix.log.stdout"), lines);
                    }
                }));
        done.accept(PmixLibrary.SUCCESS);
    }

    /** A fence, connect or disconnect, which all of the node's participants have entered. */
    void fence(String kind, List<PmixProc> procs, byte[] data, Consumer<Call.Result> done) {
        TreeSet<String> names = new TreeSet<>();
        TreeSet<Integer> nodes = new TreeSet<>();
        List<Runnable> releases = new ArrayList<>();
        for (PmixProc proc : procs) {
            PmixWorld world = worlds.get(proc.world());
            if (world == null || proc.rank() >= world.spec().map().size()) {
                done.accept(Call.Result.REFUSED);
                return;
            }
            WorldSpec spec = world.spec();
            names.add(spec.number() + "." + (proc.rank() < 0 ? "*" : proc.rank()));
            nodes.addAll(
                    proc.rank() < 0
                            ? spec.nodes()
                            : List.of(spec.nodes().get(spec.map().nodeOf(proc.rank()))));
            if (proc.rank() < 0) {
                world.localRanks().forEach(rank -> world.attendance().waiting(rank, 1));
                releases.add(() ->
                        world.localRanks().forEach(rank -> world.attendance().waiting(rank, -1)));
            }
        }
        worldOf(procs.getFirst(), kind + " of " + names.size() + " with " + data.length + " bytes")
                .orElseThrow()
                .job()
                .fence("pmix " + kind + names, Ints.toArray(nodes), data, all -> {
                    releases.forEach(Runnable::run);
                    done.accept(new Call.Result(true, all));
                });
    }

    /** Gives the members of a new group a number that no other group of the job has; -1 on failure. */
    void group(String key, List<PmixProc> procs, LongConsumer done) {
        byte[] proposal = Longs.toByteArray(node << 24 | ++groupsMade);
        fence(key, procs, proposal, all -> done.accept(all.ok() ? Longs.fromByteArray(all.data()) : -1));
    }

    /** A local rank wants the data of one on another node. A whole world's is registered here already. */
    void fetch(PmixProc proc, Consumer<Call.Result> done) {
        Optional<PmixWorld> world = worldOf(proc, "fetch");
        if (world.isEmpty() || proc.rank() < 0) {
            done.accept(Call.Result.REFUSED);
        } else {
            world.get().job().call(new Call.Fetch(proc.world(), proc.rank()), done);
        }
    }

    void spawn(PmixProc proc, List<Call.Program> programs, Consumer<Call.Result> done) {
        worldOf(proc, "spawn")
                .ifPresentOrElse(
                        world -> world.job()
                                .call(new Call.Spawn(world.spec().number(), proc.rank(), programs, Map.of()), done),
                        () -> done.accept(Call.Result.REFUSED));
    }

    /** Keys that start with "pmix." are directives; the others are to be published. */
    void publish(PmixProc proc, Map<String, PmixValue> info, IntConsumer done) {
        PmixValue persistence = info.get("pmix.persist");
        boolean once = persistence != null && persistence.number() == FIRST_READ;
        info.keySet().removeIf(key -> key.startsWith("pmix."));
        if (!info.values().stream().allMatch(PmixValue::isPortable)) {
            done.accept(PmixLibrary.NOT_SUPPORTED);
            return;
        }
        List<Call> calls = new ArrayList<>();
        info.forEach((key, value) -> calls.add(new Call.Publish(key, value.encode(), once)));
        callAll(
                proc,
                "publish " + info.keySet(),
                calls,
                results -> done.accept(status(results, PmixLibrary.DUPLICATE_KEY)));
    }

    void unpublish(PmixProc proc, List<String> keys, IntConsumer done) {
        List<Call> calls = keys.stream().<Call>map(Call.Unpublish::new).toList();
        callAll(proc, "unpublish " + keys, calls, results -> done.accept(status(results, PmixLibrary.NOT_FOUND)));
    }

    void lookUp(
            PmixProc proc,
            List<String> keys,
            Map<String, PmixValue> directives,
            Consumer<Map<String, PmixValue>> done) {
        PmixValue wait = directives.get("pmix.wait");
        PmixValue timeout = directives.get("pmix.timeout");
        boolean waits = wait != null && (wait.type() != PmixValue.BOOL || wait.number() != 0);
        int seconds = !waits ? 0 : timeout != null && timeout.number() > 0 ? timeout.number() : ENDLESS_SECONDS;
        List<Call> calls =
                keys.stream().<Call>map(key -> new Call.Lookup(key, seconds)).toList();
        callAll(proc, "lookup " + keys, calls, results -> {
            Map<String, PmixValue> found = new LinkedHashMap<>();
            for (int i = 0; i < results.size(); i++) {
                if (results.get(i).ok()) {
                    found.put(keys.get(i), PmixValue.decode(results.get(i).data()));
                }
            }
            done.accept(found);
        });
    }

    private void callAll(PmixProc proc, String what, List<Call> calls, Consumer<List<Call.Result>> done) {
        List<Call.Result> results = new ArrayList<>(Collections.nCopies(calls.size(), Call.Result.REFUSED));
        Optional<PmixWorld> world = worldOf(proc, what);
        if (world.isEmpty() || calls.isEmpty()) {
            done.accept(results);
            return;
        }
        Join all = new Join(calls.size(), () -> done.accept(results));
        for (int i = 0; i < calls.size(); i++) {
            int index = i;
            world.get().job().call(calls.get(i), result -> {
                results.set(index, result);
                all.run();
            });
        }
    }

    private static int status(List<Call.Result> results, int failure) {
        return results.stream().allMatch(Call.Result::ok) ? PmixLibrary.SUCCESS : failure;
    }

    /** Finds a request's world, and traces the request if that world asks for it. */
    private Optional<PmixWorld> worldOf(PmixProc proc, String request) {
        PmixWorld world = worlds.get(proc.world());
        if (world != null && world.spec().isTraced()) {
            String who = proc.rank() < 0 ? "all" : world.spec().label(proc.rank());
            world.job().notice(Event.Notice.Kind.REPORT, "PMIx [" + who + "] " + request);
        }
        return Optional.ofNullable(world);
    }
}
