package jlaunch.core.fabric;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Fabric;
import jlaunch.core.fabric.Fault.Kind;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.Transports.Layer;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the one fabric that all of a job's nodes can use, and the variables that put each MPI family on it. A pure
 * function, linear in the nodes.
 *
 * <p>The candidates are {@code --fabric}, else the site's or the built-in order, narrowed by the user's own variables.
 * The first that no node has a fault with wins, and TCP is the last resort. Each better fabric that is installed but
 * passed over gets a warning.
 */
public final class FabricChoice {
    public static final String NO_DEVICES = "no node has a fabric device";

    private final FabricRequest request;
    private final Library library;
    private final SiteRules rules;
    private final boolean oneNode;
    private final boolean seesAllNodes;
    private final List<NodeFabrics> nodes;
    private final Map<Fabric, Fault.Tally> faults = new EnumMap<>(Fabric.class);
    private final List<Problem> problems = new ArrayList<>();
    private boolean forLaunch = true;
    private boolean fellBack;
    private @Nullable Problem unmet;

    private FabricChoice(FabricRequest request, List<String> hosts) {
        this.request = request;
        library = new Library(request.mpi(), request.transports());
        rules = new SiteRules(request, hosts);
        oneNode = hosts.size() == 1;
        seesAllNodes = hosts.size() == request.nodes().size();
        nodes = request.nodes().stream().map(rules::judge).toList();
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
        if (request.demanded().isEmpty()
                && nodes.stream().allMatch(node -> node.links().isEmpty())) {
            return new FabricPlan(Fabric.TCP, NO_DEVICES, siteVariablesOnly(), List.of());
        }
        NodeVariables given = new NodeVariables(request.user(), rules.variables());
        List<Wish> wishes = Wish.read(library, given);
        Fabric fabric =
                request.demanded().isPresent() ? demand(request.demanded().get(), wishes) : prefer(wishes);
        ValueChecks checks = new ValueChecks(library, nodes, given);
        problems.addAll(checks.problems());
        problems.addAll(checks.overriddenRules(rules.variables()));
        checkLibrary(fabric);
        checkMemlock(fabric);
        String reason = reason(fabric, wishes);
        return new FabricPlan(fabric, reason, variables(fabric, reason), problems);
    }

    private List<FabricPlan.Node> siteVariablesOnly() {
        if (rules.isEmpty()) {
            return Collections.nCopies(nodes.size(), FabricPlan.Node.NOTHING);
        }
        return nodes.stream()
                .map(node -> new FabricPlan.Node(variablesOf(node).all(), ""))
                .toList();
    }

