package jlaunch.core.doctor;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport;
import jlaunch.control.protocol.FabricReport.Adapter;
import jlaunch.core.fabric.FabricChoice;
import jlaunch.core.fabric.FabricPlan;
import jlaunch.core.fabric.FabricRequest;
import jlaunch.core.fabric.Fault;
import jlaunch.core.fabric.Fault.Kind;
import jlaunch.core.fabric.Link;
import jlaunch.core.fabric.NodeFabrics;
import jlaunch.core.fabric.Problem;

/**
 * What the doctor makes of some nodes' reports. A pure function, which asks the same fabric choice as a launch does.
 *
 * @param notes differences and doubts that need not be faults
 */
public record Diagnosis(
        Fabric fabric, String summary, List<Group> groups, List<Problem> problems, List<Problem> notes) {
    /** Hosts that are alike in all but their addresses, and one of them. */
    public record Group(List<String> hosts, NodeFabrics sample) {}

    /**
     * Examines the request's nodes.
     *
     * @param logins by host, what an ssh login sees there
     * @param known problems met in gathering the reports
     */
    public static Diagnosis of(FabricRequest request, Map<String, FabricReport> logins, List<Problem> known) {
        FabricPlan plan = FabricChoice.diagnose(request);
        List<NodeFabrics> nodes = FabricChoice.judge(request);
        Fabric fabric = plan.fabric();
        List<Problem> problems = new ArrayList<>(known);
        problems.addAll(plan.problems());
        if (problems.stream()
                .flatMap(p -> p.faults().stream())
                .noneMatch(f -> f.fault().kind() == Kind.NO_DRIVER)) {
            add(problems, "An adapter has no driver", nodes, Diagnosis::driverless);
        }
        add(
                problems,
                "The job gets less than an ssh login",
                nodes,
                node -> Optional.ofNullable(logins.get(node.host()))
                        .flatMap(login -> shortfall(node.node().report(), login, request.memlockFix())));
        List<Problem> notes = new ArrayList<>();
        add(notes, "Several ports would carry MPI", nodes, node -> ambiguity(node, fabric));
        Fault.Tally kinds = tally(nodes, node -> hardware(node, fabric));
        if (kinds.all().size() > 1) {
            notes.add(Problem.of("The adapters differ, which can abort jobs that mix these nodes", kinds));
        }
        return new Diagnosis(fabric, plan.summary(), fold(nodes), problems, notes);
    }

    public boolean isHealthy() {
        return problems.isEmpty();
    }

    private static List<Group> fold(List<NodeFabrics> nodes) {
        Map<List<List<String>>, Group> groups = new LinkedHashMap<>();
        for (NodeFabrics node : nodes) {
            groups.computeIfAbsent(DoctorTable.rows(node), _ -> new Group(new ArrayList<>(), node))
                    .hosts
                    .add(node.host());
        }
        return List.copyOf(groups.values());
    }

    private static Fault.Tally tally(List<NodeFabrics> nodes, Function<NodeFabrics, Optional<Fault>> check) {
        Fault.Tally tally = new Fault.Tally();
        nodes.forEach(node -> check.apply(node).ifPresent(fault -> tally.add(node.host(), fault)));
        return tally;
    }

    private static void add(
            List<Problem> list, String heading, List<NodeFabrics> nodes, Function<NodeFabrics, Optional<Fault>> check) {
        Fault.Tally tally = tally(nodes, check);
        if (!tally.isEmpty()) {
            list.add(Problem.of(heading, tally));
        }
    }

    private static Optional<Fault> driverless(NodeFabrics node) {
        return node.node().report().driverless().isEmpty() ? Optional.empty() : Optional.of(node.noDriver());
    }

    private static Optional<Fault> shortfall(FabricReport job, FabricReport login, String memlockFix) {
        if (job.hasDevices() && Long.compareUnsigned(job.memlockHard(), login.memlockHard()) < 0) {
            return Optional.of(new Fault(
                    Kind.LOCKED_MEMORY,
                    "locked memory is " + NodeFabrics.size(job.memlockHard()) + " in the job, but "
                            + NodeFabrics.size(login.memlockHard()) + " over ssh",
                    memlockFix));
        }
        List<String> opened = opened(job);
        return opened(login).stream()
                .filter(path -> !opened.contains(path))
                .findFirst()
                .map(path -> new Fault(
                        Kind.NO_PERMISSION,
                        path + " opens over ssh, but not in the job",
                        "allow the device in the scheduler's cgroup, and give jobs the user's groups"));
    }

    private static List<String> opened(FabricReport report) {
        return report.adapters().stream()
                .map(Adapter::file)
                .filter(file -> file.errno() == 0)
                .map(FabricReport.DeviceFile::path)
                .toList();
    }

    private static Optional<Fault> ambiguity(NodeFabrics node, Fabric fabric) {
        List<String> names = node.usable(fabric).stream().map(Link::name).toList();
        return names.size() < 2 || node.isRestricted()
                ? Optional.empty()
                : Optional.of(new Fault(
                        Kind.DIFFERENT,
                        String.join(", ", names) + " are active",
                        "if one is for storage, name it under 'ports: avoid' in the site file"));
    }

    private static Optional<Fault> hardware(NodeFabrics node, Fabric fabric) {
        return node.usable(fabric).stream()
                .findFirst()
                .map(link -> new Fault(
                        Kind.DIFFERENT,
                        link.adapter().model() + ", firmware " + link.adapter().firmware() + ", "
                                + link.port().rate(),
                        ""));
    }
}
