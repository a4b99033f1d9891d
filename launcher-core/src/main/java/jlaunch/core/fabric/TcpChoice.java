package jlaunch.core.fabric;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import jlaunch.control.protocol.NodeReport;
import jlaunch.core.map.HostAlias;
import jlaunch.platform.linux.InterfaceAddress;

/**
 * Chooses the network interfaces for a job's TCP traffic. A library knows only its own node's addresses, and so tries
 * ones that lead nowhere, such as the one that a container bridge has on every node. A pure function, linear in the nodes.
 *
 * <p>{@code -iface} decides; else the names under which the hosts were listed; else the interfaces that join the nodes:
 * those on a subnet that all have, and those of a name that all have, which routers may join. Only IPv4 is looked at.
 */
public final class TcpChoice {
    /** A node, and another name than its own under which the user has listed it. */
    public record Node(String host, NodeReport report, Optional<HostAlias> alias) {
        public List<InterfaceAddress> addresses() {
            return report.fabric().addresses();
        }
    }

    /**
     * The choice.
     *
     * @param addresses for each node, one on each chosen network, the best first; none if no network joins them all
     * @param reason why the libraries must be told; empty if they can be left to themselves
     */
    public record Plan(List<List<InterfaceAddress>> addresses, Optional<String> reason, List<Problem> problems) {
        public List<String> interfaces(int node) {
            return addresses.get(node).stream()
                    .map(InterfaceAddress::device)
                    .distinct()
                    .toList();
        }
    }

    private final List<Node> nodes;
    private final List<Problem> problems = new ArrayList<>();

    /** The subnets in which two machines have one address. */
    private final Set<Long> doubled = new HashSet<>();

    private TcpChoice(List<Node> nodes) {
        this.nodes = nodes;
        Map<Integer, String> owners = new HashMap<>();
        for (Node node : nodes) {
            for (InterfaceAddress address : node.addresses()) {
                String owner = owners.putIfAbsent(address.address(), node.report.identity());
                if (owner != null && !owner.equals(node.report.identity())) {
                    doubled.add(subnet(address));
                }
            }
        }
    }

    /** Whether the nodes are more than one machine, so that there is something to choose. */
    public static boolean isNeeded(List<Node> nodes) {
        for (Node node : nodes) {
            if (!node.report.identity().equals(nodes.getFirst().report.identity())) {
                return true;
            }
        }
        return false;
    }

    /** {@code asked} is the value of {@code -iface}: an interface, or an address on it. */
    public static Plan choose(List<Node> nodes, Optional<String> asked) {
        TcpChoice choice = new TcpChoice(nodes);
        return asked.flatMap(choice::byOption).or(choice::byNames).orElseGet(choice::byAddresses);
    }

    private Optional<Plan> byOption(String asked) {
        Optional<InterfaceAddress> named = nodes.stream()
                .flatMap(node -> node.addresses().stream())
                .filter(address ->
                        address.name().equals(asked) || address.text().equals(asked))
                .findFirst();
        if (named.isEmpty()) { // Loopback, or IPv6 alone.
            return Optional.empty();
        }
        Predicate<InterfaceAddress> test =
                named.get().name().equals(asked) ? address -> address.name().equals(asked) : sameSubnet(named.get());
        Fault.Tally lacking = new Fault.Tally();
        for (Node node : nodes) {
            if (node.addresses().stream().noneMatch(test)) {
                lacking.add(node.host, new Fault(Fault.Kind.NO_ADDRESS, "no IPv4 address there", ""));
            }
        }
        if (!lacking.isEmpty()) {
            problems.add(Problem.of("-iface " + asked + " cannot carry MPI's traffic", lacking));
        }
        return network(test).map(network -> plan(List.of(network), "-iface " + asked));
    }

    /** A node that is listed under its own name follows the others onto their subnet. */
    private Optional<Plan> byNames() {
        Optional<Node> leader =
                nodes.stream().filter(node -> aliased(node).isPresent()).findFirst();
        if (leader.isEmpty()) {
            return Optional.empty();
        }
        Predicate<InterfaceAddress> near = sameSubnet(aliased(leader.get()).orElseThrow());
        List<InterfaceAddress> network = new ArrayList<>();
        for (Node node : nodes) {
            aliased(node).or(() -> first(node, near)).ifPresent(network::add);
        }
        return network.size() < nodes.size()
                ? Optional.empty()
                : Optional.of(plan(
                        List.of(network),
                        "the host name " + leader.get().alias.orElseThrow().name() + " is on this network"));
    }

