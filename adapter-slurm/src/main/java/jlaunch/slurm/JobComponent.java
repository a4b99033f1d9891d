package jlaunch.slurm;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import jlaunch.api.Environment;
import jlaunch.api.HostSlots;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;

/**
 * An ordinary Slurm job, or one component of a heterogeneous one, as its variables describe it.
 *
 * <p>A node's slots are the tasks that the job asked for there. srun overwrites those counts with its step's, and a
 * prolog has none; the slots are then the node's CPUs divided by the CPUs of a task.
 */
final class JobComponent {
    /** Slurm before 20.02 has only the second spelling. */
    private static final List<String> GROUP_SUFFIXES = List.of("_HET_GROUP_", "_PACK_GROUP_");

    /** The step of salloc's own shell under {@code use_interactive_step}, which keeps the job's variables. */
    private static final String INTERACTIVE_STEP = "4294967290";

    private final Environment environment;
    private final String suffix;
    private final List<String> nodes;

    private JobComponent(Environment environment, String suffix) {
        this.environment = environment;
        this.suffix = suffix;
        this.nodes = read("SLURM_JOB_NODELIST", Hostlist::expand)
                .or(() -> read("SLURM_NODELIST", Hostlist::expand))
                .orElseThrow(() -> LaunchException.input("SLURM_JOB_ID is set but SLURM_JOB_NODELIST is not;"
                        + " run inside sbatch or salloc, or unset SLURM_JOB_ID"));
    }

    static Optional<String> jobId(Environment environment) {
        return environment.get("SLURM_JOB_ID").or(() -> environment.get("SLURM_JOBID"));
    }

    static Optional<String> stepId(Environment environment) {
        return environment.get("SLURM_STEP_ID").or(() -> environment.get("SLURM_STEPID"));
    }

    /** The job's components, in order. */
    static List<JobComponent> all(Environment environment) {
        for (String group : GROUP_SUFFIXES) {
            List<JobComponent> components = new ArrayList<>();
            boolean ours = false;
            for (int n = 0; environment.has("SLURM_JOB_NODELIST" + group + n); n++) {
                components.add(new JobComponent(environment, group + n));
                // A job submitted from a heterogeneous one inherits its variables.
                Optional<String> id = environment.get("SLURM_JOB_ID" + group + n);
                ours |= id.isEmpty() || id.equals(jobId(environment));
            }
            if (ours && components.size() > 1) {
                return components;
            }
        }
        return List.of(new JobComponent(environment, ""));
    }

    List<String> nodes() {
        return nodes;
    }

    /** Whether this runs in a task of srun's, whose variables describe its step. */
    boolean isInStep() {
        return stepId(environment)
                .filter(step -> !step.equals(INTERACTIVE_STEP))
                .isPresent();
    }

    /** For each node. */
    List<Integer> slotCounts() {
        return tasks().orElseGet(this::tasksThatFit);
    }

    /** For each node, how many the job was granted. */
    Optional<List<Integer>> cpus() {
        return counts("SLURM_JOB_CPUS_PER_NODE");
    }

    int cpusPerTask() {
        return number("SLURM_CPUS_PER_TASK").orElse(1);
    }

    /** The nodes that have a slot. */
    List<HostSlots> slots() {
        List<Integer> counts = slotCounts();
        List<HostSlots> slots = new ArrayList<>();
        for (int i = 0; i < nodes.size(); i++) {
            if (counts.get(i) > 0) {
                slots.add(new HostSlots(nodes.get(i), counts.get(i)));
            }
        }
        return slots;
    }

    /** The task count that was asked for, which is below the sum of the slots for {@code -n10 --ntasks-per-node=4}. */
    int ranks() {
        return tasks().flatMap(_ -> number("SLURM_NTASKS").or(() -> number("SLURM_NPROCS")))
                .orElseGet(() -> (int)
                        Math.min(slots().stream().mapToLong(HostSlots::slots).sum(), Integer.MAX_VALUE));
    }

    /** Whether GPUs were asked for with --gpus, --gpus-per-task or --ntasks-per-gpu, and so not by node. */
    boolean countsGpusByTaskOrJob() {
        return Stream.of("SLURM_GPUS", "SLURM_GPUS_PER_TASK", "SLURM_NTASKS_PER_GPU")
                        .anyMatch(name -> environment.get(name + suffix).isPresent())
                || environment.get("SLURM_TRES_PER_TASK" + suffix).orElse("").contains("gpu");
    }

    private Optional<List<Integer>> tasks() {
        return hasTaskCountsOfTheJob() ? counts("SLURM_TASKS_PER_NODE") : Optional.empty();
    }

    private boolean hasTaskCountsOfTheJob() {
        if (!isInStep() || !suffix.isEmpty()) {
            return true;
        }
        if (!environment.get("SLURM_TASKS_PER_NODE").equals(environment.get("SLURM_STEP_TASKS_PER_NODE"))) {
            return true; // srun --preserve-env
        }
        // A step with many tasks on all the nodes, as in "srun -n16 --pty bash", says how the job is meant to be used.
        return number("SLURM_STEP_NUM_NODES").orElse(0) == nodes.size()
                && number("SLURM_STEP_NUM_TASKS").orElse(0) > nodes.size();
    }

    private List<Integer> tasksThatFit() {
        int perTask = cpusPerTask();
        return cpus()
                .orElseThrow(() -> LaunchException.input("neither SLURM_TASKS_PER_NODE" + suffix
                        + " nor SLURM_JOB_CPUS_PER_NODE" + suffix + " gives the slots of job "
                        + jobId(environment).orElse("")))
                .stream()
                .map(cpus -> Math.max(1, cpus / perTask))
                .toList();
    }

    private Optional<List<Integer>> counts(String name) {
        return read(name, text -> SlurmCounts.parse(text, nodes.size()));
    }

    Optional<Integer> number(String name) {
        return read(name, text -> Words.number("its value", text, 1, HostSlots.MAX_RANKS));
    }

    <T> Optional<T> read(String name, Function<String, T> parser) {
        try {
            return environment.get(name + suffix).map(parser);
        } catch (LaunchException e) {
            throw e.at(name + suffix);
        }
    }
}
