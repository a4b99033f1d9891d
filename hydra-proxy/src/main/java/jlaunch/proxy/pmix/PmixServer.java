package jlaunch.proxy.pmix;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.control.wire.Channel;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Self;
import jlaunch.platform.linux.Sockets;
import jlaunch.proxy.helper.HelperJob;
import jlaunch.proxy.helper.HelperProcess;
import jlaunch.proxy.helper.Helpers;
import jlaunch.proxy.pmix.link.Link;
import jlaunch.proxy.pmix.link.Orders;
import jlaunch.proxy.pmix.link.Pmix;
import jlaunch.proxy.pmix.link.PmixValue;
import jlaunch.proxy.pmix.link.Reply;
import jlaunch.proxy.pmix.link.Requests;

/**
 * One helper with one libpmix, as its proxy sees it, and the jobs that it serves. Nothing here waits for the helper. If
 * it cannot start, dies or stops answering, it is killed and its jobs are told why.
 */
final class PmixServer implements Channel.Listener, Requests.Host {
    /**
     * What the library would otherwise do at its start, and jlaunch has no use for: discover the machine with every
     * hwloc plug-in, set up shared-memory stores, and load plug-ins for authentication services.
     */
    private static final Map<String, String> LEAN = Map.of(
            "HWLOC_SYNTHETIC", "pu:1",
            "HWLOC_PLUGINS_PATH", "/nonexistent",
            "PMIX_MCA_gds", "hash",
            "PMIX_MCA_psec", "native");

    private static final String TIMEOUT = "JLAUNCH_PMIX_TIMEOUT";

    /** Most launches have no more need of the library by then, and never pay for a ping. */
    private static final int PING_AFTER_MILLIS = 1000;

    /** What all of a proxy's servers share. {@code directory} is the one that {@link Helpers} makes. */
    record Site(EventLoop loop, Helpers helpers, String host, String directory) {}

    /** Why a server is gone, as a whole sentence. */
    record Loss(String reason, boolean tooOld) {}

    final Libpmix library;

    private final List<PmixJob> jobs = new ArrayList<>();
    private final byte[] key = Self.randomBytes(16);
    private final Consumer<Loss> onLoss;
    private final HelperProcess process;
    private final Channel channel;
    private final Link link;
    private final Orders orders;
    private final Deadline watchdog;
    private int patienceSeconds;
    private int port;
    private boolean stirred;
    private boolean gone;

    /** Starts the helper. Orders can be given at once. */
    PmixServer(Site site, Libpmix library, Consumer<Loss> onLoss) {
        this.library = library;
        this.onLoss = onLoss;
        Map<String, String> variables = new HashMap<>(library.variables());
        variables.putAll(LEAN);
        Fd.Pair socket = Sockets.pair();
        process = site.helpers.start(
                () -> site.helpers.jvm(HelperJob.PMIX, List.of(), variables), socket.theirs(), this::ended);
        channel = Channel.local(site.loop, socket.ours(), this);
        link = new Link(channel::send, (request, done) -> Requests.serve(request, this, done));
        orders = new Orders.Sender(link);
        watchdog = new Deadline(site.loop);
        orders.start(library.file(), site.host, site.directory, key, this::started);
    }

    /** How long the library may be silent. The usual minute is enough on a busy file server or a crowded node. */
    static int patienceSeconds(WorldSpec world) {
        return Words.number(TIMEOUT, world.variable(TIMEOUT, "60"), 1, Integer.MAX_VALUE);
    }

    Orders orders() {
        return orders;
    }

    boolean isIdle() {
        return jobs.isEmpty();
    }

    /** The most patient of its jobs decides how long the library may be silent. */
    void join(PmixJob job, int seconds) {
        patienceSeconds = jobs.isEmpty() ? seconds : Math.max(patienceSeconds, seconds);
        jobs.add(job);
        expectLife();
    }

    void leave(PmixJob job) {
        jobs.remove(job);
    }

    /** A new connection to the library, once it has answered an order. */
    int connect() {
        int fd = Sockets.connectWithKey(Door.LOOPBACK, port, key);
        if (fd < 0) {
            throw LaunchException.system("cannot connect to the PMIx server: " + Errno.text(-fd));
        }
        return fd;
    }

    /** The library has been given work, so it is looked at soon. An idle one is left in peace. */
    void expectLife() {
        stirred = true;
        if (!watchdog.isSet() && !gone) {
            watchdog.set(PING_AFTER_MILLIS, this::ping);
        }
    }

    /** Ends the helper, which has no jobs. */
    void stop() {
        gone = true;
        watchdog.clear();
        channel.close();
        process.kill();
    }

    private void ping() {
        int seconds = patienceSeconds;
        stirred = false;
        watchdog.set(
                seconds * 1000L,
                () -> lose("the PMIx library " + library.file() + " has not answered for " + seconds + " s", false));
        orders.ping(_ -> {
            watchdog.clear();
            if (stirred) {
                expectLife();
            }
        });
    }

    private void started(Reply reply) {
        if (reply.ok()) {
            port = (int) reply.value().number();
        } else {
            lose(
                    "this program speaks PMIx, as Open MPI does, and there is no usable libpmix ("
                            + reply.value().text()
                            + "); install version 4 or later, or name it in JLAUNCH_PMIX_LIBRARY",
                    reply.status() == Pmix.ERR_NOT_SUPPORTED);
        }
    }

    private void ended(HelperProcess.End end) {
        lose("the process that hosts the PMIx library " + library.file() + " " + end.describe(), false);
    }

    private void lose(String reason, boolean tooOld) {
        if (!gone) {
            stop();
            Loss loss = new Loss(reason, tooOld);
            List<PmixJob> served = List.copyOf(jobs);
            jobs.clear();
            onLoss.accept(loss);
            served.forEach(job -> job.lost(loss));
        }
    }

    @Override
    public void received(Channel from, byte[] frame) {
        link.receive(frame);
    }

    /** The helper's end will follow and say why. One that lives on without its line is the watchdog's. */
    @Override
    public void closed(Channel from, String why) {
        if (!from.wasHungUpOn()) {
            lose("the process that hosts the PMIx library " + library.file() + " is out of order: " + why, false);
        }
    }

    @Override
    public void withJobOf(String world, Consumer<Reply> done, Consumer<Requests> action) {
        for (PmixJob job : jobs) {
            if (job.worlds.has(world)) {
                action.accept(job.requests);
                return;
            }
        }
        done.accept(Reply.NOT_FOUND);
    }

    @Override
    public void query(List<PmixValue> queries, Consumer<Reply> done) {
        new Queries(jobs.stream().map(job -> job.requests).toList()).answer(queries, done);
    }
}
