package jlaunch.core.cluster;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import jlaunch.api.LaunchException;
import jlaunch.control.binding.Gpus;
import jlaunch.control.binding.Reservation;
import jlaunch.control.fleet.Outreach;
import jlaunch.control.fleet.RealOutreach;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.core.map.MapRequest;
import jlaunch.core.map.Pool;
import jlaunch.core.map.ProcessMap;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Gate;
import jlaunch.platform.io.Heritage;
import jlaunch.platform.io.Join;
import jlaunch.platform.io.Timers;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Spool;

/** A cluster of this process's own proxies: places jobs on them, and hands each job its events. */
public final class OwnCluster implements Cluster {
    /** A launch that has waited this long for slots says so. */
    private static final int SILENT_WAIT_MILLIS = 5000;

    private final EventLoop loop;
    private final Resources resources;
    private final Pool pool;
    private final Scheduler scheduler;
    private final Roster roster;
    private final Grants grants;
    private final Map<Integer, Tenant> jobs = new LinkedHashMap<>();
    private final Set<Wait> waits = new LinkedHashSet<>();
    /** Keeps launches in their order while the hosts that one names are looked up. */
    private final Gate lookUps = new Gate();

    private IntConsumer onProxySignal = _ -> {};
    private int jobsEntered;

    public OwnCluster(
            EventLoop loop, Children children, Resources resources, Scheduler scheduler, Consumer<String> trace) {
        this(loop, children, new RealOutreach(loop, children), resources, scheduler, trace);
    }

    public OwnCluster(
            EventLoop loop,
            Children children,
            Outreach outreach,
            Resources resources,
            Scheduler scheduler,
            Consumer<String> trace) {
        this.loop = loop;
        this.resources = resources;
        this.scheduler = scheduler;
        pool = resources.pool();
        roster = new Roster(loop, children, outreach, resources, new Router(), trace);
        grants = new Grants(resources, roster);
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
        submit(0, request, Scheduler.alone(pool), granted, refused);
    }

    @Override
    public int enter(Tenant job) {
        jobs.put(++jobsEntered, job);
        return jobsEntered;
    }

    @Override
    public void place(int job, MapRequest request, Consumer<Grant> granted, Consumer<LaunchException> refused) {
        List<String> names = pool.namesToLookUp(request);
        if (!names.isEmpty()) {
            lookUps.hold();
            loop.offload(() -> pool.lookUp(names), _ -> lookUps.release(), _ -> lookUps.release());
        }
        // A spawn cannot wait for slots: its own job may be what holds them.
        Scheduler to = request.ranksBefore() > 0 ? Scheduler.alone(pool) : scheduler;
        lookUps.pass(() -> submit(job, request, to, granted, refused));
    }

    /** Job 0 is one that only looks. */
    private void submit(
            int job, MapRequest request, Scheduler to, Consumer<Grant> granted, Consumer<LaunchException> refused) {
        Timers.Timer silence =
                loop.after(SILENT_WAIT_MILLIS, () -> to.describeWait(job).ifPresent(text -> tell(job, text)));
        Scheduler.Start start = (map, reserved) -> {
            silence.cancel();
            reach(
                    map.hosts(),
                    () -> findPort(
                            request,
                            map,
                            port -> granted.accept(grants.of(map, reserved, port, pool.aliases(request.allHosts()))),
                            refused),
                    refused);
        };
        Consumer<Runnable> attempt = step -> {
            try {
                if (job == 0 || jobs.containsKey(job)) {
                    step.run();
                }
            } catch (LaunchException e) {
                loop.post(() -> refused.accept(e));
            }
        };
        Runnable submit = () -> attempt.accept(() -> to.submit(job, request, start));
        if (pool.capacity().goesByHardware(request) || (request.needs().gpus() > 0 && to.reservesGpus())) {
            attempt.accept(() -> count(pool.hostsOf(request), submit));
        } else {
            submit.run();
        }
    }

    /** As from a node, so that it reaches a launch in another process too. */
    private void tell(int job, String text) {
        Tenant tenant = jobs.get(job);
        if (tenant != null) {
            tenant.accept(0, new Event.Notice(job, text, Event.Notice.Kind.REPORT));
        }
    }

    /** Learns what the hosts have. A lost one is passed over: a launch that needs it hears of that when it gets there. */
    private void count(List<String> hosts, Runnable then) {
        List<String> unknown = hosts.stream()
                .filter(host -> !pool.capacity().knows(host) && !roster.isLost(host))
                .toList();
        Join all = new Join(unknown.size() + 1, then);
        roster.reach(unknown, entry -> {
            Command.Count question = new Command.Count(grants.share(entry.host(), Reservation.NONE), callersGpus());
            roster.inquiries().count(entry, question, answer -> {
                answer.ifPresent(inventory -> pool.capacity().learn(entry.host(), inventory));
                all.run();
            });
        });
        all.run();
    }

    /** Outside a scheduler, the caller's choice of GPUs holds on every node. */
    private Map<String, String> callersGpus() {
        return pool.allocation().isPresent()
                ? Map.of()
                : resources.environment().keep(Gpus::isChosenBy).asMap();
    }

    private void findPort(MapRequest request, ProcessMap map, IntConsumer found, Consumer<LaunchException> refused) {
        if (!request.needs().port()) {
            found.accept(0);
            return;
        }
        Roster.Entry first = roster.entry(map.hosts().getFirst());
        roster.inquiries().findPort(first, port -> {
            Optional<LaunchException> loss = map.hosts().stream()
                    .flatMap(host -> Optional.ofNullable(roster.entry(host).loss()).stream())
                    .findFirst();
            if (port > 0 && loss.isEmpty()) {
                found.accept(port);
            } else {
                refused.accept(loss.orElseGet(() -> LaunchException.system(first.host() + " has no free TCP port")));
            }
        });
    }

    /** Gives a job's ranks in this process another script's heritage, whose descriptors must last until it leaves. */
    public void bequeath(int job, Heritage heritage) {
        roster.bequeath(job, heritage);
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
        roster.forget(job);
        scheduler.release(job);
    }

    @Override
    public void close(Runnable action) {
        roster.close(action);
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
