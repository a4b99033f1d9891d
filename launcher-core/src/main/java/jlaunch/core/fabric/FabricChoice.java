package jlaunch.core.fabric;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport.Adapter;
import jlaunch.core.fabric.Fault.Kind;
import jlaunch.core.mpi.ExplicitChoice;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.mpi.Steering;
import jlaunch.core.mpi.Steering.Adapters;
import jlaunch.core.mpi.Variables;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the one fabric that all of a job's nodes can use, and the variables that put each MPI family on it. A pure
 * function, linear in the nodes.
 *
 * <p>The candidates are {@code --fabric}, else the site's or the built-in order, narrowed by the user's own variables.
 * The first that no node has a fault with and that the library will drive wins, and TCP is the last resort. Each better fabric that is installed but
 * passed over gets a warning.
 */
public final class FabricChoice {
    public static final String NO_DEVICES = "no node has a fabric device";

    private final FabricRequest request;
    private final MpiLibrary mpi;
    private final SiteRules rules;
    private final Variables given;
    private final boolean oneNode;
    private final boolean seesAllNodes;
    private final List<NodeFabrics> nodes;
    private final Set<Fabric> installed = EnumSet.noneOf(Fabric.class);
    private final Map<Fabric, Fault.Tally> faults = new EnumMap<>(Fabric.class);
    private final List<Problem> problems = new ArrayList<>();
    private boolean forLaunch = true;
    private boolean fellBack;
    private @Nullable Problem unmet;

    private FabricChoice(FabricRequest request, List<String> hosts) {
        this.request = request;
        mpi = request.mpi();
        rules = new SiteRules(request, hosts);
        given = new Variables(request.user(), mpi, rules.variables());
        oneNode = hosts.size() == 1;
        seesAllNodes = hosts.size() == request.nodes().size();
        nodes = request.nodes().stream().map(node -> rules.judge(node, given)).toList();
        nodes.forEach(
                node -> node.links().forEach(link -> installed.add(link.port().fabric())));
    }

    /**
     * Chooses for the request's nodes.
     *
     * @throws LaunchException if the fabric that {@code --fabric} demands cannot be used
     */
    public static FabricPlan choose(FabricRequest request) {
        return choose(request, hosts(request));
    }

    /** Chooses for some of a job's nodes, which is all that a prolog can see. They never fall back on their own, since the others would not follow. */
    public static FabricPlan choose(FabricRequest request, List<String> jobHosts) {
        FabricChoice choice = new FabricChoice(request, jobHosts);
        FabricPlan plan = choice.plan();
        if (choice.unmet != null) {
            throw LaunchException.system(choice.unmet.brief());
        }
        return plan;
    }

    /** As {@link #choose}, but a demand that cannot be met is one more problem. */
    public static FabricPlan diagnose(FabricRequest request) {
        FabricChoice choice = new FabricChoice(request, hosts(request));
        choice.forLaunch = false;
        return choice.plan();
    }

    /** The request's nodes, with the site's rules on ports applied. */
    public static List<NodeFabrics> judge(FabricRequest request) {
        return new FabricChoice(request, hosts(request)).nodes;
    }

    private static List<String> hosts(FabricRequest request) {
        return request.nodes().stream().map(FabricRequest.Node::host).toList();
    }

    private FabricPlan plan() {
        if (request.demanded().isEmpty() && installed.isEmpty()) {
            return new FabricPlan(Steering.none(mpi, withoutFabric()), siteVariablesOnly(), List.of());
        }
        List<ExplicitChoice> choices = explicitChoices();
        Fabric fabric =
                request.demanded().isPresent() ? demand(request.demanded().get(), choices) : prefer(choices);
        Steering steering = isLeftToLibrary(fabric)
                ? Steering.none(mpi, withoutFabric())
                : steering(fabric, reason(fabric, choices));
        ValueChecks checks = new ValueChecks(mpi, nodes, given);
        problems.addAll(checks.namedDevices());
        problems.addAll(checks.overriddenRules(rules.variables()));
        for (MpiFamily family : mpi.candidates()) {
            family.cautions(steering, nodes.size(), given).forEach(caution -> problems.add(Problem.of(caution)));
        }
        checkMemlock(fabric);
        return new FabricPlan(steering, variables(steering), problems);
    }

    /** Whether a library may do better than this fabric, on an adapter that all nodes have and jlaunch does not know. */
    private boolean isLeftToLibrary(Fabric fabric) {
        return fabric == Fabric.TCP
                && request.demanded().isEmpty()
                && nodes.stream()
                        .noneMatch(node -> node.node().report().otherDevices().isEmpty());
    }

