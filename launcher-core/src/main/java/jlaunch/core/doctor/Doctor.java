package jlaunch.core.doctor;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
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
import jlaunch.control.fleet.RealOutreach;
import jlaunch.control.protocol.Caller;
import jlaunch.control.protocol.Command;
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
import jlaunch.core.cluster.ClusterRequest;
import jlaunch.core.cluster.Resources;
import jlaunch.core.cluster.Roster;
import jlaunch.core.cluster.Scheduler;
import jlaunch.core.fabric.FabricChoice;
import jlaunch.core.fabric.FabricRequest;
import jlaunch.core.fabric.Problem;
import jlaunch.core.fabric.TcpChoice;
import jlaunch.core.map.HostAlias;
import jlaunch.core.mode.Frontend;
import jlaunch.core.mode.Mode;
import jlaunch.core.mpi.MpiDetector;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.plan.Planner;
import jlaunch.core.site.Site;
import jlaunch.platform.io.Join;

/**
 * {@code --doctor}: starts a proxy on every host as a launch would, has each examine its node and call some others, and prints the
 * {@link Diagnosis}. A host that cannot be reached is one more problem, and the others are still examined.
 */
public final class Doctor implements Mode {
    private static final int PROBLEM = 1;
    private static final String SSH = "ssh";

    private final Frontend frontend;
    private final Options options;
    private final Site site;
    private final Environment user;
    private final MpiLibrary mpi;
    private final boolean json;
    private final Optional<Fabric> demanded;
    private final ClusterRequest request;
    private final Resources resources;
    private final String memlockFix;
    private final List<String> hosts;
    private final Map<String, NodeReport> reports = new HashMap<>();
    private final Map<String, FabricReport> logins = new HashMap<>();
    private final TreeSet<String> losses = new TreeSet<>();
    private final List<Problem> unreached = new ArrayList<>();

    /** A program on the command line is not run; the nodes are examined for its MPI library. */
    public Doctor(Frontend frontend, CommandLine line, Caller caller, Site site) {
        this.frontend = frontend;
        this.site = site;
        options = line.global();
        if (line.segments().isEmpty()) {
            user = caller.environment();
            mpi = MpiDetector.detect("", user, options.value(Option.MPI));
        } else {
            LaunchRequest launch = Requests.launch(line, caller, site);
            user = Planner.variablesOf(launch, launch.apps().getFirst());
            mpi = Planner.detect(launch);
        }
        request = Requests.cluster(
                options, caller.environment(), site, frontend.invocation().program(), Layout.hosts(options), false);
        resources = Resources.find(request);
        memlockFix = FabricRequest.memlockFix(resources.manager(), request.environment());
        hosts = List.copyOf(resources.pool().slots().keySet());
        json = Json.isWanted("--doctor", options.value(Option.DOCTOR).orElse(""));
        demanded = options.value(Option.FABRIC, Fabric::named);
        if (options.has(Option.COMPARE_SSH) && resources.pool().allocation().isEmpty()) {
            throw LaunchException.input("--compare-ssh compares a batch job with a login; run it inside a job");
        }
    }

    @Override
    public void start() {
        Roster roster = frontend.open(resources, Scheduler.alone(resources.pool()), options.isOn(Option.VERBOSE))
                .roster();
        Join all = new Join(hosts.size(), () -> callEachOther(roster));
        Command.Examine look =
                new Command.Examine(hosts.size() > 1 && !resources.launcher().pretendsHosts(), List.of());
        roster.reach(
                hosts,
                reached -> roster.examine(reached, look, entry -> {
                    note(entry);
                    all.run();
                }));
    }

    private void note(Roster.Entry entry) {
        NodeReport report = entry.report();
        if (report != null && entry.loss() == null) {
            reports.put(entry.host(), report);
        } else {
            losses.add(Objects.requireNonNull(entry.loss()).reason());
        }
    }

    private void callEachOther(Roster roster) {
        Map<String, HostAlias> aliases = resources.pool().aliases(List.of());
        List<TcpChoice.Node> nodes = new ArrayList<>();
        for (String host : hosts) {
            Optional.ofNullable(reports.get(host))
                    .ifPresent(report ->
                            nodes.add(new TcpChoice.Node(host, report, Optional.ofNullable(aliases.get(host)))));
        }
        Reach reach = new Reach(nodes, FabricChoice.diagnose(fabricRequest()).fabric(), Requests.mpiInterface(options));
        List<List<String>> calls = new ArrayList<>(Collections.nCopies(nodes.size(), List.of()));
        Join all = new Join(nodes.size() + 1, () -> {
            unreached.addAll(reach.problems(calls));
            if (options.has(Option.COMPARE_SSH)) {
                logIn();
            } else {
                report();
            }
        });
        for (int i = 0; i < nodes.size(); i++) {
            int index = i;
            roster.examine(roster.entry(nodes.get(i).host()), new Command.Examine(false, reach.peersOf(i)), entry -> {
                note(entry);
                calls.set(
                        index, Objects.requireNonNull(entry.report()).findings().calls());
                all.run();
            });
        }
        all.run();
    }

    private FabricRequest fabricRequest() {
        return new FabricRequest(nodes(), mpi, user, site, demanded, "0".repeat(32), memlockFix);
    }

    private void report() {
        FabricRequest nodes = fabricRequest();
        List<Problem> found = new ArrayList<>(losses.stream().map(Problem::of).toList());
        found.addAll(Checks.ofRequirements(nodes));
        found.addAll(Checks.ofExpectations(nodes));
        found.addAll(Checks.ofTrials(
                nodes, Maps.transformValues(reports, report -> report.findings().trials())));
        found.addAll(unreached);
        Diagnosis diagnosis = Diagnosis.of(nodes, logins, found);
        frontend.console().print(json ? Json.text(DoctorJson.of(diagnosis)) + "\n" : DoctorTable.render(diagnosis));
        frontend.end(diagnosis.isHealthy() ? 0 : PROBLEM);
    }

    /** Starts a second proxy on every host, this one included, through ssh. */
    private void logIn() {
        Subtree subtree = new Subtree(
                0,
                hosts,
                resources.pool().users(),
                resources.pool().ports(),
                request.environment(),
                request.way().apply(new ClusterRequest.Start(SSH, Optional.empty(), List.of())));
        boolean[] settled = new boolean[hosts.size()];
        Join all = new Join(hosts.size(), this::report);
        Fleet fleet = new Fleet(
                frontend.loop(),
                new RealOutreach(frontend.loop(), frontend.children()),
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
                    frontend.loop().post(all);
                });
        frontend.closeAtEnd(fleet::close);
        fleet.start(_ -> {}, _ -> {}, error -> {
            losses.add("No comparison with ssh: " + error.reason());
            report();
        });
    }

    /** Each node as a job that filled the granted slots would find it. */
    private List<FabricRequest.Node> nodes() {
        List<FabricRequest.Node> nodes = new ArrayList<>();
        for (String host : hosts) {
            NodeReport report = reports.get(host);
            if (report != null) {
                int ranks = resources.pool().allocation().isPresent()
                        ? resources.pool().listedSlots(host)
                        : 1;
                nodes.add(FabricRequest.Node.of(host, report.fabric(), ranks, OptionalInt.empty()));
            }
        }
        return nodes;
    }
}