    private NodeVariables variablesOf(NodeFabrics node) {
        return new NodeVariables(request.user(), rules.variables(Optional.of(node.host())));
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

    private boolean works(Fabric fabric) {
        return library.canDrive(fabric) && faults(fabric).isEmpty();
    }

    private boolean isInstalled(Fabric fabric) {
        return nodes.stream().anyMatch(node -> node.has(fabric));
    }

    private Problem obstacles(String heading, Fabric fabric) {
        return library.canDrive(fabric)
                ? Problem.of(heading, faults(fabric))
                : Problem.of(heading + ": this build of " + library.mpi().label() + " has no support for it");
    }

    private Fabric demand(Fabric fabric, List<Wish> wishes) {
        if (!works(fabric)) {
            unmet = obstacles("--fabric " + fabric.key() + " cannot be used", fabric);
            problems.add(unmet);
            return Fabric.TCP;
        }
        for (Wish wish : wishes) {
            if (!wish.fabrics().contains(fabric)) {
                problems.add(Problem.of(wish.setting() + " is kept, and overrides --fabric " + fabric.key()));
            }
        }
        return fabric;
    }

    private Fabric prefer(List<Wish> wishes) {
        List<Fabric> candidates = new ArrayList<>(rules.fabrics());
        candidates.add(Fabric.TCP);
        boolean overruled = false;
        for (Wish wish : wishes) {
            if (wish.fabrics().stream().noneMatch(this::works)) {
                Fabric meant = wish.fabrics().stream()
                        .filter(this::isInstalled)
                        .findFirst()
                        .orElse(wish.fabrics().iterator().next());
                problems.add(obstacles(wish.setting() + " is kept, but cannot work on every node", meant));
                overruled = true;
            } else if (library.mpi().linked()) { // Otherwise the variable may be meant for another library.
                candidates = new ArrayList<>(wish.fabrics());
            }
        }
        int first = 0;
        while (!works(candidates.get(first))) {
            first++;
        }
        Fabric chosen = candidates.get(first);
        for (Fabric better : candidates.subList(0, first)) {
            if (isMissed(better)) {
                fellBack = true;
                String outcome = ", so " + everyNode() + " " + chosen.label()
                        + (chosen == Fabric.TCP ? ", which is slower" : "");
                Problem problem = obstacles(
                        better.label() + " cannot be used" + (forLaunch && seesAllNodes && !overruled ? outcome : ""),
                        better);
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

    /** One node's ranks talk through shared memory, but PSM and MVAPICH2 open the device all the same. */
    private boolean matters(Fabric fabric) {
        return !oneNode || fabric.isPsm() || library.mpi().is(MpiFamily.MVAPICH2);
    }

    private String everyNode() {
        return nodes.size() == 1 ? "the job uses" : "all " + nodes.size() + " nodes use";
    }

    private void checkLibrary(Fabric fabric) {
        if (fabric == Fabric.TCP && library.mpi().is(MpiFamily.MVAPICH2)) {
            problems.add(Problem.of(
                    "MVAPICH2 can use TCP only if it was built for it, and will otherwise fail in MPI_Init"));
        }
        boolean ucxAlone =
                library.transports().has(Layer.UCX) && !library.transports().has(Layer.OFI);
        if (library.isMpich() && ucxAlone && !oneNode && (fabric.isPsm() || fabric == Fabric.SLINGSHOT)) {
            problems.add(Problem.of(
                    "this build of " + library.mpi().label() + " links UCX and no libfabric, so it cannot use "
                            + fabric.label() + " at full speed, and may take TCP"));
        }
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

    private String reason(Fabric fabric, List<Wish> wishes) {
        if (request.demanded().isPresent()) {
            return "--fabric " + fabric.key();
        }
        if (library.mpi().linked()
                && !wishes.isEmpty()
                && wishes.getLast().fabrics().contains(fabric)) {
            return fabric.label() + " follows from " + wishes.getLast().setting();
        }
        return fabric.label() + " is the best fabric that every node can use"
                + rules.preference()
                        .map(rule -> ", by the site file " + rule.origin())
                        .orElse("");
    }

    private List<FabricPlan.Node> variables(Fabric fabric, String reason) {
        boolean mellanox = nodes.stream()
                .flatMap(node -> node.usable(fabric).stream())
                .allMatch(link -> link.adapter().name().startsWith("mlx")
                        || link.adapter().model().startsWith("MT"));
        Selectors selectors = new Selectors(library, fabric, mustSteer(fabric), mellanox, reason);
        List<Knob> keys = keyVariables();
        Fault.Tally unaddressed = new Fault.Tally();
        List<FabricPlan.Node> planned = new ArrayList<>();
        for (NodeFabrics node : nodes) {
            NodeVariables variables = variablesOf(node);
            if (seesAllNodes || !fellBack) {
                selectors.addTo(variables);
            }
            DeviceVariables devices = new DeviceVariables(library, fabric, node, variables);
            if (seesAllNodes || !fellBack) {
                devices.add();
            }
            for (Knob key : keys) {
                variables.set(key, spellKey(key), "a key that keeps this job's traffic apart from others'");
            }
            String mv2Conf = devices.needsMv2Conf() ? devices.mv2Conf() : "";
            if (devices.needsMv2Conf() && mv2Conf.isEmpty()) {
                unaddressed.add(
                        node.host(),
                        new Fault(
                                Kind.NO_ADDRESS,
                                "port " + node.usable(fabric).getFirst().name() + " has no IPv4 address",
                                "configure IP on the port (IPoIB), or unset MV2_USE_RDMA_CM"));
            }
            planned.add(new FabricPlan.Node(variables.all(), mv2Conf));
        }
        if (!unaddressed.isEmpty()) {
            problems.add(Problem.of("MVAPICH2's RDMA connection manager cannot work on every node", unaddressed));
        }
        return planned;
    }

    /** Whether a library left to itself might take something else: it takes the best device on its own node. */
    private boolean mustSteer(Fabric fabric) {
        if (request.demanded().isPresent()) {
            return true;
        }
        for (Fabric better : Fabric.values()) {
            if (better.compareTo(fabric) < 0 && isInstalled(better)) {
                return true;
            }
        }
        return false;
    }

    /** Set wherever such a device exists, used or not: without a key, PSM fails or shares one with every job. */
    private List<Knob> keyVariables() {
        List<Knob> keys = new ArrayList<>();
        if (isInstalled(Fabric.PSM)) {
            keys.add(Knob.FI_PSM_UUID);
        }
        if (isInstalled(Fabric.PSM2)) {
            keys.addAll(List.of(Knob.FI_PSM2_UUID, Knob.FI_OPX_UUID));
        }
        if (!keys.isEmpty()) {
            keys.add(Knob.OMPI_MCA_orte_precondition_transports);
        }
        if (library.mayUseLibfabric() && (isInstalled(Fabric.INFINIBAND) || isInstalled(Fabric.ROCE))) {
            keys.add(Knob.FI_PSM3_UUID);
        }
        return keys;
    }

    private String spellKey(Knob variable) {
        StringBuilder key = new StringBuilder(request.jobKey());
        if (variable == Knob.OMPI_MCA_orte_precondition_transports) {
            return key.insert(16, '-').toString();
        }
        return key.insert(20, '-')
                .insert(16, '-')
                .insert(12, '-')
                .insert(8, '-')
                .toString();
    }
}
