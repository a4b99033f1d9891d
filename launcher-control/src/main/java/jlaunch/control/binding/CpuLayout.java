package jlaunch.control.binding;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;

/** Which CPUs a node's ranks get: what {@code -bind-to} and {@code -map-by} say together. */
interface CpuLayout {
    /**
     * The CPUs of local rank 0, 1 and so on; further ranks start again at the front. An empty set
     * leaves a rank unbound.
     *
     * @param machine the node, cut down to the CPUs that the job may use
     * @param ranks how many ranks the node has
     */
    List<BitSet> places(Topology machine, int ranks);

    /** Reads a value of {@code -bind-to}, in lower case, or empty if not given. No layout means no binding. */
    static Optional<CpuLayout> parse(String bindTo, Mapping mapping) {
        int colon = bindTo.indexOf(':');
        String kind = colon < 0 ? bindTo : bindTo.substring(0, colon);
        String argument = bindTo.substring(colon + 1);
        Optional<CpuLayout> ownOrder = switch (colon < 0 ? kind : kind + ":") {
            case "rr" -> Optional.of((machine, ranks) -> CpuList.singles(machine.cpus()));
            case "user:" -> Optional.of(ListedCpus.setForEachRank(argument));
            case "list:" -> Optional.of(ListedCpus.cpuForEachRank(argument));
            case "domain:" -> Optional.of(PinDomains.parse(argument));
            default -> Optional.empty();
        };
        boolean unbound = bindTo.equals("none");
        if ((ownOrder.isPresent() && mapping.level().isPresent())
                || ((ownOrder.isPresent() || unbound) && mapping.cpusPerRank() > 0)) {
            throw LaunchException.input(Words.excerpt(bindTo) + " contradicts -map-by; leave one of them out");
        }
        return unbound ? Optional.empty() : ownOrder.or(() -> ObjectLayout.parse(bindTo, mapping));
    }
}
