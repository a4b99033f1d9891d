package jlaunch.core.fabric;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Words;
import jlaunch.core.fabric.FabricPlan.Variable;
import jlaunch.core.fabric.Fault.Kind;
import jlaunch.core.mpi.MpiFamily;

/** Warnings about the user's own values and the program's build. The values themselves are never changed. */
record ValueChecks(Library library, List<NodeFabrics> nodes, NodeVariables variables) {
    List<Problem> problems() {
        List<Problem> problems = new ArrayList<>();
        if (library.mayUseUcx()) {
            devices("UCX_NET_DEVICES", problems);
        }
        if (library.mayUseOpenib()) {
            devices("OMPI_MCA_btl_openib_if_include", problems);
        }
        if (library.mayBe(MpiFamily.MVAPICH2)) {
            devices("MV2_IBA_HCA", problems);
        }
        if (library.isOldIntel()) {
            devices("I_MPI_OFA_ADAPTER_NAME", problems);
        }
        if (library.mayUseLibfabric()) {
            devices("FI_VERBS_DEVICE_NAME", problems);
        }
        intelSpelling(problems);
        if (library.mpi().needs("libvapi")) {
            problems.add(
                    Problem.of(
                            "the program was built for VAPI, which no current driver offers, and will fail with 'cannot"
                                    + " query HCA'; no variable repairs that, so rebuild it with an MPI library for OpenFabrics verbs"));
        }
        return problems;
    }

    private void devices(String name, List<Problem> problems) {
        String value = variables.given(name);
        List<String> named = Words.of((name.startsWith("MV2") ? value.replace(':', ',') : value).replace(',', ' '));
        // UCX also takes "all", exclusions and plain network interfaces, which the probe does not list.
        boolean beyondUs = name.startsWith("UCX")
                && (value.startsWith("^")
                        || value.contains("*")
                        || !named.stream().allMatch(n -> n.contains(":")));
        if (named.isEmpty() || beyondUs) {
            return;
        }
        Fault.Tally faults = new Fault.Tally();
        for (NodeFabrics node : nodes) {
            fault(node, named).ifPresent(fault -> faults.add(node.host(), fault));
        }
        if (!faults.isEmpty()) {
            problems.add(Problem.of(name + "=" + value + " is kept, but cannot work on every node", faults));
        }
    }

    private static Optional<Fault> fault(NodeFabrics node, List<String> named) {
        List<String> working = new ArrayList<>();
        Optional<Fault> found = Optional.empty();
        for (Link link : node.links()) {
            Optional<Fault> fault = node.hardwareFault(link, link.port().fabric());
            if (link.isAmong(named) && fault.isEmpty()) {
                return Optional.empty();
            } else if (link.isAmong(named)) {
                found = fault;
            } else if (fault.isEmpty()) {
                working.add(link.name());
            }
        }
        Fault fault = found.orElse(new Fault(Kind.NO_SUCH_PORT, "no such device", ""));
        return Optional.of(
                working.isEmpty()
                        ? fault
                        : new Fault(
                                fault.kind(),
                                fault.text() + ", while " + String.join(", ", working) + " would work",
                                "unset the variable, and each node gets its own port"));
    }

    private void intelSpelling(List<Problem> problems) {
        String value = variables.given("I_MPI_FABRICS");
        String network = Ascii.toLowerCase(value.substring(value.indexOf(':') + 1));
        if (library.mpi().is(MpiFamily.INTEL)
                && !library.isOldIntel()
                && List.of("ofa", "dapl", "tmi", "tcp").contains(network)) {
            problems.add(Problem.of("I_MPI_FABRICS=" + value + " is kept, but "
                    + library.mpi().label() + " ignores it and takes shm:ofi; choose with --fabric instead"));
        } else if (library.isOldIntel() && network.equals("shm") && nodes.size() > 1) {
            problems.add(Problem.of(
                    "I_MPI_FABRICS=" + value + " is kept, but shared memory cannot join " + nodes.size() + " nodes"));
        }
    }

    /** Where the user's value overrides what a site rule asks for, the rule's reason is worth knowing. */
    List<Problem> overriddenRules(Map<String, Variable> site) {
        List<Problem> problems = new ArrayList<>();
        for (Variable rule : site.values()) {
            String value = variables.given(rule.name());
            boolean selects = List.of("I_MPI_FABRICS", "FI_PROVIDER", "OMPI_MCA_pml", "OMPI_MCA_mtl", "OMPI_MCA_btl")
                    .contains(rule.name());
            if (selects && !value.equals(rule.value())) {
                problems.add(Problem.of(rule.name() + "=" + value + " is kept, but " + rule.value()
                        + " is asked for by the " + rule.reason()));
            }
        }
        return problems;
    }
}
