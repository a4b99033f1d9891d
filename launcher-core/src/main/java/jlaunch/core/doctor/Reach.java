package jlaunch.core.doctor;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport;
import jlaunch.control.protocol.Findings;
import jlaunch.core.fabric.Fault;
import jlaunch.core.fabric.Problem;
import jlaunch.core.fabric.TcpChoice;
import jlaunch.platform.linux.InterfaceAddress;

/**
 * Who calls whom to show that the nodes reach each other, and what the results mean. Each node calls the one before it and
 * those 1, 2, 4 and so on places after it, so that the calls cross every switch and still grow little faster than the nodes.
 * They go over IP: to the address on the fabric's port if every node has one, and else to that of the {@link TcpChoice}.
 */
final class Reach {
    private final List<TcpChoice.Node> nodes;
    private final List<InterfaceAddress> addresses = new ArrayList<>();
    private final List<Problem> problems = new ArrayList<>();

    Reach(List<TcpChoice.Node> nodes, Fabric fabric, Optional<String> asked) {
        this.nodes = nodes;
        if (!TcpChoice.isNeeded(nodes)) {
            return;
        }
        TcpChoice.Plan plan = TcpChoice.choose(nodes, asked);
        problems.addAll(plan.problems());
        nodes.forEach(node -> onFabric(node, fabric).ifPresent(addresses::add));
        if (addresses.size() < nodes.size()) {
            addresses.clear();
            plan.addresses().stream().filter(own -> !own.isEmpty()).forEach(own -> addresses.add(own.getFirst()));
        }
        if (addresses.size() < nodes.size()
                || nodes.stream().anyMatch(node -> findings(node).port() == 0)) {
            addresses.clear();
        }
    }

    private static Optional<InterfaceAddress> onFabric(TcpChoice.Node node, Fabric fabric) {
        return node.report().fabric().adapters().stream()
                .flatMap(adapter -> adapter.ports().stream())
                .filter(port -> port.fabric() == fabric && port.state() == FabricReport.PortState.ACTIVE)
                .flatMap(port -> node.addresses().stream()
                        .filter(address -> address.text().equals(port.address())))
                .findFirst();
    }

    /** None on one machine, or where the nodes have no IPv4 network. */
    List<Findings.Peer> peersOf(int node) {
        return calledBy(node).stream()
                .map(other -> new Findings.Peer(
                        addresses.get(other).address(),
                        findings(nodes.get(other)).port(),
                        findings(nodes.get(other)).token()))
                .toList();
    }

    /** Takes each node's {@link Findings#calls}. A fault is the caller's, and names the node that it could not reach. */
    List<Problem> problems(List<List<String>> calls) {
        Fault.Tally failures = new Fault.Tally();
        for (int node = 0; node < nodes.size(); node++) {
            List<Integer> called = calledBy(node);
            for (int i = 0; i < calls.get(node).size(); i++) {
                String error = calls.get(node).get(i);
                InterfaceAddress address = addresses.get(called.get(i));
                if (!error.isEmpty()) {
                    String text = "cannot reach " + nodes.get(called.get(i)).host() + " at " + address.text() + " on "
                            + address.device() + ": " + error;
                    failures.add(nodes.get(node).host(), new Fault(Fault.Kind.NO_ADDRESS, text, ""));
                }
            }
        }
        List<Problem> all = new ArrayList<>(problems);
        if (!failures.isEmpty()) {
            all.add(Problem.of("Some nodes do not reach each other; look at cables, routes and firewalls", failures));
        }
        return all;
    }

    private List<Integer> calledBy(int node) {
        Set<Integer> others = new LinkedHashSet<>();
        for (int step = 1; step < addresses.size(); step *= 2) {
            others.add((node + step) % addresses.size());
            others.add(Math.floorMod(node - 1, addresses.size()));
        }
        return List.copyOf(others);
    }

    private static Findings findings(TcpChoice.Node node) {
        return node.report().findings();
    }
}
