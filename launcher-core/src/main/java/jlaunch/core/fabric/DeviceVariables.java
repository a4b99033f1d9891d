package jlaunch.core.fabric;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.function.Function;
import jlaunch.control.protocol.Fabric;
import jlaunch.core.mpi.MpiFamily;

/** What differs from node to node: the adapter and port, in each library's spelling, and the share of PSM contexts. */
record DeviceVariables(Library library, Fabric fabric, NodeFabrics node, NodeVariables variables) {
    void add() {
        List<Link> links = node.usable(fabric);
        if (links.isEmpty()) {
            return;
        }
        boolean othersExist = links.size() < node.links().size();
        String reason = node.isRestricted()
                ? "the site file allows this " + fabric.label() + " port"
                : "the node's working " + fabric.label() + " port";
        if (fabric.isVerbs()) {
            verbs(links, othersExist, links.size() > 1 ? reason.replace("this", "these") + "s" : reason);
        } else if (fabric.isPsm()) {
            psm(links, othersExist, reason);
        }
    }

    /** Where every port is good, a library that can use several is left to it. */
    private void verbs(List<Link> links, boolean othersExist, String reason) {
        Link first = links.getFirst();
        String adapters = join(links, ":", link -> link.adapter().name());
        // A variable that takes one name would put a job with several good adapters on a single one.
        boolean one = adapters.equals(first.adapter().name()) || node.isRestricted();
        if (library.mayBe(MpiFamily.MVAPICH2)
                && (othersExist || (one && library.mpi().linked()))) {
            variables.set(Knob.MV2_IBA_HCA, adapters, reason);
            if (links.stream()
                    .allMatch(link -> link.port().number() == first.port().number())) {
                variables.set(
                        Knob.MV2_DEFAULT_PORT, Integer.toString(first.port().number()), reason);
            }
        }
        if (!othersExist) {
            return;
        }
        if (library.isOldIntel() && one) {
            variables.set(Knob.I_MPI_OFA_ADAPTER_NAME, first.adapter().name(), reason);
        }
        if (library.mayUseUcx() && !variables.given(Knob.UCX_TLS.name()).contains("tcp")) {
            variables.set(Knob.UCX_NET_DEVICES, join(links, ",", Link::name), reason);
        }
        if (library.mayUseOpenib()) {
            variables.set(Knob.OMPI_MCA_btl_openib_if_include, join(links, ",", Link::name), reason);
        }
        if (library.mayUseLibfabric() && one) {
            variables.set(Knob.FI_VERBS_DEVICE_NAME, first.adapter().name(), reason);
            if (!first.port().address().isEmpty()) {
                variables.set(Knob.FI_VERBS_IFACE, first.port().netdev(), reason);
            }
            variables.set(Knob.PSM3_NIC, first.adapter().name(), reason);
        }
    }

    private void psm(List<Link> links, boolean othersExist, String reason) {
        PsmContexts contexts = PsmContexts.of(node, fabric);
        if (contexts.total() > 0) {
            variables.set(
                    fabric == Fabric.PSM ? Knob.PSM_SHAREDCONTEXTS_MAX : Knob.PSM2_MAX_CONTEXTS_PER_JOB,
                    Integer.toString(contexts.allowance(node.node().share())),
                    "the job has " + Math.round(100 * node.node().share()) + "% of the node, and " + contexts.free()
                            + " of its " + contexts.total() + " contexts are free");
        }
        // The library passes over ports that are down, so only the site's choice needs saying.
        String name = links.getFirst().adapter().name();
        String unit = name.substring(
                CharMatcher.inRange('0', '9').trimTrailingFrom(name).length());
        boolean named = name.startsWith("qib") || name.startsWith("hfi1_");
        if (othersExist && node.isRestricted() && named && !unit.isEmpty()) {
            variables.set(fabric == Fabric.PSM ? Knob.IPATH_UNIT : Knob.HFI_UNIT, unit, reason);
            if (fabric == Fabric.PSM && links.size() == 1) {
                variables.set(
                        Knob.IPATH_PORT,
                        Integer.toString(links.getFirst().port().number()),
                        reason);
            }
        }
    }

    /** Whether MVAPICH2 will look for an {@code mv2.conf} that the node lacks. */
    boolean needsMv2Conf() {
        String connectionManager = variables.given("MV2_USE_RDMA_CM");
        boolean reads = connectionManager.isEmpty()
                ? fabric == Fabric.IWARP && library.mpi().family() == MpiFamily.MVAPICH2
                : !connectionManager.equals("0") && library.mayBe(MpiFamily.MVAPICH2);
        return reads
                && !node.usable(fabric).isEmpty()
                && !node.node().report().hasMv2Conf()
                && !variables.isTaken(Knob.MV2_RDMA_CM_CONF_FILE_PATH);
    }

    /** The chosen ports' addresses, one a line; empty if they have none. */
    String mv2Conf() {
        List<Link> addressed = node.usable(fabric).stream()
                .filter(link -> !link.port().address().isEmpty())
                .toList();
        return join(addressed, "", link -> link.port().address() + "\n");
    }

    private static String join(List<Link> links, String separator, Function<Link, String> part) {
        return String.join(separator, links.stream().map(part).distinct().toList());
    }
}
