package jlaunch.core.cluster;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import jlaunch.api.Allocation;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.NodeReport;
import jlaunch.control.protocol.NodeSetup;
import jlaunch.core.map.MapRequest;
import jlaunch.core.map.Pool;
import jlaunch.core.map.ProcessMap;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Join;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Spool;

/** A cluster of this process's own proxies: places jobs on them, and hands each job its events. */
public final class OwnCluster implements Cluster {
    private final EventLoop loop;
    private final Resources resources;
    private final Pool pool;
    private final Scheduler scheduler;
    private final Roster roster;
    private final Map<Integer, Tenant> jobs = new LinkedHashMap<>();
    private final Set<Wait> waits = new LinkedHashSet<>();
    private IntConsumer onProxySignal = _ -> {};
    private int jobsEntered;

    public OwnCluster(
            EventLoop loop, Children children, Resources resources, Scheduler scheduler, Consumer<String> trace) {
        this.loop = loop;
        this.resources = resources;
        this.scheduler = scheduler;
        pool = resources.pool();
        roster = new Roster(loop, children, resources, new Router(), trace);
    }

    public Roster roster() {
        return roster;
    }

    /** Starts the proxies of these hosts. Reports the first that fails at once, or else that all are up. */
    public void reach(List<String> hosts, Runnable up, Consumer<LaunchException> failed) {
        Wait wait = new Wait(hosts, failed);
        Join all = new Join(hosts.size(), () -> {
            if (waits.remove(wait)) {
                up.run();
            }
        });
        roster.reach(hosts, entry -> {
            if (entry.loss() == null) {
                all.run();
            } else {
                wait.check(entry);
            }
        });
        waits.add(wait);
    }

    /** Sets who hears of a signal to a proxy before the jobs do. */
    public void onProxySignal(IntConsumer handler) {
        onProxySignal = handler;
    }

    /** Starts the proxies for a launch that would have the pool to itself, and tells what it would be granted. */
    public void preview(MapRequest request, Consumer<Grant> granted, Consumer<LaunchException> refused) {
        ProcessMap map = pool.map(request);
        reach(map.hosts(), () -> granted.accept(grant(map, Map.of())), refused);
    }

    @Override
    public int enter(Tenant job) {
        jobs.put(++jobsEntered, job);
        return jobsEntered;
    }

    @Override
    public void place(int job, MapRequest request, Consumer<Grant> granted, Consumer<LaunchException> refused) {
        Scheduler.Start start = (map, slots) -> reach(map.hosts(), () -> granted.accept(grant(map, slots)), refused);
        try {
            // A spawn cannot wait for slots: its own job may be what holds them.
            (request.ranksBefore() > 0 ? Scheduler.alone(pool) : scheduler).submit(job, request, start);
        } catch (LaunchException e) {
            loop.post(() -> refused.accept(e));
        }
    }

    @Override
    public void lendStdin(int job, int fd) {
        roster.lendStdin(job, Fd.duplicate(fd, 4));
    }

    @Override
    public void send(int[] nodes, Command.ForProxy command) {
        roster.send(nodes, command);
    }

    @Override
    public void release(int job) {
        scheduler.release(job);
    }

    @Override
    public void leave(int job) {
        jobs.remove(job);
        scheduler.release(job);
    }

    @Override
    public void close(Runnable action) {
        roster.close(action);
    }

    private Grant grant(ProcessMap asked, Map<String, int[]> slots) {
        ProcessMap map = resources.launcher().pretendsHosts() ? asked : oneNamePerMachine(asked);
        List<Grant.Member> members = new ArrayList<>();
        for (String host : map.hosts()) {
            Roster.Entry entry = roster.entry(host);
            NodeSetup share = new NodeSetup(
                    Map.of(),
                    Map.of(),
                    slots.getOrDefault(host, NodeSetup.NONE.slots()),
                    scheduler.confines() ? pool.slots().getOrDefault(host, 0) : 0,
                    pool.allocation()
                            .map(Allocation::cpus)
                            .map(all -> all.get(host))
                            .orElse(List.of()),
                    pool.allocation()
                            .map(Allocation::gpus)
                            .map(all -> all.get(host))
                            .orElse(List.of()));
            members.add(new Grant.Member(
                    entry.number(),
                    host,
                    report(host),
                    share,
                    roster.isInProcess(entry.number()),
                    entry.readyMillis(),
                    pool.listedSlots(host)));
        }
        return new Grant(
                map,
                members,
                resources.manager(),
                resources.launcher().name(),
                pool.allocation().isPresent(),
                resources.nodeVariables(),
                pool.totalSlots(),
                pool.slots().size());
    }

    /** Names that no look-up could match, such as ssh's aliases, show themselves in the reports. */
    private ProcessMap oneNamePerMachine(ProcessMap map) {
        Map<String, String> firstNames = new HashMap<>();
        map.hosts().forEach(host -> firstNames.putIfAbsent(report(host).identity(), host));
        return firstNames.size() == map.hosts().size()
                ? map
                : map.renamed(host -> firstNames.getOrDefault(report(host).identity(), host));
    }

    private NodeReport report(String host) {
        return Objects.requireNonNull(roster.entry(host).report());
    }

    /** Hands each job its own events, and all of them what concerns a whole node. */
    private final class Router implements Tenant {
        @Override
        public void accept(int node, Event.OfJob event) {
            Tenant job = jobs.get(event.job());
            if (job != null) {
                job.accept(node, event);
            }
        }

        @Override
        public void acceptBulk(int node, Spool bulk, Event.Output rest) {
            Tenant job = jobs.get(rest.job());
            if (job == null) {
                bulk.discard();
            } else {
                job.acceptBulk(node, bulk, rest);
            }
        }

        @Override
        public void lost(int node, Event.Lost event) {
            scheduler.hostLost(roster.host(node));
            List.copyOf(jobs.values()).forEach(job -> job.lost(node, event));
            // It may have been up already, while others were still awaited.
            List.copyOf(waits).forEach(wait -> wait.check(roster.entry(roster.host(node))));
        }

        @Override
        public void signalled(int node, Event.Signalled event) {
            onProxySignal.accept(event.signal());
            List.copyOf(jobs.values()).forEach(job -> job.signalled(node, event));
        }
    }

    /** Somebody's wait for the proxies of some hosts. */
    private final class Wait {
        private final List<String> hosts;
        private final Consumer<LaunchException> failed;

        Wait(List<String> hosts, Consumer<LaunchException> failed) {
            this.hosts = hosts;
            this.failed = failed;
        }

        void check(Roster.Entry entry) {
            LaunchException loss = entry.loss();
            if (loss != null && waits.contains(this) && hosts.contains(entry.host())) {
                waits.remove(this);
                failed.accept(loss);
            }
        }
    }
}
