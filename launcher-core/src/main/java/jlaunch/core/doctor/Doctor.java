package jlaunch.core.doctor;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeSet;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.control.fleet.Fleet;
import jlaunch.control.fleet.Plugins;
import jlaunch.control.protocol.Caller;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport;
import jlaunch.control.protocol.NodeReport;
import jlaunch.control.protocol.Subtree;
import jlaunch.core.cli.CommandLine;
import jlaunch.core.cli.Json;
import jlaunch.core.cli.Layout;
import jlaunch.core.cli.Option;
import jlaunch.core.cli.Options;
import jlaunch.core.cli.Requests;
import jlaunch.core.cli.Shell;
import jlaunch.core.cluster.ClusterRequest;
import jlaunch.core.cluster.OwnCluster;
import jlaunch.core.cluster.Resources;
import jlaunch.core.cluster.Roster;
import jlaunch.core.cluster.Scheduler;
import jlaunch.core.fabric.FabricRequest;
import jlaunch.core.fabric.Problem;
import jlaunch.core.mpi.MpiDetector;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.mpi.Transports;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.plan.Planner;
import jlaunch.core.site.Site;
import jlaunch.platform.io.Join;

/**
 * {@code --doctor}: starts a proxy on every host as a launch would, has each examine its node, and prints the
 * {@link Diagnosis}. A host that cannot be reached is one more problem, and the others are still examined.
 */
public final class Doctor {
    private static final int PROBLEM = 1;
    private static final String SSH = "ssh";

    private final Shell shell;
    private final ClusterRequest request;
    private final Resources resources;
    private final List<String> hosts;
    private final Map<String, FabricReport> reports = new HashMap<>();
    private final Map<String, FabricReport> logins = new HashMap<>();
    private final TreeSet<String> losses = new TreeSet<>();

    private Doctor(Shell shell, ClusterRequest request) {
        this.shell = shell;
        this.request = request;
        resources = Resources.find(request);
        hosts = List.copyOf(resources.pool().slots().keySet());
    }

    /** A program on the command line is not run; the nodes are examined for its MPI library. */
    public static int run(Shell shell, CommandLine line, Caller caller, Site site) {
        Options options = line.global();
        Environment user = caller.environment();
        MpiLibrary mpi = MpiDetector.detect("", user, options.value(Option.MPI));
        if (!line.segments().isEmpty()) {
            LaunchRequest launch = Requests.launch(line, caller, site);
            mpi = Planner.detect(launch);
            user = Planner.variablesOf(launch, launch.apps().getFirst());
        }
        ClusterRequest request = Requests.cluster(
                options, caller.environment(), site, shell.invocation().program(), Layout.hosts(options));
        return new Doctor(shell, request).run(options, mpi, user, site);
    }

    private int run(Options options, MpiLibrary mpi, Environment user, Site site) {
        boolean json = Json.isWanted("--doctor", options.value(Option.DOCTOR).orElse(""));
        Optional<Fabric> demanded = options.value(Option.FABRIC, Fabric::named);
        boolean compare = options.has(Option.COMPARE_SSH);
        if (compare && resources.pool().allocation().isEmpty()) {
            throw LaunchException.input("--compare-ssh compares a batch job with a login; run it inside a job");
        }
        examine(options.isOn(Option.VERBOSE));
        if (compare) {
            logIn();
        }
        FabricRequest nodes = new FabricRequest(
                nodes(),
                mpi,
                Transports.of(mpi),
                user,
                site,
                demanded,
                "0".repeat(32),
                FabricRequest.memlockFix(resources.manager(), request.environment()));
        Diagnosis diagnosis =
                Diagnosis.of(nodes, logins, losses.stream().map(Problem::of).toList());
        shell.console().print(json ? Json.text(DoctorJson.of(diagnosis)) + "\n" : DoctorTable.render(diagnosis));
        return shell.finish(diagnosis.isHealthy() ? 0 : PROBLEM);
    }

    private void examine(boolean verbose) {
        OwnCluster cluster = shell.open(resources, Scheduler.alone(resources.pool()), verbose);
        Join all = new Join(hosts.size(), () -> cluster.close(shell.loop()::stop));
        Roster roster = cluster.roster();
        roster.reach(
                hosts,
                reached -> roster.examine(reached, entry -> {
                    NodeReport report = entry.report();
                    if (report != null && entry.loss() == null) {
                        reports.put(entry.host(), report.fabric());
                    } else {
                        losses.add(Objects.requireNonNull(entry.loss()).reason());
                    }
                    all.run();
                }));
        shell.loop().run();
    }

    /** Starts a second proxy on every host, this one included, through ssh. */
    private void logIn() {
        Subtree subtree = new Subtree(
                0,
                hosts,
                resources.pool().users(),
                request.environment(),
                request.way().apply(SSH));
        boolean[] settled = new boolean[hosts.size()];
        Join all = new Join(hosts.size(), shell.loop()::stop);
        Fleet fleet = new Fleet(
                shell.loop(),
                shell.children(),
                subtree,
                new Plugins(request.environment()).launcher(SSH),
                (node, event) -> {
                    if (settled[node]) {
                        return;
                    }
                    if (event instanceof Event.Ready ready) {
                        logins.put(hosts.get(node), ready.report().fabric());
                    } else if (event instanceof Event.Lost lost) {
                        losses.add("No comparison with ssh: " + lost.message());
                    } else {
                        return;
                    }
                    settled[node] = true;
                    shell.loop().post(all);
                });
        fleet.start(_ -> {});
        shell.loop().run();
        shell.loop().post(() -> fleet.close(shell.loop()::stop));
        shell.loop().run();
    }

    /** Each node as a job that filled the granted slots would find it. */
    private List<FabricRequest.Node> nodes() {
        List<FabricRequest.Node> nodes = new ArrayList<>();
        for (String host : hosts) {
            FabricReport report = reports.get(host);
            if (report != null) {
                int ranks = resources.pool().allocation().isPresent()
                        ? resources.pool().listedSlots(host)
                        : 1;
                nodes.add(FabricRequest.Node.of(host, report, ranks, OptionalInt.empty()));
            }
        }
        return nodes;
    }
}