    private Optional<InterfaceAddress> aliased(Node node) {
        return node.alias
                .filter(alias -> !alias.isNameOf(node.report.hostName()))
                .flatMap(alias -> first(node, address -> address.address() == alias.address() && isSound(address)));
    }

    private Plan byAddresses() {
        List<InterfaceAddress> candidates = nodes.getFirst().addresses().stream()
                .filter(this::isSound)
                .sorted(Comparator.comparing(address -> !isFast(address.name())))
                .toList();
        List<List<InterfaceAddress>> networks = new ArrayList<>();
        Set<Integer> taken = new HashSet<>();
        Predicate<InterfaceAddress> free = address -> isSound(address) && !taken.contains(address.address());
        Consumer<List<InterfaceAddress>> take = network -> {
            networks.add(network);
            network.forEach(address -> taken.add(address.address()));
        };
        for (InterfaceAddress candidate : candidates) {
            network(sameSubnet(candidate).and(free)).ifPresent(take);
        }
        for (InterfaceAddress candidate : candidates) {
            network(free.and(address -> address.name().equals(candidate.name())))
                    .ifPresent(take);
        }
        if (networks.isEmpty()) { // Unlike nodes in routed subnets: all that can be said is what does not work.
            return new Plan(nodes.stream().map(this::sound).toList(), doubling().filter(_ -> allHaveSound()), problems);
        }
        Plan plan = plan(networks, "");
        return new Plan(plan.addresses, doubling().or(() -> stray(plan)), problems);
    }

    private boolean allHaveSound() {
        return nodes.stream().noneMatch(node -> sound(node).isEmpty());
    }

    private List<InterfaceAddress> sound(Node node) {
        return node.addresses().stream().filter(this::isSound).toList();
    }

    private Optional<String> doubling() {
        return nodes.stream()
                .flatMap(node -> node.addresses().stream())
                .filter(address -> doubled.contains(subnet(address)))
                .findFirst()
                .map(address -> address.name() + " has the same address on several nodes");
    }

    /** An interface that a library might try, though it is on none of the chosen networks. */
    private Optional<String> stray(Plan plan) {
        for (int i = 0; i < nodes.size(); i++) {
            List<String> chosen = plan.interfaces(i);
            Optional<InterfaceAddress> other = first(nodes.get(i), address -> !chosen.contains(address.device()));
            if (other.isPresent()) {
                return Optional.of(other.get().name() + " on " + nodes.get(i).host + " does not lead to every node");
            }
        }
        return Optional.empty();
    }

    /** An address on each node, if each has one that passes. */
    private Optional<List<InterfaceAddress>> network(Predicate<InterfaceAddress> test) {
        List<InterfaceAddress> network = new ArrayList<>();
        for (Node node : nodes) {
            Optional<InterfaceAddress> found = first(node, test);
            if (found.isEmpty()) {
                return Optional.empty();
            }
            network.add(found.get());
        }
        return Optional.of(network);
    }

    private Plan plan(List<List<InterfaceAddress>> networks, String reason) {
        List<List<InterfaceAddress>> byNode = new ArrayList<>();
        for (int i = 0; i < nodes.size(); i++) {
            int node = i;
            byNode.add(networks.stream().map(network -> network.get(node)).toList());
        }
        boolean hasOthers = nodes.stream().anyMatch(node -> node.addresses().size() > networks.size());
        return new Plan(byNode, Optional.of(reason).filter(_ -> hasOthers), problems);
    }

    private boolean isSound(InterfaceAddress address) {
        return address.hasCarrier() && !doubled.contains(subnet(address));
    }

    /** IP over InfiniBand or Omni-Path, and Slingshot's Ethernet. */
    private static boolean isFast(String name) {
        return name.startsWith("ib") || name.startsWith("hsn");
    }

    private static Optional<InterfaceAddress> first(Node node, Predicate<InterfaceAddress> test) {
        return node.addresses().stream().filter(test).findFirst();
    }

    private static Predicate<InterfaceAddress> sameSubnet(InterfaceAddress sample) {
        return address -> subnet(address) == subnet(sample);
    }

    private static long subnet(InterfaceAddress address) {
        return (long) address.subnet() << 8 | address.prefix();
    }
}
