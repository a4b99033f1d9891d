package jlaunch.slurm;

import com.google.common.base.CharMatcher;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.HostSlots;
import jlaunch.api.PrologContext;
import jlaunch.api.Words;

/** Reads the environment of Slurm's Prolog, TaskProlog and HealthCheckProgram, the last of which has no job. */
final class SlurmProlog {
    private SlurmProlog() {}

    static Optional<PrologContext> read(Environment environment) {
        Optional<String> job = JobComponent.jobId(environment);
        Optional<String> node = environment.get("SLURMD_NODENAME");
        boolean beforeTask = environment.has("SLURM_TASK_PID")
                || environment.get("SLURM_SCRIPT_CONTEXT").equals(Optional.of("prolog_task"));
        if (job.isEmpty() && node.isEmpty() && !beforeTask) {
            return Optional.empty();
        }
        String launch = environment.get("SLURM_CLUSTER_NAME").orElse("") + "/" + job.orElse("") + "/"
                + JobComponent.stepId(environment).orElse("");
        PrologContext context = PrologContext.of(launch).withBeforeTask(beforeTask);
        if (node.isPresent()) {
            context = context.withNodeName(node.get());
        }
        Optional<String> ranks = environment.get("SLURM_GTIDS");
        if (ranks.isPresent()) {
            String index = environment.get("SLURM_LOCALID").orElse("0");
            context = context.withLocalRank(
                    Words.number("SLURM_LOCALID", index, 0, HostSlots.MAX_RANKS),
                    CharMatcher.is(',').countIn(ranks.get()) + 1);
        }
        return Optional.of(context);
    }
}
