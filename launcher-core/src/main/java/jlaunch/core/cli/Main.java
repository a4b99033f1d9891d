package jlaunch.core.cli;

import java.util.ArrayList;
import java.util.List;
import jlaunch.api.ByteText;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.control.Version;
import jlaunch.control.fleet.ProxyArguments;
import jlaunch.control.protocol.Caller;
import jlaunch.core.cluster.Cluster;
import jlaunch.core.cluster.Resources;
import jlaunch.core.cluster.Scheduler;
import jlaunch.core.doctor.Doctor;
import jlaunch.core.job.Outcome;
import jlaunch.core.keep.Keeper;
import jlaunch.core.keep.KeptCluster;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.prolog.Prolog;
import jlaunch.core.site.Site;
import jlaunch.core.site.SiteFiles;
import jlaunch.core.supervisor.Job;
import jlaunch.core.supervisor.Session;
import jlaunch.core.tasks.Tasks;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.HeapTrimmer;
import jlaunch.platform.io.Invocation;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Limit;
import jlaunch.platform.linux.Self;
import jlaunch.proxy.node.ProxyMain;

/** The {@code jlaunch} command: picks the mode, and prints an error once. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Invocation invocation = Invocation.read(arguments.length);
        EventLoop loop = prepareProcess();
        Self.exit(run(invocation, loop, new Children(loop, true)));
    }

    /** Takes the JVM over, and returns its event loop. */
    static EventLoop prepareProcess() {
        Thread.setDefaultUncaughtExceptionHandler((_, error) -> {
            System.err.println("jlaunch: internal error; please report it with the following");
            error.printStackTrace();
            Self.exit(LaunchException.Category.SYSTEM.exitStatus());
        });
        EventLoop loop = new EventLoop();
        loop.onEveryTurn(new HeapTrimmer());
        return loop;
    }

    static int run(Invocation invocation, EventLoop loop, Children children) {
        try {
            if (invocation.arguments().indexOf(ProxyArguments.MODE) == 0) {
                return ProxyMain.run(invocation, loop, children);
            }
            return dispatch(new Shell(invocation, loop, children));
        } catch (LaunchException e) {
            byte[] line = ByteText.encode("jlaunch: " + e.reason() + "\n");
            Fd.writeFully(2, line, 0, line.length);
            return e.category().exitStatus();
        }
    }

    private static int dispatch(Shell shell) {
        Environment environment = shell.invocation().environment();
        CommandLine line =
                KeptOptions.inherit(CommandLine.parse(shell.invocation().arguments(), environment));
        Options options = Apps.seeingOwnVariables(line.global(), environment);
        if (options.has(Option.HELP) || options.has(Option.VERSION)) {
            shell.console().print(options.value(Option.HELP, Help::text).orElse("jlaunch " + Version.NUMBER + "\n"));
            return shell.finish(0);
        }
        if (options.has(Option.PROLOG)) {
            return Prolog.run(
                    options,
                    line.segments().isEmpty()
                            ? List.of()
                            : line.segments().getFirst().command(),
                    environment);
        }
        if (options.has(Option.STRICT) || (options.has(Option.COMPARE_SSH) && !options.has(Option.DOCTOR))) {
            throw LaunchException.input("--strict goes with --prolog, and --compare-ssh with --doctor");
        }
        Caller caller = Caller.current(Apps.withoutStale(environment));
        Limit.NOFILE.setSoft(Limit.NOFILE.hard());
        Site site = SiteFiles.load(environment);
        if (options.has(Option.DOCTOR)) {
            return Doctor.run(shell, line, caller, site);
        }

        if (options.has(Option.TASKS) || options.has(Option.KEEP)) {
            return runMany(shell, line, caller, site);
        }
        for (Options.Given given : options.all()) {
            if (given.option().section == Option.Section.MANY) {
                throw LaunchException.input(given.spelled() + " goes with --tasks");
            }
        }
        LaunchRequest request = Requests.launch(line, caller, site);
        if (options.has(Option.EXPLAIN)) {
            return new Explain(
                            shell,
                            request,
                            shell.resources(options, caller, site, request.map().allHosts()))
                    .run(options.value(Option.EXPLAIN).orElse(""));
        }
        Cluster cluster = KeptCluster.attach(shell.loop(), environment).orElseGet(() -> {
            Resources resources =
                    shell.resources(options, caller, site, request.map().allHosts());
            return shell.open(
                    resources,
                    Scheduler.alone(resources.pool()),
                    request.supervision().verbose());
        });
        return launch(shell, cluster, request);
    }

    private static int runMany(Shell shell, CommandLine line, Caller caller, Site site) {
        Options options = line.global();
        if (options.has(Option.EXPLAIN)
                || (options.has(Option.TASKS)
                        && (options.has(Option.KEEP) || !line.segments().isEmpty()))) {
            throw LaunchException.input(
                    "--tasks, --keep and --explain exclude each other, and --tasks takes no program");
        }
        if (options.has(Option.TASKS)) {
            Resources resources = shell.resources(options, caller, site, Layout.hosts(options));
            return Tasks.run(shell, options, new TaskLines(options, caller, site), resources);
        }
        if (line.segments().isEmpty()) {
            throw LaunchException.input("--keep needs a command, such as a script or a shell");
        }
        Options all = line.segments().getFirst().options().over(options.all()).over(options.environment());
        Caller inside = caller.withEnvironment(
                KeptOptions.passOn(all, shell.invocation().environment()));
        Resources resources = shell.resources(all, caller, site, Layout.hosts(all));
        return Keeper.run(shell, line.segments().getFirst().command(), inside, resources, all.isOn(Option.VERBOSE));
    }

    private static int launch(Shell shell, Cluster cluster, LaunchRequest request) {
        List<Outcome> outcome = new ArrayList<>();
        Job job = new Session(shell.loop(), cluster, shell.console(), false).submit(request, ended -> {
            outcome.add(ended);
            ended.messages().forEach(shell.console()::say);
            cluster.close(shell.loop()::stop);
        });
        shell.onSignal(job::signal);
        shell.loop().run();
        return shell.finish(outcome.getFirst().status());
    }
}
