package jlaunch.core.api;

import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Caller;
import jlaunch.core.cli.Apps;
import jlaunch.core.cli.CommandLine;
import jlaunch.core.cli.Layout;
import jlaunch.core.cli.Options;
import jlaunch.core.cli.Requests;
import jlaunch.core.cli.TaskLines;
import jlaunch.core.cluster.OwnCluster;
import jlaunch.core.cluster.Resources;
import jlaunch.core.cluster.SlotScheduler;
import jlaunch.core.job.Outcome;
import jlaunch.core.output.Console;
import jlaunch.core.plan.KnownPrograms;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.site.Site;
import jlaunch.core.site.SiteFiles;
import jlaunch.core.supervisor.Job;
import jlaunch.core.supervisor.Session;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Invocation;
import jlaunch.platform.io.StandardStreams;
import jlaunch.platform.io.Threads;
import jlaunch.platform.linux.Signals;

/**
 * jlaunch for programs: an open allocation that runs launches side by side, as {@code jlaunch --tasks} does. Any thread
 * may use it.
 *
 * {@snippet :
 * try (Launcher launcher = Launcher.open(Path.of("/opt/jlaunch"), List.of())) {
 *     Outcome outcome = launcher.submit(List.of("-n", "4", "./app")).await();
 * }
 * }
 */
@SuppressWarnings("CollectionUndefinedEquality") // A launch is known by the identity of its future.
public final class Launcher implements AutoCloseable {
    private static final int CANCELLED = 128 + Signals.TERM;

    private final EventLoop loop = new EventLoop();
    private final Console console = new Console(loop, StandardStreams.OWN);
    private final TaskLines lines;
    private final Resources resources;
    private final OwnCluster cluster;
    private final Session session;
    private final CompletableFuture<Boolean> opened = new CompletableFuture<>();
    private final Map<CompletableFuture<Outcome>, Optional<Job>> unfinished = new ConcurrentHashMap<>();
    private final Thread thread;
    private boolean closed;

    private Launcher(TaskLines lines, Resources resources) {
        this.lines = lines;
        this.resources = resources;
        SlotScheduler scheduler = new SlotScheduler(resources.pool(), SlotScheduler.Policy.TASKS);
        cluster = new OwnCluster(loop, new Children(loop, false), resources, scheduler, _ -> {});
        session = new Session(loop, cluster, console, new KnownPrograms(loop), true);
        loop.post(() -> cluster.reach(
                List.copyOf(resources.pool().slots().keySet()),
                () -> opened.complete(true),
                opened::completeExceptionally));
        thread = Threads.start("launcher", this::serve);
    }

    /**
     * Finds the allocation that this process runs in, and starts a proxy on each of its nodes.
     *
     * @param installation the top of jlaunch's tree, at the same path on every node
     * @param options as for {@code jlaunch --tasks}: hosts, a launcher, and defaults for every launch
     * @throws LaunchException if an option is wrong or a node cannot be reached
     */
    public static Launcher open(Path installation, List<String> options) {
        Invocation.setInstallation(installation.toAbsolutePath().toString());
        Caller caller = Caller.current(Apps.withoutStale(Environment.of(System.getenv())));
        CommandLine line = CommandLine.parse(options, caller.environment());
        if (!line.segments().isEmpty()) {
            throw LaunchException.input("a program is given to submit, not to open");
        }
        Options run = line.global();
        Site site = SiteFiles.load(caller.environment());
        Resources resources = Resources.find(
                Requests.cluster(run, caller.environment(), site, Invocation.startScript(), Layout.hosts(run), true));
        Launcher launcher = new Launcher(new TaskLines(run, caller, site), resources);
        try {
            launcher.opened.join();
            return launcher;
        } catch (CompletionException e) {
            launcher.close();
            throw e.getCause() instanceof LaunchException cause ? cause : e;
        }
    }

    /** By host, in order. */
    public Map<String, Integer> slots() {
        return Collections.unmodifiableMap(resources.pool().slots());
    }

    /**
     * Queues a launch, given as the arguments of {@code jlaunch}. Its output goes to this process's stdout and stderr
     * unless they name files. One that can never fit has an outcome that says so.
     *
     * @throws LaunchException if the arguments cannot be read
     */
    public synchronized Launch submit(List<String> arguments) {
        if (closed || !thread.isAlive()) {
            throw new IllegalStateException("the launcher is closed");
        }
        LaunchRequest request = lines.read(arguments);
        CompletableFuture<Outcome> outcome = new CompletableFuture<>();
        unfinished.put(outcome, Optional.empty());
        loop.post(() -> unfinished.put(outcome, Optional.of(session.submit(request, ended -> {
            unfinished.remove(outcome);
            outcome.complete(ended);
        }))));
        return new Launch(outcome, () -> cancel(outcome));
    }

    /** Cancels the launches that have not ended, waits for them, and ends the proxies. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            unfinished.keySet().forEach(this::cancel);
            unfinished
                    .keySet()
                    .forEach(outcome -> outcome.handle((_, _) -> true).join());
            loop.post(() -> cluster.close(() -> console.flush(loop::stop)));
            Uninterruptibles.joinUninterruptibly(thread);
        }
    }

    private void cancel(CompletableFuture<Outcome> outcome) {
        loop.post(() -> unfinished
                .getOrDefault(outcome, Optional.empty())
                .ifPresent(job -> job.cancel(CANCELLED, "the launch was cancelled")));
    }

    private void serve() {
        try (loop) {
            loop.run();
        } catch (RuntimeException e) {
            opened.completeExceptionally(e);
            unfinished.keySet().forEach(outcome -> outcome.completeExceptionally(e));
        }
    }
}
