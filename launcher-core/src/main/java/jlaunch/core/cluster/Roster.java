package jlaunch.core.cluster;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.api.ProxyLauncher;
import jlaunch.control.fleet.Fleet;
import jlaunch.control.fleet.Nodes;
import jlaunch.control.fleet.Outreach;
import jlaunch.control.fleet.Plugins;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.NodeReport;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Heritage;
import jlaunch.platform.io.Join;
import jlaunch.platform.linux.Fd;
import jlaunch.proxy.Proxies;
import org.jspecify.annotations.Nullable;

/** The proxies that have been started, by host and by number. A host's is started when something first needs it. */
public final class Roster implements Nodes {
    /** A host whose proxy has been asked for. */
    public static final class Entry {
        private final int number;
        private final String host;
        private final long started;
        private final List<Runnable> waiting = new ArrayList<>();
        private @Nullable NodeReport report;
        private @Nullable LaunchException loss;
        private int readyMillis;

        private Entry(int number, String host, long started) {
            this.started = started;
            this.number = number;
            this.host = host;
        }

        public int number() {
            return number;
        }

        public String host() {
            return host;
        }

        /** Present unless the proxy never came up. */
        public @Nullable NodeReport report() {
            return report;
        }

        /** Why the node is lost, if it is. */
        public @Nullable LaunchException loss() {
            return loss;
        }

        int readyMillis() {
            return readyMillis;
        }
    }

    private final EventLoop loop;
    private final Children children;
    private final Outreach outreach;
    private final Resources resources;
    private final Cluster.Tenant listener;
    private final Consumer<String> trace;
    private final Map<String, Entry> byHost = new HashMap<>();
    private final List<Entry> byNumber = new ArrayList<>();
    private final List<Fleet> fleets = new ArrayList<>();
    private final Arrivals arrivals = new Arrivals();
    private final Inquiries inquiries = new Inquiries(this);
    private final Map<Integer, Heritage> heritages = new HashMap<>();
    private Proxies.@Nullable Inside local;
    private int localNumber = -1;

    /** The listener gets the events of every job. */
    public Roster(
            EventLoop loop,
            Children children,
            Outreach outreach,
            Resources resources,
            Cluster.Tenant listener,
            Consumer<String> trace) {
        this.loop = loop;
        this.children = children;
        this.outreach = outreach;
        this.resources = resources;
        this.listener = listener;
        this.trace = trace;
    }

    /** Starts what is missing, and passes on each host's entry once its proxy is up or lost; never before it returns. */
    public void reach(List<String> hosts, Consumer<Entry> settled) {
        List<String> remote = new ArrayList<>();
        List<String> here = new ArrayList<>();
        for (String host : hosts) {
            if (!byHost.containsKey(host)) {
                (resources.hasProxyInside(host) ? here : remote).add(host);
            }
        }
        startFleet(remote, resources.launcher());
        if (children.ownsProcess()) {
            here.forEach(this::startLocal);
        } else if (!here.isEmpty()) { // A proxy adopts orphans, which is not for a guest to do.
            startFleet(here, new Plugins(resources.environment()).launcher("fork"));
        }
        for (String host : hosts) {
            Entry entry = entry(host);
            if (entry.report == null && entry.loss == null) {
                entry.waiting.add(() -> settled.accept(entry));
            } else {
                loop.post(() -> settled.accept(entry));
            }
        }
    }

    /** Has a node look harder at its fabric, and passes on its entry once that has the new report or the node is lost. */
    public void examine(Entry entry, Command.Examine command, Consumer<Entry> settled) {
        if (entry.loss != null) {
            settled.accept(entry);
            return;
        }
        entry.waiting.add(() -> settled.accept(entry));
        send(new int[] {entry.number}, command);
    }

    Inquiries inquiries() {
        return inquiries;
    }

    boolean isLost(String host) {
        return byHost.containsKey(host) && entry(host).loss != null;
    }

    public Entry entry(String host) {
        return Objects.requireNonNull(byHost.get(host));
    }

    /** The hosts whose proxies have yet to call back. */
    public List<String> missing() {
        return byNumber.stream()
                .filter(entry -> entry.report == null && entry.loss == null)
                .map(Entry::host)
                .toList();
    }

    public int size() {
        return byNumber.size();
    }

    String host(int number) {
        return byNumber.get(number).host;
    }

