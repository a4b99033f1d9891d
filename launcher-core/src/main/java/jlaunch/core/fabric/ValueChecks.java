package jlaunch.core.fabric;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.core.fabric.Fault.Kind;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.mpi.NamedDevices;
import jlaunch.core.mpi.Setting;
import jlaunch.core.mpi.Variables;

/** Warnings about the user's own values, which are never changed. */
record ValueChecks(MpiLibrary mpi, List<NodeFabrics> nodes, Variables variables) {
    /** The variables that name devices which some node cannot use. */
    List<Problem> namedDevices() {
        Map<String, NamedDevices> byVariable = new LinkedHashMap<>();
        for (MpiFamily family : mpi.candidates()) {
            family.namedDevices(mpi, variables).forEach(named -> byVariable.put(named.variable(), named));
        }
        List<Problem> problems = new ArrayList<>();
        for (NamedDevices named : byVariable.values()) {
            Fault.Tally faults = new Fault.Tally();
            for (NodeFabrics node : named.names().isEmpty() ? List.<NodeFabrics>of() : nodes) {
                fault(node, named).ifPresent(fault -> faults.add(node.host(), fault));
            }
            if (!faults.isEmpty()) {
                problems.add(Problem.of(
                        variables.quote(named.variable()) + " is kept, but cannot work on every node", faults));
            }
        }
        return problems;
    }

    private static boolean names(NamedDevices named, Link link) {
        return link.isAmong(named.names())
                || (named.byPrefix()
                        && named.names().stream().anyMatch(link.adapter().name()::startsWith));
    }

    private static Optional<Fault> fault(NodeFabrics node, NamedDevices named) {
        List<String> working = new ArrayList<>();
        Optional<Fault> found = Optional.empty();
        for (Link link : node.links()) {
            Optional<Fault> fault = node.hardwareFault(link, link.port().fabric());
            if (names(named, link) && fault.isEmpty()) {
                return Optional.empty();
            } else if (names(named, link)) {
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

    /** Where the user's value overrides what a site rule asks for, the rule's reason is worth knowing. */
    List<Problem> overriddenRules(Map<String, Setting> site) {
        List<Problem> problems = new ArrayList<>();
        for (Setting rule : site.values()) {
            String value = variables.given(rule.name());
            boolean selects = mpi.candidates().stream()
                    .anyMatch(family -> family.selectors().contains(rule.name()));
            if (selects && !value.equals(rule.value())) {
                problems.add(Problem.of(variables.quote(rule.name()) + " is kept, but " + rule.value()
                        + " is asked for by the " + rule.reason()));
            }
        }
        return problems;
    }
}
