package jlaunch.core.doctor;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.control.protocol.Fabric;
import jlaunch.core.fabric.FabricChoice;
import jlaunch.core.fabric.FabricRequest;
import jlaunch.core.fabric.Fault;
import jlaunch.core.fabric.Fault.Kind;
import jlaunch.core.fabric.NodeFabrics;
import jlaunch.core.fabric.Problem;
import jlaunch.core.site.Site.Rule;

/** What the doctor and the prolog hold a node to beyond what a launch does: the site file, and the trial of its adapters. */
public final class Checks {
    private Checks() {}

    /** {@code trials} has, by host, what {@link jlaunch.control.protocol.Findings#trials} has. */
    public static List<Problem> ofTrials(FabricRequest request, Map<String, Map<String, String>> trials) {
        Fault.Tally failed = new Fault.Tally();
        for (NodeFabrics node : FabricChoice.judge(request)) {
            trials.getOrDefault(node.host(), Map.of()).forEach((adapter, error) -> {
                boolean allowed = node.links().stream()
                        .anyMatch(link -> link.adapter().name().equals(adapter) && !node.excludes(link));
                if (allowed && !error.isEmpty()) {
                    failed.add(node.host(), new Fault(Kind.DIFFERENT, adapter + ": " + error, fix(error, request)));
                }
            });
        }
        return failed.isEmpty() ? List.of() : List.of(Problem.of("An adapter fails when it is used", failed));
    }

    private static String fix(String error, FabricRequest request) {
        if (error.contains("no provider")) {
            return "install the adapter's provider for libibverbs, as from the package ibverbs-providers";
        }
        return error.contains("Cannot allocate memory") ? request.memlockFix() : "see dmesg, and reload the driver";
    }

    /** The nodes that cannot use a fabric that the site file requires of them. */
    public static List<Problem> ofRequirements(FabricRequest request) {
        Map<Fabric, Fault.Tally> unmet = new EnumMap<>(Fabric.class);
        for (NodeFabrics node : FabricChoice.judge(request)) {
            for (Fabric fabric : required(request, node)) {
                node.fault(fabric)
                        .ifPresent(fault -> unmet.computeIfAbsent(fabric, _ -> new Fault.Tally())
                                .add(node.host(), fault));
            }
        }
        List<Problem> problems = new ArrayList<>();
        unmet.forEach((fabric, nodes) -> problems.add(Problem.of("The site file requires " + fabric.label(), nodes)));
        return problems;
    }

    /** The nodes without any adapter that the site file takes to have one, though it does not require it. */
    public static List<Problem> ofExpectations(FabricRequest request) {
        Fault.Tally lacking = new Fault.Tally();
        for (NodeFabrics node : FabricChoice.judge(request)) {
            List<Rule> rules = rulesFor(request, node);
            Optional<List<Fabric>> fabrics =
                    rules.stream().flatMap(rule -> rule.fabrics().stream()).findFirst();
            List<String> ports = rules.stream()
                    .flatMap(rule -> rule.use().stream())
                    .findFirst()
                    .orElse(List.of());
            boolean decided = rules.stream().anyMatch(rule -> rule.require().isPresent());
            List<String> missing = new ArrayList<>();
            if (fabrics.isPresent() && fabrics.get().stream().noneMatch(it -> it == Fabric.TCP || node.has(it))) {
                fabrics.get().forEach(fabric -> missing.add(fabric.label()));
            }
            if (node.links().isEmpty() && !fabrics.orElse(List.of()).contains(Fabric.TCP)) {
                missing.addAll(ports);
            }
            if (!missing.isEmpty() && !decided) {
                lacking.add(
                        node.host(),
                        new Fault(
                                Kind.NO_ADAPTER,
                                "it has none of " + String.join(", ", missing),
                                "see why the adapter is gone; or if the node never had one, add tcp to 'fabrics'"));
            }
        }
        return lacking.isEmpty() ? List.of() : List.of(Problem.of("A node lacks what the site file names", lacking));
    }

    private static List<Fabric> required(FabricRequest request, NodeFabrics node) {
        return rulesFor(request, node).stream()
                .flatMap(rule -> rule.require().stream())
                .findFirst()
                .orElse(List.of());
    }

    /** The last, which wins, first. */
    private static List<Rule> rulesFor(FabricRequest request, NodeFabrics node) {
        return request.site().rules().reversed().stream()
                .filter(rule -> rule.covers(node.host()) && rule.suits(request.mpi()) && rule.isCertain(request.mpi()))
                .toList();
    }
}
