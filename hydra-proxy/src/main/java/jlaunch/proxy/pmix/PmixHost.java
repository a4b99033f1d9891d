package jlaunch.proxy.pmix;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Threads;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Proc;
import org.jspecify.annotations.Nullable;

/**
 * A proxy's PMIx server. Every rank that might speak PMIx is given the address of the {@link Door}. libpmix is loaded
 * when the first one calls, from the file that this rank has loaded; for a program that is known to be Open MPI, it is
 * loaded while the ranks start. Worlds are registered with it only then, so other launches pay nothing.
 */
public final class PmixHost {
    private static final String SYSTEM_LIBRARY = "libpmix.so.2";

    private final EventLoop loop;
    private final int node;
    private final String host;
    private final Supplier<String> directory;
    private final Supplier<List<Integer>> ranksProcesses;
    private final Map<String, PmixWorld> worlds = new LinkedHashMap<>();
    private final Set<String> registered = new HashSet<>();
    private final List<Runnable> awaitingServer = new ArrayList<>();
    private @Nullable Door door;
    private @Nullable Server server;
    private @Nullable LaunchException failure;
    private boolean loading;

    private record Server(PmixLibrary library, PmixCallbacks callbacks, int port) {}

    /**
     * Makes a host that has done nothing yet.
     *
     * @param directory makes and gives a private directory for the library
     * @param ranksProcesses lists the ranks and their descendants
     */
    public PmixHost(
            EventLoop loop, int node, String host, Supplier<String> directory, Supplier<List<Integer>> ranksProcesses) {
        this.loop = loop;
        this.node = node;
        this.host = host;
        this.directory = directory;
        this.ranksProcesses = ranksProcesses;
    }

    /** Starts loading for a world that is about to start, if it is known to need that. */
    public void prepareFor(WorldSpec world) {
        door();
        if (world.pmix().expected()) {
            load(world.pmix());
        }
    }

    public void add(PmixWorld world) {
        worlds.putIfAbsent(world.spec().name(), world);
        // Its ranks may be waited for by some here, or it is sure to call.
        if (server != null
                && (world.localRanks().isEmpty() || world.spec().parent().isPresent())) {
            whenServing(() -> {});
        }
    }

    /** The library hears of it with the next world, which spares the last job of a launch the wait. */
    public void remove(String world) {
        worlds.remove(world);
    }

    /** Adds the variables that lead a rank to the server, and those that Open MPI's wrapper scripts read. */
    public void addVariables(WorldSpec world, int rank, int localRank, int localSize, Map<String, String> variables) {
        String uri = PmixLibrary.SERVER + ".0;tcp4://127.0.0.1:" + door().port();
        for (String clientVersion : List.of("41", "4", "3", "21", "2")) {
            variables.put("PMIX_SERVER_URI" + clientVersion, uri);
        }
        variables.put("PMIX_NAMESPACE", world.name());
        variables.put("PMIX_RANK", Integer.toString(rank));
        variables.put("PMIX_HOSTNAME", host);
        variables.put("PMIX_SECURITY_MODE", "native");
        variables.put("PMIX_GDS_MODULE", "hash");
        variables.put("OMPI_COMM_WORLD_RANK", Integer.toString(rank));
        variables.put("OMPI_COMM_WORLD_SIZE", Integer.toString(world.map().size()));
        variables.put("OMPI_COMM_WORLD_LOCAL_RANK", Integer.toString(localRank));
        variables.put("OMPI_COMM_WORLD_NODE_RANK", Integer.toString(localRank));
        variables.put("OMPI_COMM_WORLD_LOCAL_SIZE", Integer.toString(localSize));
        variables.put(
                "OMPI_UNIVERSE_SIZE",
                Integer.toString(Math.max(world.universe(), world.map().size())));
    }

    /** Answers another node's request for a local rank's data. */
    public void fetch(Call.Fetch fetch, Consumer<Call.Result> answer) {
        if (!worlds.containsKey(fetch.world())) {
            answer.accept(Call.Result.REFUSED);
            return;
        }
        whenServing(() -> {
            Server serving = Objects.requireNonNull(server);
            serving.callbacks.fetchLocal(serving.library, new PmixProc(fetch.world(), fetch.rank()), answer);
        });
    }

    private Door door() {
        if (door == null) {
            door = new Door(loop, this::admit);
        }
        return door;
    }

    private void admit(int client) {
        if (worlds.isEmpty()) {
            Fd.close(client);
            return;
        }
        // On failure the client is left waiting until it is stopped: turned away, Open MPI 5 would run as a singleton.
        whenServing(() -> door().relay(client));
        load(worlds.values().iterator().next().spec().pmix());
    }

    private void whenServing(Runnable action) {
        try {
            if (failure != null) {
                throw failure;
            } else if (server == null) {
                awaitingServer.add(action);
            } else {
                synchronise(server.library);
                action.run();
            }
        } catch (LaunchException e) {
            for (PmixWorld world : List.copyOf(worlds.values())) {
                world.job().failNode(e);
            }
        }
    }

    private void synchronise(PmixLibrary library) {
        for (String gone : List.copyOf(registered)) {
            if (!worlds.containsKey(gone)) {
                registered.remove(gone);
                library.deregister(gone);
            }
        }
        for (PmixWorld world : worlds.values()) {
            if (registered.add(world.spec().name())) {
                world.prepare().run();
                library.register(world);
            }
        }
    }

    private void load(WorldSpec.Pmix wanted) {
        if (loading) {
            return;
        }
        loading = true;
        List<String> candidates = new ArrayList<>();
        (wanted.library().isEmpty() ? loadedByRank() : Optional.of(wanted.library())).ifPresent(candidates::add);
        if (!wanted.insisted()) {
            candidates.add(SYSTEM_LIBRARY);
        }
        PmixRequests requests = new PmixRequests(worlds, node);
        String folder = directory.get();
        Threads.start("pmix", () -> {
            try {
                PmixCallbacks callbacks = new PmixCallbacks(loop, requests);
                long module = callbacks.module();
                PmixLibrary library = PmixLibrary.load(candidates);
                Server started = new Server(library, callbacks, library.start(module, host, folder));
                door().guard(started.port);
                loop.post(() -> loaded(started, null));
            } catch (LaunchException e) {
                loop.post(() -> loaded(null, e));
            }
        });
    }

    private void loaded(@Nullable Server started, @Nullable LaunchException error) {
        server = started;
        failure = error;
        List<Runnable> waiting = List.copyOf(awaitingServer);
        awaitingServer.clear();
        waiting.forEach(this::whenServing);
    }

    private Optional<String> loadedByRank() {
        for (int pid : ranksProcesses.get()) {
            String maps = Proc.text("/proc/" + pid + "/maps");
            int name = maps.indexOf("/libpmix.so");
            if (name >= 0) {
                int path = maps.indexOf('/', maps.lastIndexOf('\n', name) + 1);
                return Optional.of(maps.substring(path, maps.indexOf('\n', name)));
            }
        }
        return Optional.empty();
    }
}
