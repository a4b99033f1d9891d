package jlaunch.slurm;

import static jlaunch.slurm.Jobs.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jlaunch.api.HostSlots;
import jlaunch.api.TaskPlan;
import jlaunch.api.TaskShape;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spellings of releases that cannot be installed here. SrunIT compares the layouts with a real srun's. */
class SrunTasksTest {
    private static TaskPlan plan(String variables) {
        return new SrunTasks(JobComponent.all(
                job(variables + " SLURM_JOB_NODELIST=a,b SLURM_JOB_CPUS_PER_NODE=4(x2) SLURM_TASKS_PER_NODE=2,1")));
    }

    private static String hosts(List<HostSlots> layout) {
        return layout.stream().map(entry -> entry.host().repeat(entry.slots())).collect(Collectors.joining());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        SLURM_GPUS_PER_TASK=a100:1,v100:2                         | EACH 3 []
        SLURM_TRES_PER_TASK=cpu=2,gres/gpu=2                      | EACH 2 []
        SLURM_TRES_PER_TASK=cpu:2,gres:gpu:a100:2                 | EACH 2 []
        SLURM_TRES_PER_TASK=cpu=2,gres/gpumem=8                   | ALL 0 []
        SLURM_NTASKS_PER_GPU=2                                    | SHARED 2 []
        SLURM_GPUS_PER_TASK=1 SLURM_GPU_BIND=none                 | ALL 0 []
        SLURM_GPUS_PER_TASK=1 SLURM_GPU_BIND=verbose              | EACH 1 []
        SLURM_GPU_BIND=verbose,closest                            | NEAREST 0 []
        SLURM_TRES_BIND=gres/nic:closest+gres/gpu:per_task:2      | EACH 2 []
        SLURM_GPU_BIND=map_gpu:3*2,0x1                            | LISTED 0 [[3], [3], [1]]
        SLURM_TRES_BIND=gres/gpu:mask:0xC,3                       | LISTED 0 [[2, 3], [0, 1]]
        """)
    void theJobsGpusAreDealtOutAsItSays(String variables, String expected) {
        var gpus = plan(variables).shapeOn("a").gpus();
        assertThat(gpus.kind() + " " + gpus.count() + " " + gpus.listed()).isEqualTo(expected);
    }

    @Test
    void aNodeTakesNoMoreTasksThanItHasGpusFor() {
        TaskPlan plan = plan("SLURM_GPUS_PER_TASK=1");
        assertThat(plan.needsGpuCounts()).isTrue();
        assertThat(hosts(plan.layout(3, Map.of("a", 1, "b", 2)).orElseThrow())).isEqualTo("abb");
    }

    @Test
    void anArbitraryListIsFollowedAndAFaultInItWaitsUntilItIsNeeded() {
        String arbitrary = "SLURM_DISTRIBUTION=arbitrary SLURM_ARBITRARY_NODELIST=";
        assertThat(hosts(plan(arbitrary + "b*2,a").layout(3, Map.of()).orElseThrow()))
                .isEqualTo("bba");
        TaskPlan faulty = plan(arbitrary + "a,c");
        assertThatThrownBy(() -> faulty.layout(3, Map.of()))
                .hasMessage("SLURM_ARBITRARY_NODELIST: c is not one of the job's nodes");
    }

    @Test
    void aStepsOwnDistributionSaysNothingOfTheJob() {
        assertThat(plan("SLURM_DISTRIBUTION=cyclic SLURM_STEP_ID=0").layout(5, Map.of()))
                .isEmpty();
    }

    @Test
    void anUnknownDistributionIsRefusedByItsVariable() {
        assertThatThrownBy(() -> plan("SLURM_DISTRIBUTION=spiral"))
                .hasMessageStartingWith("SLURM_DISTRIBUTION: 'spiral'");
    }

    @Property(seed = "40")
    void everyTaskIsPlacedAndNoNodeIsOverfullWhileAnotherHasRoom(
            @ForAll Distribution.Nodes nodes,
            @ForAll @IntRange(min = 1, max = 5) int plane,
            @ForAll @IntRange(min = 1, max = 60) int tasks,
            @ForAll @Size(min = 1, max = 6) List<@IntRange(min = 0, max = 9) Integer> rooms) {
        Distribution distribution =
                new Distribution(nodes, nodes == Distribution.Nodes.PLANE ? plane : 1, TaskShape.Sockets.BLOCK);
        int[] room = rooms.stream().mapToInt(count -> count).toArray();
        int[] counts = distribution.counts(tasks, room);
        boolean fits = tasks <= Arrays.stream(room).sum();
        assertThat(IntStream.range(0, room.length))
                .allMatch(node -> fits ? counts[node] <= room[node] : counts[node] >= room[node]);
        List<String> names = List.of("a", "b", "c", "d", "e", "f").subList(0, room.length);
        assertThat(hosts(distribution.order(names, counts))).hasSize(tasks);
    }
}