    private String withoutFabric() {
        return nodes.stream()
                .flatMap(node -> node.node().report().otherDevices().stream())
                .findFirst()
                .map(device -> "left to the library, since jlaunch does not know the device " + device)
                .orElse(NO_DEVICES);
    }

    private List<ExplicitChoice> explicitChoices() {
        Map<String, ExplicitChoice> choices = new LinkedHashMap<>();
        for (MpiFamily family : mpi.candidates()) {
            family.explicitChoices(mpi, given).forEach(choice -> choices.put(choice.setting(), choice));
        }
        return List.copyOf(choices.values());
    }

    private List<FabricPlan.Node> siteVariablesOnly() {
        if (rules.isEmpty()) {
            return Collections.nCopies(nodes.size(), FabricPlan.Node.NOTHING);
        }
        return nodes.stream()
                .map(node -> new FabricPlan.Node(variablesOf(node).all(), Optional.empty()))
                .toList();
    }

    private Variables variablesOf(NodeFabrics node) {
        return new Variables(request.user(), mpi, rules.variables(Optional.of(node.host())));
    }

    private Fault.Tally faults(Fabric fabric) {
        return faults.computeIfAbsent(fabric, _ -> {
            Fault.Tally tally = new Fault.Tally();
            for (NodeFabrics node : nodes) {
                node.fault(fabric).ifPresent(fault -> tally.add(node.host(), fault));
            }
            return tally;
        });
    }

    /** Why the program's library cannot or will not drive a fabric. */
    private Optional<String> obstacle(Fabric fabric) {
        return fabric == Fabric.TCP || !mpi.linked()
                ? Optional.empty()
                : mpi.family().obstacle(new Steering(mpi, fabric, isAsked(fabric), false, adapters(fabric), ""), given);
    }

    private boolean works(Fabric fabric) {
        return faults(fabric).isEmpty() && obstacle(fabric).isEmpty();
    }

    private Problem whyNot(String heading, Fabric fabric) {
        return faults(fabric).isEmpty()
                ? Problem.of(heading + ": " + obstacle(fabric).orElseThrow())
                : Problem.of(heading, faults(fabric));
    }

    private Fabric demand(Fabric fabric, List<ExplicitChoice> choices) {
        List<ExplicitChoice> contrary = choices.stream()
                .filter(choice -> !choice.fabrics().contains(fabric))
                .toList();
        boolean overridden = mpi.linked() && !contrary.isEmpty();
        if (overridden ? !faults(fabric).isEmpty() : !works(fabric)) {
            unmet = whyNot("--fabric " + fabric.key() + " cannot be used", fabric);
            problems.add(unmet);
            return Fabric.TCP;
        }
        for (ExplicitChoice choice : contrary) {
            problems.add(Problem.of(choice.setting() + " is kept, and overrides --fabric " + fabric.key()));
        }
        return overridden ? prefer(choices) : fabric;
    }

    private Fabric prefer(List<ExplicitChoice> choices) {
        List<Fabric> candidates = new ArrayList<>(rules.fabrics());
        candidates.add(Fabric.TCP);
        boolean overruled = false;
        for (ExplicitChoice choice : choices) {
            if (choice.fabrics().stream().noneMatch(this::works)) {
                Fabric meant = choice.fabrics().stream()
                        .filter(installed::contains)
                        .findFirst()
                        .orElse(choice.fabrics().iterator().next());
                problems.add(whyNot(choice.setting() + " is kept, but cannot work on every node", meant));
                overruled = true;
            } else if (mpi.linked()) { // Otherwise the variable may be meant for another library.
                candidates = new ArrayList<>(choice.fabrics());
            }
        }
        int first = 0;
        while (!works(candidates.get(first))) {
            first++;
        }
        Fabric chosen = candidates.get(first);
        for (Fabric better : candidates.subList(0, first)) {
            if (isMissed(better)) {
                fellBack |= !faults(better).isEmpty();
                String outcome = ", so " + everyNode() + " " + chosen.label()
                        + (chosen == Fabric.TCP ? ", which is slower" : "");
                boolean certain = forLaunch && seesAllNodes && !overruled && !isLeftToLibrary(chosen);
                Problem problem = whyNot(better.label() + " cannot be used" + (certain ? outcome : ""), better);
                problems.add(new Problem(problem.heading(), problem.faults(), overruled || !matters(better)));
            }
        }
        return chosen;
    }

