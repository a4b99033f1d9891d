package jlaunch.core.prolog;

import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.ByteText;
import jlaunch.api.Environment;
import jlaunch.control.protocol.FilledVariables;
import jlaunch.core.fabric.FabricPlan;

/** The task that a prolog exports variables to, as its scheduler describes it. */
record Task(Environment environment) {
    /** What tells one launch from another, and is the same on all of its nodes. */
    private static final List<String> IDENTITY =
            List.of("SLURM_CLUSTER_NAME", "SLURM_JOB_ID", "SLURM_STEP_ID", "PBS_JOBID", "JOB_ID", "SGE_TASK_ID");

    /** Nodes cannot agree on a random key without talking, so each derives the same one. */
    String jobKey() {
        StringBuilder identity = new StringBuilder();
        IDENTITY.forEach(
                name -> identity.append(environment.get(name).orElse("")).append('/'));
        return Hashing.murmur3_128()
                .hashBytes(ByteText.encode(identity.toString()))
                .toString();
    }

    Optional<Integer> localRanks() {
        return environment.get("SLURM_GTIDS").map(ranks -> CharMatcher.is(',').countIn(ranks) + 1);
    }

    boolean isFirstOnNode() {
        return environment.get("SLURM_LOCALID").orElse("0").equals("0");
    }

    /** A task that qrsh starts is told of no host but its own, though the job has others. */
    boolean mayHaveOtherNodes(int slotsHere) {
        return slotsHere == 0 || environment.has("QRSH_PORT");
    }

    /**
     * Lines in the form that Slurm reads: {@code export NAME=value} with no quoting, and {@code unset NAME}.
     *
     * @param stale what an earlier prolog or launch filled in, perhaps on another node
     */
    String instructions(FabricPlan plan, List<String> stale) {
        Map<String, String> values = new LinkedHashMap<>();
        plan.nodes().getFirst().variables().forEach((name, variable) -> {
            if (variable.value().lines().count() <= 1 && !variable.value().endsWith("\n")) {
                values.put(name, variable.value());
            }
        });
        if (plan.fabric().isPsm() && localRanks().isPresent()) { // Without these, PSM assumes a rank on every CPU.
            values.put("MPI_LOCALNRANKS", localRanks().get().toString());
            values.put("MPI_LOCALRANKID", environment.get("SLURM_LOCALID").orElse("0"));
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
