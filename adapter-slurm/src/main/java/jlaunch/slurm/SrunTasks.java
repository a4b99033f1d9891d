package jlaunch.slurm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.HostSlots;
import jlaunch.api.RankFact;
import jlaunch.api.TaskPlan;
import jlaunch.api.TaskShape;

/** What {@code srun ./app} would make of a whole job. */
final class SrunTasks implements TaskPlan {
    private static final Map<String, RankFact> VARIABLES = Map.ofEntries(
            Map.entry("SLURM_PROCID", RankFact.RANK),
            Map.entry("SLURM_LOCALID", RankFact.LOCAL_RANK),
            Map.entry("SLURM_NODEID", RankFact.NODE),
            Map.entry("SLURM_GTIDS", RankFact.LOCAL_RANK_LIST),
            Map.entry("SLURM_NTASKS", RankFact.RANKS),
            Map.entry("SLURM_NPROCS", RankFact.RANKS),
            Map.entry("SLURM_STEP_NUM_TASKS", RankFact.RANKS),
            Map.entry("SLURM_NNODES", RankFact.NODES),
            Map.entry("SLURM_STEP_NUM_NODES", RankFact.NODES),
            Map.entry("SLURM_STEP_NODELIST", RankFact.NODE_LIST),
            Map.entry("SLURM_TASKS_PER_NODE", RankFact.RANKS_BY_NODE),
            Map.entry("SLURM_STEP_TASKS_PER_NODE", RankFact.RANKS_BY_NODE));

    private final List<ComponentTasks> components = new ArrayList<>();
    private final Map<String, TaskShape> shapes = new HashMap<>();

    SrunTasks(List<JobComponent> job) {
        for (JobComponent component : job) {
            components.add(new ComponentTasks(component));
            components.getLast().shapes().forEach(shapes::putIfAbsent);
        }
    }

    @Override
    public TaskShape shapeOn(String host) {
        return shapes.getOrDefault(host, TaskShape.PLAIN);
    }

    @Override
    public boolean needsGpuCounts() {
        return components.stream().anyMatch(ComponentTasks::goesByGpus);
    }

    /** A count of the user's own fills the slots in order, as in a manual run, unless the job has said otherwise. */
    @Override
    public Optional<List<HostSlots>> layout(int ranks, Map<String, Integer> gpus) {
        if (ranks == components.stream().mapToLong(ComponentTasks::tasks).sum()) {
            List<HostSlots> all = new ArrayList<>();
            components.forEach(component -> all.addAll(component.layout(component.tasks(), gpus)));
            return Optional.of(all);
        }
        ComponentTasks only = components.getFirst();
        return components.size() == 1 && !only.isPlain() ? Optional.of(only.layout(ranks, gpus)) : Optional.empty();
    }

    @Override
    public Map<String, RankFact> rankVariables() {
        return VARIABLES;
    }
}
