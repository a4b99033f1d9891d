package jlaunch.core.command;

import java.util.function.Supplier;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.control.fleet.ProxyArguments;
import jlaunch.control.protocol.Caller;
import jlaunch.core.cli.CommandLine;
import jlaunch.core.cli.ModeLine;
import jlaunch.core.cli.Reading;
import jlaunch.core.cluster.Cluster;
import jlaunch.core.cluster.Resources;
import jlaunch.core.cluster.Scheduler;
import jlaunch.core.doctor.Doctor;
import jlaunch.core.keep.Keeper;
import jlaunch.core.keep.KeptCluster;
import jlaunch.core.mode.Frontend;
import jlaunch.core.mode.Mode;
import jlaunch.core.mode.SingleLaunch;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.plan.Programs;
import jlaunch.core.prolog.Prolog;
import jlaunch.core.site.Site;
import jlaunch.core.tasks.DryRun;
import jlaunch.core.tasks.Tasks;
import jlaunch.core.tasks.Timeline;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.HeapTrimmer;
import jlaunch.platform.io.Invocation;
import jlaunch.platform.io.OwnJvm;
import jlaunch.platform.io.StandardStreams;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Limit;
import jlaunch.platform.linux.Self;
import jlaunch.proxy.Proxies;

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
        OwnJvm.takeOver();
        EventLoop loop = new EventLoop();
        loop.onEveryTurn(new HeapTrimmer());
        return loop;
    }

    static int run(Invocation invocation, EventLoop loop, Children children) {
        try {
            if (invocation.arguments().indexOf(ProxyArguments.MODE) == 0) {
                return Proxies.serve(invocation, loop, children);
            }
            return dispatch(new Frontend(invocation, loop, children, StandardStreams.OWN));
        } catch (LaunchException e) {
            byte[] line = ByteText.encode("jlaunch: " + e.reason() + "\n");
            Fd.writeFully(StandardStreams.OWN.err(), line, 0, line.length);
            return e.category().exitStatus();
        }
    }

    private static int dispatch(Frontend frontend) {
        Reading reading = new Reading(frontend.invocation(), Caller::current);
        ModeLine asked = reading.asked();
        if (asked.kind() == ModeLine.Kind.PROLOG) { // It answers to a scheduler, and has a deadline of its own.
            return Prolog.run(
                    asked.options(), asked.command(), frontend.invocation().environment());
        }
        if (asked.kind() == ModeLine.Kind.HELP) {
            return frontend.run(() -> {
                frontend.console().print(asked.help());
                frontend.end(0);
            });
        }
        if (asked.kind() == ModeLine.Kind.INSPECT) {
            return frontend.run(new Inspect(frontend, asked));
        }
        return frontend.run(mode(frontend, reading));
    }

    private static Mode mode(Frontend frontend, Reading reading) {
        Caller caller = reading.caller();
        Limit.NOFILE.setSoft(Limit.NOFILE.hard()); // Only now that the caller's limits are noted.
        Site site = reading.site();
        ModeLine asked = reading.asked();
        CommandLine line = asked.line();
        if (asked.kind() == ModeLine.Kind.DOCTOR) {
            return new Doctor(frontend, line, caller, site);
        }
        if (asked.kind() == ModeLine.Kind.TASKS) {
            return new Tasks(frontend, line.global(), caller, site);
        }
        if (asked.kind() == ModeLine.Kind.DRY_RUN) {
            return new DryRun(frontend, line.global(), caller, site);
        }
        if (asked.kind() == ModeLine.Kind.TIMELINE) {
            return Timeline.mode(frontend, line.global());
        }
        if (asked.kind() == ModeLine.Kind.KEEP) {
            return new Keeper(frontend, asked, caller, site);
        }
        LaunchRequest request = reading.request();
        Supplier<Resources> resources = () ->
                frontend.resources(asked.options(), caller, site, request.map().allHosts());
        return asked.kind() == ModeLine.Kind.EXPLAIN
                ? new Explain(frontend, request, resources.get(), asked.options())
                : new SingleLaunch(
                        frontend,
                        request,
                        () -> clusterFor(frontend, request, resources),
                        Programs.readEachTime(frontend.loop()));
    }

    /** The proxies of a {@code --keep} around this launch, or else its own. */
    private static Cluster clusterFor(Frontend frontend, LaunchRequest request, Supplier<Resources> resources) {
        return KeptCluster.attach(
                        frontend.loop(),
                        frontend.invocation().environment(),
                        frontend.console().streams().in())
                .orElseGet(() -> {
                    Resources found = resources.get();
                    return frontend.open(
                            found,
                            Scheduler.alone(found.pool()),
                            request.supervision().verbose());
                });
    }
}
