package jlaunch.slurm;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.Allocation;
import jlaunch.api.Environment;
import jlaunch.api.HostSlots;
import jlaunch.api.PrologContext;
import jlaunch.api.ResourceManager;

/** Reads the allocation under sbatch and salloc, inside a step, and in a prolog. */
public final class SlurmManager implements ResourceManager {
    /** What Slurm sets for one node, task or step. The job's own values, such as SLURM_NTASKS, are the caller's. */
    static final List<String> NODE_VARIABLES = List.of(
            "SLURMD_*",
            "SLURM_CPUS_ON_NODE",
            "SLURM_CPU_BIND*",
            "SLURM_GPUS_ON_NODE",
            "SLURM_GTIDS",
            "SLURM_JOB_GPUS",
            "SLURM_LAUNCH_NODE_IPADDR",
            "SLURM_LOCALID",
            "SLURM_MEM_BIND*",
            "SLURM_NODEID",
            "SLURM_PMIX*",
            "SLURM_PROCID",
            "SLURM_PTY_*",
            "SLURM_SHARDS_ON_NODE",
            "SLURM_SRUN_*",
            "SLURM_STEPID",
            "SLURM_STEP_GPUS",
            "SLURM_STEP_ID",
            "SLURM_STEP_LAUNCHER_PORT",
            "SLURM_STEP_NODELIST",
            "SLURM_STEP_NUM_*",
            "SLURM_STEP_RESV_PORTS",
            "SLURM_STEP_TASKS_PER_NODE",
            "SLURM_TASK_PID",
            "SLURM_TOPOLOGY_*");

    @Override
    public String lockedMemoryFix() {
        return "give slurmd LimitMEMLOCK=infinity and restart it, and set PropagateResourceLimitsExcept=MEMLOCK";
    }

    @Override
    public String name() {
        return "slurm";
    }

    /** Before PBS, whose variables many Slurm sites also set. */
    @Override
    public int order() {
        return 10;
    }

    @Override
    public Optional<Allocation> detect(Environment environment, String hostName) {
        Optional<String> job = JobComponent.jobId(environment);
        if (job.isEmpty()) {
            return Optional.empty();
        }
        List<HostSlots> hosts = new ArrayList<>();
        long ranks = 0;
        List<JobComponent> components = JobComponent.all(environment);
        for (JobComponent component : components) {
            hosts.addAll(component.slots());
            ranks += component.ranks();
        }
        Allocation allocation = Allocation.of("SLURM_JOB_ID=" + job.get() + " is set", hosts, "slurm")
                .withRanks((int) Math.min(ranks, Integer.MAX_VALUE))
                .withTasks(new SrunTasks(components));
        return Optional.of(batchNode(environment)
                .filter(node -> hosts.stream().anyMatch(entry -> entry.host().equals(node)))
                .map(allocation::withLocalHost)
                .orElse(allocation));
    }

    /** Only a batch script holds all of the job's share of its node: a step may hold part, and salloc's command none. */
    private static Optional<String> batchNode(Environment environment) {
        boolean batch = environment.get("ENVIRONMENT").equals(Optional.of("BATCH"))
                && JobComponent.stepId(environment).isEmpty();
        return batch ? environment.get("SLURMD_NODENAME") : Optional.empty();
    }

    @Override
    public List<String> nodeVariables() {
        return NODE_VARIABLES;
    }

    @Override
    public Optional<PrologContext> prologContext(Environment environment) {
        return SlurmProlog.read(environment);
    }
}
