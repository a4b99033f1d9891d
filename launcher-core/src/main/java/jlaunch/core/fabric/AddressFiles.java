package jlaunch.core.fabric;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import jlaunch.control.protocol.Fabric;
import jlaunch.core.fabric.FabricPlan.SuppliedFile;
import jlaunch.core.mpi.MpiFamily.AddressFile;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.mpi.Variables;

/** Writes the chosen ports' addresses, one a line, for a library that reads them from a file which a node lacks. */
final class AddressFiles {
    private final MpiLibrary mpi;
    private final Fabric fabric;
    private final Fault.Tally unaddressed = new Fault.Tally();
    private String reader = "";

    AddressFiles(MpiLibrary mpi, Fabric fabric) {
        this.mpi = mpi;
        this.fabric = fabric;
    }

    Optional<SuppliedFile> forNode(NodeFabrics node, Variables variables) {
        List<Link> links = node.usable(fabric);
        Optional<AddressFile> wanted = mpi.candidates().stream()
                .flatMap(family -> family.addressFile(mpi, fabric, variables).stream())
                .findFirst();
        if (wanted.isEmpty() || links.isEmpty() || node.node().report().hasMv2Conf()) {
            return Optional.empty();
        }
        String text = links.stream()
                .map(link -> link.port().address())
                .filter(address -> !address.isEmpty())
                .distinct()
                .map(address -> address + "\n")
                .collect(Collectors.joining());
        if (!text.isEmpty()) {
            return Optional.of(new SuppliedFile(wanted.get(), text));
        }
        reader = wanted.get().reader();
        String fault = "port " + links.getFirst().name() + " has no IPv4 address";
        unaddressed.add(
                node.host(),
                new Fault(Fault.Kind.NO_ADDRESS, fault, wanted.get().fix()));
        return Optional.empty();
    }

    /** The nodes for which no file could be written. */
    Optional<Problem> problem() {
        return unaddressed.isEmpty()
                ? Optional.empty()
                : Optional.of(Problem.of(reader + " cannot work on every node", unaddressed));
    }
}
