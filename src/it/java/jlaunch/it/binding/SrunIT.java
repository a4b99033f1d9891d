package jlaunch.it.binding;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import jlaunch.it.EmulatedCluster;
import jlaunch.it.Result;
import jlaunch.it.Shell;
import jlaunch.it.Site;
import jlaunch.it.Stage;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * {@code jlaunch ./app} against {@code srun ./app} in the same job, for requests that are generated from a seed.
 * {@code -Dsrun.seed} and {@code -Dsrun.requests} try others.
 */
class SrunIT {
    private static final long SEED = Long.getLong("srun.seed", 14);

    /** The srun of 22.05, alone among the releases, does not take {@code -c} from the job unless it is told to. */
    private static final String BOTH = """
            [ -z "$SLURM_CPUS_PER_TASK" ] || export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK
            srun -Q "$RESOURCES/binding/task" srun && jlaunch "$RESOURCES/binding/task" jlaunch
            """;

    private record Task(int rank, String host, BitSet cpus, String identity, String gpus) {
        String place() {
            return rank + " on " + host + ": " + identity + "; GPUs " + gpus;
        }
    }

    /** Requests that fit so many nodes of 8 CPUs, in cores of so many threads, and so many GPUs. */
    private static Stream<String> generated(int count, int mostNodes, int threads, int gpus) {
        Random random = new Random(SEED);
        return Stream.generate(() -> {
                    int nodes = 1 + random.nextInt(mostNodes) / 2 + random.nextInt(mostNodes + 1) / 2;
                    int perGpuTask = random.nextInt(3) == 0 ? 1 + random.nextInt(2) : 0;
                    int cpus = pick(random, 1, 1, 2, 2, threads == 1 ? 3 : 4);
                    int most = Math.min(8 / cpus, perGpuTask > 0 ? gpus / perGpuTask : 8);
                    int perNode = 1 + random.nextInt(most);
                    int tasks = nodes + random.nextInt(nodes * (perNode - 1) + 1);
                    List<String> words = new ArrayList<>(List.of("-N" + nodes));
                    words.add(pick(random, "-n" + tasks, "-n" + tasks, "--ntasks-per-node=" + perNode));
                    words.add(cpus > 1 ? "-c" + cpus : "");
                    words.add(
                            perGpuTask > 0
                                    ? "--gpus-per-task=" + perGpuTask
                                    : pick(random, "", "", "", "--gres=gpu:2"));
                    words.add(pick(random, "", "", "--exclusive"));
                    words.add(pick(random, "", "", "-m cyclic", "-m cyclic:block", "-m plane=2", "-m block:cyclic"));
                    return String.join(
                            " ", words.stream().filter(word -> !word.isEmpty()).toList());
                })
                .distinct()
                .limit(Integer.getInteger("srun.requests", count));
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    static Stream<String> forThreeNodes() {
        return Stream.concat(
                Stream.of(
                        "-N3 -n10 --ntasks-per-node=4",
                        "-N3 -n16 -m cyclic",
                        "-N3 -n13 --exclusive -m plane=3",
                        "-N3 -n10 --exclusive -m block,Pack",
                        "-N2 -n7 --overcommit -m cyclic",
                        "-N2 -n8 --ntasks-per-gpu=2",
                        "-N2 --ntasks-per-node=3 --gres=gpu:2 --gpu-bind=map_gpu:1,0"),
                generated(8, 3, 1, 2));
    }

    static Stream<String> forTwoMachines() {
        return Stream.concat(
                Stream.of("-N2 --ntasks-per-node=2 -c2 --gpus-per-task=1 -m cyclic", "-N1 -n2 -c3"),
                generated(5, 2, 2, 4));
    }

    @ParameterizedTest
    @MethodSource("forThreeNodes")
    void ranksHaveSrunsHostsIdentityAndGpus(String request) {
        assertSamePlaces(Site.sbatch(request).run(BOTH));
    }

    @Test
    void soTheyHaveWhenAnotherJobHoldsOneOfTheFirstNodesGpus() {
        assertSamePlaces(Site.headNode()
                .run(
                        "salloc -Q -w node1 --gres=gpu:1 env -i PATH=$PATH RESOURCES=$RESOURCES \"$RESOURCES/shell/submit\" sbatch "
                                + Stage.save(BOTH) + " -w node1,node2 -n3 --gpus-per-task=1"));
    }

    @Test
    void soTheyHaveUnderAHostFile() {
        assertSamePlaces(Site.sbatch("-N3 -n5").run("""
                printf '%s\\n' node1 node2 node3 node1 node1 >tasks; export SLURM_HOSTFILE=$PWD/tasks
                """ + BOTH));
    }

    @ParameterizedTest
    @MethodSource("forTwoMachines")
    @Tag(EmulatedCluster.TAG)
    void underCgroupsEachAlsoHasAtLeastSrunsCpusToItself(String request) {
        Result result = EmulatedCluster.sbatch(request).run(BOTH);
        assertSamePlaces(result);
        List<Task> ours = tasks(result, "jlaunch");
        List<Task> sruns = tasks(result, "srun");
        for (Task task : ours) {
            assertThat(sharesCpus(task, ours))
                    .as("rank %d shares CPUs: %s", task.rank, result)
                    .isFalse();
            // Where the tasks do not fill sockets, cores or threads exactly, srun lets them all run anywhere.
            Task model = sruns.get(task.rank);
            assertThat(task.cpus.cardinality())
                    .as("rank %d: %s", task.rank, result)
                    .isGreaterThanOrEqualTo(sharesCpus(model, sruns) ? cpusPerTask(request) : model.cpus.cardinality());
        }
    }

    @Test
    @Tag(EmulatedCluster.TAG)
    void aWarningOfTheTimeLimitReachesTheRanksOfAOneNodeJob() {
        Shell shell = EmulatedCluster.shell();
        Result result = shell.run("""
                echo 'trap "echo $SLURM_PROCID saved; exit" USR1; touch ready.$SLURM_PROCID; sleep 600 & wait' >app
                id=$(sbatch --parsable -N1 -n2 -o got --wrap 'jlaunch bash app; echo status $? >status')
                until [ -e ready.0 -a -e ready.1 ]; do sleep .2; done
                scancel --signal=USR1 $id
                until [ -s status ]; do sleep .2; done
                grep saved got | sort
                """);
        assertThat(result.succeeded().lines()).containsExactly("0 saved", "1 saved");
    }

    private static int cpusPerTask(String request) {
        int at = request.indexOf(" -c");
        return at < 0 ? 1 : Character.digit(request.charAt(at + 3), 10);
    }

    private static boolean sharesCpus(Task task, List<Task> all) {
        return all.stream()
                .anyMatch(other ->
                        other.rank != task.rank && other.host.equals(task.host) && other.cpus.intersects(task.cpus));
    }

    private static void assertSamePlaces(Result result) {
        assertThat(tasks(result.succeeded(), "jlaunch").stream().map(Task::place))
                .isNotEmpty()
                .containsExactlyElementsOf(
                        tasks(result, "srun").stream().map(Task::place).toList());
    }

    private static List<Task> tasks(Result result, String launcher) {
        return result.lines().stream()
                .map(line -> Splitter.on('|').splitToList(line))
                .filter(fields -> fields.getFirst().equals(launcher))
                .map(fields -> new Task(
                        Integer.parseInt(fields.get(1)),
                        fields.get(2),
                        Cpus.parse(fields.get(3)),
                        fields.get(4),
                        fields.get(5)))
                .sorted(Comparator.comparingInt(Task::rank))
                .toList();
    }
}
