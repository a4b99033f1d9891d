package jlaunch.slurm;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.HostSlots;
import jlaunch.api.TaskGpus;
import jlaunch.api.TaskShape;

/**
 * Where srun would put the tasks of a job or of one of its components, and what it would give each.
 *
 * <p>{@code SLURM_TASKS_PER_NODE} is only sbatch's guess at that. It is made for blocks, and by the CPUs alone: it may put
 * two tasks on a node that has a GPU for one.
 */
final class ComponentTasks {
    private final JobComponent job;
    private final Distribution distribution;
    private final Optional<TaskList> listed;
    private final int gpusPerTask;
    private final int tasksPerGpu;
    private final int threadsPerCore;

    ComponentTasks(JobComponent job) {
        this.job = job;
        // Inside a step, srun has written that step's distribution over the job's.
        distribution = job.isInStep()
                ? Distribution.BLOCK
                : job.read(
                                "SLURM_DISTRIBUTION",
                                text -> Distribution.parse(
                                        text, job.number("SLURM_DIST_PLANESIZE").orElse(1)))
                        .orElse(Distribution.BLOCK);
        listed = job.isInStep()
                ? Optional.empty()
                : TaskList.of(job, distribution.nodes() == Distribution.Nodes.ARBITRARY);
        gpusPerTask = job.read("SLURM_GPUS_PER_TASK", GpuRequest::perTask)
                .or(() -> job.read("SLURM_TRES_PER_TASK", GpuRequest::amongResources))
                .orElse(0);
        tasksPerGpu = job.number("SLURM_NTASKS_PER_GPU").orElse(0);
        threadsPerCore = job.number("SLURM_THREADS_PER_CORE")
                .orElse(
                        job.read("SLURM_HINT", hint -> hint.contains("nomultithread"))
                                        .orElse(false)
                                ? 1
                                : 0);
    }

    int tasks() {
        return job.ranks();
    }

    boolean goesByGpus() {
        return gpusPerTask + tasksPerGpu > 0;
    }

    /** Whether filling the slots in order does what the job has asked. */
    boolean isPlain() {
        return distribution.nodes() == Distribution.Nodes.BLOCK && listed.isEmpty() && !goesByGpus();
    }

    Map<String, TaskShape> shapes() {
        TaskGpus gpus = job.read("SLURM_GPU_BIND", GpuRequest::binding)
                .or(() -> job.read("SLURM_TRES_BIND", GpuRequest::amongBindings))
                .flatMap(binding -> binding)
                .orElse(
                        gpusPerTask > 0
                                ? TaskGpus.each(gpusPerTask)
                                : tasksPerGpu > 0 ? TaskGpus.sharedBy(tasksPerGpu) : TaskGpus.ALL);
        Optional<List<Integer>> cpus = job.cpus();
        int perTask = job.cpusPerTask();
        Map<String, TaskShape> shapes = new HashMap<>();
        for (int node = 0; node < job.nodes().size(); node++) {
            int granted = cpus.isPresent() ? cpus.get().get(node) : 0;
            shapes.put(
                    job.nodes().get(node),
                    new TaskShape(granted, perTask, threadsPerCore, distribution.sockets(), gpus));
        }
        return shapes;
    }

    List<HostSlots> layout(int tasks, Map<String, Integer> gpus) {
        if (listed.isPresent()) {
            return listed.get().hosts();
        }
        int[] slots = job.slotCounts().stream().mapToInt(count -> count).toArray();
        int[] room = room(slots, gpus);
        boolean even =
                distribution.nodes() == Distribution.Nodes.BLOCK || distribution.nodes() == Distribution.Nodes.CYCLIC;
        boolean guessHolds =
                even && !goesByGpus() && Arrays.stream(slots).asLongStream().sum() == tasks;
        return distribution.order(job.nodes(), guessHolds ? slots : distribution.counts(tasks, room));
    }

    private int[] room(int[] slots, Map<String, Integer> gpus) {
        // The variables do not say how many CPUs a core has, so with a limit on those only the slots tell what fits.
        Optional<List<Integer>> cpus = job.cpus().filter(_ -> threadsPerCore == 0 && !job.isInStep());
        int perTask = job.cpusPerTask();
        int perNode = job.number("SLURM_NTASKS_PER_NODE").orElse(HostSlots.MAX_RANKS);
        int[] room = new int[slots.length];
        for (int node = 0; node < room.length; node++) {
            long fit =
                    cpus.isPresent() ? Math.min(perNode, Math.max(1, cpus.get().get(node) / perTask)) : slots[node];
            Integer devices = goesByGpus() ? gpus.get(job.nodes().get(node)) : null;
            if (devices != null && devices > 0) {
                fit = Math.min(fit, gpusPerTask > 0 ? devices / gpusPerTask : (long) devices * tasksPerGpu);
            }
            room[node] = (int) fit;
        }
        return room;
    }
}
