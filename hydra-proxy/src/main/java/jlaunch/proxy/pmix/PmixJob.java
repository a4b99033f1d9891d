package jlaunch.proxy.pmix;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Call;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import jlaunch.proxy.pmi.JobServices;
import jlaunch.proxy.pmix.link.Info;
import jlaunch.proxy.pmix.link.Key;
import jlaunch.proxy.pmix.link.Line;
import jlaunch.proxy.pmix.link.Pmix;
import jlaunch.proxy.pmix.link.PmixEvent;
import jlaunch.proxy.pmix.link.PmixProc;
import jlaunch.proxy.pmix.link.PmixValue;
import jlaunch.proxy.pmix.link.Reply;
import org.jspecify.annotations.Nullable;

/**
 * A job's use of PMIx on this node. It has no server until one of its ranks calls. Then it finds that rank's libpmix,
 * takes a server for it, and registers all its worlds there; whatever needs the library waits until that is done.
 */
public final class PmixJob implements Peer {
    /**
     * The job's folders on this node, which the helper makes.
     *
     * @param onUse runs before it does
     */
    public record Folders(String files, String memory, Runnable onUse) {}

    private enum Stage {
        UNUSED,
        CHOOSING,
        SERVED,
        OVER
    }

    final JobWorlds worlds = new JobWorlds();
    final PmixRequests requests;

    private final PmixHost host;
    private final JobServices job;
    private final Folders folders;
    private final Consumer<Runnable> turn;
    private final List<Client> clients = new ArrayList<>();
    private final List<Consumer<PmixServer>> waiting = new ArrayList<>();
    private List<Libpmix> untried = List.of();
    private @Nullable PmixServer server;
    private Stage stage = Stage.UNUSED;
    private int registering;

    /** {@code turn} runs what lets a client in, when that is to be. */
    public PmixJob(PmixHost host, JobServices job, Folders folders, Consumer<Runnable> turn) {
        this.turn = turn;
        this.host = host;
        this.job = job;
        this.folders = folders;
        requests = new PmixRequests(worlds, job, host.node, this, this::keepServer);
    }

    /** Makes a world known for as long as the job is on this node. Call it before the world's ranks start. */
    public void add(PmixWorld world) {
        if (stage != Stage.OVER && worlds.add(world)) {
            host.jobs.put(world.spec().name(), this);
            if (server != null) {
                register(server, world);
            }
        }
    }

    /** A rank anywhere has failed, and the job goes on. The ranks here are told if they are to survive it. */
    public void failed(int worldNumber, int rank) {
        for (PmixWorld world : worlds.all()) {
            if (world.spec().number() != worldNumber) {
                continue;
            }
            PmixProc dead = new PmixProc(world.spec().name(), rank);
            requests.meetings.failed(dead);
            if (world.spec().pmix().tolerant()) {
                Info info = new Info().add(Key.EVENT_AFFECTED_PROC, PmixValue.of(dead));
                PmixEvent event = new PmixEvent(Pmix.ERR_PROC_TERM_WO_SYNC, dead, Pmix.RANGE_CUSTOM, info);
                deliver(event.addressedTo(worlds.everybody()), Line.UNHEARD);
            }
        }
    }

    /** Answers another node's call. */
    public void answer(byte[] message, Consumer<Call.Result> answer) {
        serve(
                new Decoder(message),
                reply -> answer.accept(
                        new Call.Result(true, reply.write(new Encoder()).toBytes())));
    }

    /** The job has no rank left on the node. */
    public void close() {
        stage = Stage.OVER;
        clients.forEach(Client::close);
        for (PmixWorld world : worlds.all()) {
            host.jobs.remove(world.spec().name());
            if (server != null) {
                server.orders().deregister(world.spec().name(), Line.UNHEARD);
            }
        }
        if (server != null) {
            server.leave(this);
            host.servers().release(server);
            server = null;
        }
    }

