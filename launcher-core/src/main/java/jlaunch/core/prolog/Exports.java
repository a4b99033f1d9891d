package jlaunch.core.prolog;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.PrologContext.LocalRank;
import jlaunch.control.protocol.FilledVariables;
import jlaunch.core.fabric.FabricPlan;

/** What a prolog tells its scheduler to set for a task. */
final class Exports {
    private Exports() {}

    /**
     * Lines of the form {@code export NAME=value} with no quoting, and {@code unset NAME}.
     *
     * @param stale what an earlier prolog or launch filled in, perhaps on another node
     */
    static String lines(FabricPlan plan, Optional<LocalRank> rank, List<String> stale) {
        Map<String, String> values = new LinkedHashMap<>();
        plan.nodes().getFirst().variables().forEach((name, variable) -> {
            if (variable.value().lines().count() <= 1 && !variable.value().endsWith("\n")) {
                values.put(name, variable.value());
            }
        });
        if (plan.fabric().isPsm() && rank.isPresent()) { // Without these, PSM assumes a rank on every CPU.
            values.put("MPI_LOCALNRANKS", Integer.toString(rank.get().count()));
            values.put("MPI_LOCALRANKID", Integer.toString(rank.get().index()));
        }
        StringBuilder lines = new StringBuilder();
        stale.stream().filter(name -> !values.containsKey(name)).forEach(name -> lines.append("unset " + name + "\n"));
        values.forEach((name, value) -> lines.append("export " + name + "=" + value + "\n"));
        if (!values.isEmpty()) {
            lines.append("export " + FilledVariables.MARK + "=" + FilledVariables.mark(values) + "\n");
        }
        return lines.toString();
    }
}