    boolean isInProcess(int number) {
        return number == localNumber;
    }

    void bequeath(int job, Heritage heritage) {
        heritages.put(job, heritage);
    }

    void forget(int job) {
        heritages.remove(job);
    }

    /** Takes the descriptor over. */
    void lendStdin(int job, int fd) {
        if (local == null) {
            Fd.close(fd);
        } else {
            local.lendStdin(job, fd);
        }
    }

    @Override
    public void send(int[] nodes, Command.ForProxy command) {
        Proxies.Inside proxy = local;
        boolean toLocal = proxy != null && Arrays.binarySearch(nodes, localNumber) >= 0;
        if (nodes.length > (toLocal ? 1 : 0)) {
            byte[] encoded = command.encode();
            fleets.forEach(fleet -> fleet.send(nodes, encoded));
        }
        if (proxy != null && toLocal) {
            loop.post(() -> proxy.handle(command));
        }
    }

    public void close(Runnable action) {
        Join all = new Join(fleets.size() + 1, action);
        fleets.forEach(fleet -> fleet.close(all));
        Proxies.Inside proxy = local;
        loop.post(proxy == null ? all : () -> proxy.close(all));
    }

    private void startFleet(List<String> hosts, ProxyLauncher launcher) {
        if (hosts.isEmpty()) {
            return;
        }
        int first = byNumber.size();
        hosts.forEach(this::add);
        Consumer<LaunchException> failed = error -> hosts.forEach(host -> lose(entry(host), error));
        try {
            fleets.add(new Fleet(loop, outreach, resources.subtree(first, hosts), launcher, this::accept));
            fleets.getLast().start(trace, _ -> {}, failed);
        } catch (LaunchException e) {
            loop.post(() -> failed.accept(e));
        }
    }

    private void startLocal(String host) {
        int number = add(host);
        localNumber = number;
        Proxies.Listener fromLocal = new Proxies.Listener(
                event -> loop.post(() -> accept(number, event)),
                (bulk, rest) -> loop.post(() -> listener.acceptBulk(number, bulk, rest)));
        local = new Proxies.Inside(
                loop,
                children,
                number,
                host,
                resources.environment(),
                resources.way().sysroot(),
                job -> heritages.getOrDefault(job, resources.heritage()),
                fromLocal);
    }

    private int add(String host) {
        byNumber.add(new Entry(byNumber.size(), host, loop.nanoTime()));
        byHost.put(host, byNumber.getLast());
        return byNumber.size() - 1;
    }

    private void accept(int number, Event event) {
        if (byNumber.get(number).loss == null) { // A relay and its launcher may both report a loss.
            event.deliver(number, arrivals);
        }
    }

    private void lose(Entry entry, LaunchException why) {
        if (entry.loss == null) {
            entry.loss = why;
            listener.lost(entry.number, new Event.Lost(why.reason()));
            inquiries.lost(entry.number);
            settle(entry);
        }
    }

    private void settle(Entry entry) {
        List<Runnable> waiting = List.copyOf(entry.waiting);
        entry.waiting.clear();
        waiting.forEach(Runnable::run);
    }

    private final class Arrivals implements Event.Handler {
        @Override
        public void ready(int node, Event.Ready event) {
            Entry entry = byNumber.get(node);
            entry.report = event.report();
            entry.readyMillis = (int) ((loop.nanoTime() - entry.started) / 1_000_000);
            trace.accept("proxy " + node + " on " + entry.host + " is up");
            settle(entry);
        }

        @Override
        public void examined(int node, Event.Examined event) {
            byNumber.get(node).report = event.report();
            settle(byNumber.get(node));
        }

        @Override
        public void counted(int node, Event.Counted event) {
            inquiries.counted(node, Optional.of(event.inventory()));
        }

        @Override
        public void foundPort(int node, Event.FoundPort event) {
            inquiries.foundPort(node, event.port());
        }

        @Override
        public void lost(int node, Event.Lost event) {
            lose(byNumber.get(node), LaunchException.system(event.message()));
        }

        @Override
        public void listening(int node, Event.Listening event) {
            throw new IllegalStateException("a relay's address is for its fleet");
        }

        @Override
        public void signalled(int node, Event.Signalled event) {
            listener.signalled(node, event);
        }

        @Override
        public void ofJob(int node, Event.OfJob event) {
            listener.accept(node, event);
        }
    }
}