    void admit(Client client) {
        PmixProc caller = client.name();
        PmixWorld world = worlds.of(caller);
        if (world.localRank(caller.rank()) < 0) {
            client.close();
            return;
        }
        clients.removeIf(other -> !other.isOpen());
        clients.add(client);
        requests.initialised(caller);
        turn.accept(() -> whenServed(client::relayTo));
        if (stage == Stage.UNUSED) {
            stage = Stage.CHOOSING;
            int pid = world.processes().pid(caller.rank());
            host.site.loop().offload(() -> Libpmix.forCaller(world.spec(), caller, pid), this::choose, this::fail);
        }
    }

    /** Its server is gone. That is no matter to ranks that have finished with it. */
    void lost(PmixServer.Loss loss) {
        server = null;
        registering = 0;
        if (loss.tooOld() && !untried.isEmpty()) {
            stage = Stage.CHOOSING;
            choose(untried);
        } else if (clients.stream().anyMatch(Client::isOpen)) {
            fail(LaunchException.system(loss.reason()));
        } else {
            stage = Stage.UNUSED;
        }
    }

    @Override
    public void fetch(PmixProc proc, Consumer<Reply> done) {
        if (worlds.localRanks(proc).isEmpty()) {
            done.accept(Reply.NOT_FOUND);
        } else {
            whenServed(serving -> serving.orders().fetch(proc, done));
        }
    }

    /** The library keeps an event for ranks that have not asked for it yet. */
    @Override
    public void deliver(PmixEvent event, Consumer<Reply> done) {
        whenServed(serving -> serving.orders().deliver(event, Line.UNHEARD));
        done.accept(Reply.DONE);
    }

    @Override
    public void signal(List<PmixProc> targets, int signal, Consumer<Reply> done) {
        for (PmixProc target : targets) {
            worlds.localRanks(target)
                    .forEach(rank -> worlds.of(target).processes().signalRank(rank, signal));
        }
        done.accept(Reply.DONE);
    }

    @Override
    public void describe(String world, Consumer<Reply> done) {
        PmixProc all = PmixProc.allOf(world);
        List<PmixValue> rows = new ArrayList<>();
        worlds.localRanks(all).forEach(rank -> rows.add(JobInfo.process(worlds.of(all), rank)));
        done.accept(new Reply(Pmix.SUCCESS, rows));
    }

    private void choose(List<Libpmix> libraries) {
        if (stage != Stage.CHOOSING) {
            return;
        }
        int first = libraries.size() > 1 && host.servers().isTooOld(libraries.getFirst()) ? 1 : 0;
        untried = libraries.subList(first + 1, libraries.size());
        WorldSpec spec = worlds.all().iterator().next().spec();
        try {
            // libpmix tells all of its clients of a failure that one of them reports, whatever their job.
            PmixServer taken =
                    host.servers().take(libraries.get(first), spec.pmix().tolerant());
            server = taken;
            stage = Stage.SERVED;
            taken.join(this, PmixServer.patienceSeconds(spec));
            folders.onUse.run();
            worlds.all().forEach(world -> register(taken, world));
        } catch (LaunchException e) {
            fail(e);
        }
    }

    private void register(PmixServer at, PmixWorld world) {
        JobInfo info = new JobInfo(world, worlds, folders.files);
        List<String> directories = new ArrayList<>(List.of(folders.files, folders.memory));
        directories.addAll(info.directories());
        registering++;
        at.expectLife();
        at.orders().register(world.spec().name(), world.localRanks(), info.parts(), directories, reply -> {
            registering--;
            if (reply.ok()) {
                proceed();
            } else {
                fail(LaunchException.system(reply.value().text()));
            }
        });
    }

    /** libpmix keeps an event, and would give it to the jobs that come later too. */
    private void keepServer() {
        if (server != null) {
            host.servers().retire(server);
        }
    }

    private void whenServed(Consumer<PmixServer> action) {
        waiting.add(action);
        proceed();
    }

    private void proceed() {
        try {
            while (stage == Stage.SERVED && server != null && registering == 0 && !waiting.isEmpty()) {
                waiting.removeFirst().accept(server);
            }
        } catch (LaunchException e) {
            fail(e);
        }
    }

    private void fail(LaunchException error) {
        if (stage != Stage.OVER) {
            stage = Stage.OVER;
            job.failNode(error);
        }
    }
}