    /** Whether a fabric is there for MPI. Many an Ethernet card could do RDMA on a port that nobody has cabled. */
    private boolean isMissed(Fabric fabric) {
        boolean ethernet = fabric == Fabric.ROCE || fabric == Fabric.IWARP;
        return nodes.stream()
                .anyMatch(node -> (ethernet ? node.hasActive(fabric) : node.has(fabric))
                        && node.fault(fabric)
                                .filter(fault -> fault.kind() == Kind.EXCLUDED)
                                .isEmpty());
    }

    /** One node's ranks talk through shared memory, but PSM and some libraries open the device all the same. */
    private boolean matters(Fabric fabric) {
        return !oneNode || fabric.isPsm() || (mpi.linked() && mpi.family().alwaysOpensDevice());
    }

    private String everyNode() {
        return nodes.size() == 1 ? "the job uses" : "all " + nodes.size() + " nodes use";
    }

    private void checkMemlock(Fabric fabric) {
        Fault.Tally tight = new Fault.Tally();
        for (NodeFabrics node : fabric != Fabric.TCP ? nodes : List.<NodeFabrics>of()) {
            node.tightMemlock().ifPresent(fault -> tight.add(node.host(), fault));
        }
        if (!tight.isEmpty()) {
            problems.add(new Problem(fabric.label() + " may run out of locked memory", tight.all(), !matters(fabric)));
        }
    }

    private String reason(Fabric fabric, List<ExplicitChoice> choices) {
        if (request.demanded().equals(Optional.of(fabric))) {
            return "--fabric " + fabric.key();
        }
        if (mpi.linked() && !choices.isEmpty() && choices.getLast().fabrics().contains(fabric)) {
            return fabric.label() + " follows from " + choices.getLast().setting();
        }
        return fabric.label() + " is the best fabric that every node can use"
                + (installed.stream().anyMatch(other -> isLeftAside(other, fabric)) ? " with " + mpi.label() : "")
                + rules.preference()
                        .map(rule -> ", by the site file " + rule.origin())
                        .orElse("");
    }

    private boolean isAsked(Fabric fabric) {
        return request.demanded().equals(Optional.of(fabric))
                || (rules.preference().isPresent() && rules.fabrics().contains(fabric));
    }

    private Adapters adapters(Fabric fabric) {
        List<Adapter> adapters = nodes.stream()
                .flatMap(node -> node.usable(fabric).stream())
                .map(Link::adapter)
                .toList();
        if (adapters.stream().anyMatch(adapter -> adapter.model().equals(Adapter.SOFT_ROCE))) {
            return Adapters.SOFT_ROCE;
        }
        return adapters.stream()
                        .allMatch(adapter -> adapter.name().startsWith("mlx")
                                || adapter.model().startsWith("MT"))
                ? Adapters.MELLANOX
                : Adapters.OTHER;
    }

    /** Whether a better fabric is in good order, and the library passes over it by itself. */
    private boolean isLeftAside(Fabric other, Fabric chosen) {
        return other.compareTo(chosen) < 0
                && faults(other).isEmpty()
                && obstacle(other).isPresent();
    }

    /** A library left to itself takes the best device on its own node that it can drive. */
    private Steering steering(Fabric fabric, String reason) {
        boolean needed = request.demanded().equals(Optional.of(fabric))
                || installed.stream().anyMatch(other -> other.compareTo(fabric) < 0 && !isLeftAside(other, fabric));
        return new Steering(mpi, fabric, isAsked(fabric), needed, adapters(fabric), reason);
    }

    private List<FabricPlan.Node> variables(Steering steering) {
        AddressFiles addressFiles = new AddressFiles(mpi, steering.fabric());
        List<FabricPlan.Node> planned = new ArrayList<>();
        for (NodeFabrics node : nodes) {
            Variables variables = variablesOf(node);
            if (seesAllNodes || !fellBack) {
                mpi.candidates().forEach(family -> family.selectFabric(steering, variables));
                new DeviceVariables(mpi, steering.fabric(), node, variables).add();
            }
            mpi.candidates().forEach(family -> family.addJobKey(mpi, installed, request.jobKey(), variables));
            planned.add(new FabricPlan.Node(variables.all(), addressFiles.forNode(node, variables)));
        }
        addressFiles.problem().ifPresent(problems::add);
        return planned;
    }
}
