package jlaunch.it.pmix;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jlaunch.it.Leftovers;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Result;
import jlaunch.it.Site;
import jlaunch.it.Stage;
import org.junit.jupiter.api.Test;

/**
 * One task run on the three nodes, drawn from a seed: tasks of all six MPI libraries overlap, and some spawn, abort or
 * crash. Each must end with its own status, and the JVMs must not grow. {@code -Dsoak.tasks} and {@code -Dsoak.seed}
 * set the run.
 */
class SoakIT {
    private static final int COUNT = Integer.getInteger("soak.tasks", 300);
    private static final long SEED = Long.getLong("soak.seed", 1);

    /** A JVM's young generation, compiled code and C heap are still filling early in the run. */
    private static final long SLACK_KB = 24 << 10;

    /** A helper is replaced long before it could reach this. */
    private static final long LARGEST_HELPER_KB = 128 << 10;

    /** {@code ranks} is how many must report, the spawned ones too; 0 for a task that fails. */
    private record Task(String words, int status, int ranks) {}

    /** What one JVM held at some point of the run. */
    private record Sample(String process, boolean helper, long kilobytes, long descriptors) {}

    private final Random random = new Random(SEED);

    @Test
    void overlappingTasksOfAllLibrariesEndWithTheirOwnStatusesInFlatMemory() {
        List<Task> tasks = new ArrayList<>();
        for (int i = 1; i <= COUNT; i++) {
            boolean sample = i == COUNT / 3 || i == COUNT;
            tasks.add(
                    sample
                            ? new Task(
                                    "-n 3 -ppn 1 " + Stage.RESOURCES.resolve("mpi/sample-jvms") + " samples." + i, 0, 0)
                            : draw());
        }
        String file = tasks.stream().map(task -> task.words + "\n").collect(Collectors.joining());

        Result result =
                Site.SSH.run("""
                export UCX_LOG_LEVEL=error; ulimit -c 0
                jlaunch -hosts node1:3,node2:3,node3:3 --timeout 240 -l --task-log log --tasks %s >out 2>errors
                tail -1 errors >&2
                awk -F'\\t' 'NF > 2 { print "status", $1, $2 }' log
                sed -n 's/^\\[\\([0-9]*\\):.*\\] *done \\([0-9]*\\)$/done \\1 \\2/p' out
                sed 's/^/early /' samples.%d; sed 's/^/late /' samples.%d
                for node in node1 node2 node3; do ssh $node 'ls -d /tmp/jlaunch.* /dev/shm/jlaunch.* 2>/dev/null'; done | sed 's/^/left /'
                ls | grep -E '^(hs_err|core)' | sed 's/^/left /'
                grep '^jlaunch: ' errors | grep -vE 'MPI_Abort with code 7|was killed by SIG(KILL|SEGV)' | head -20 >&2
                """.formatted(Stage.save(file), COUNT / 3, COUNT), Duration.ofSeconds(600 + 5L * COUNT));

        Map<Integer, Integer> statuses = new HashMap<>();
        fields(result, "status").forEach(row -> statuses.put(Integer.valueOf(row[1]), Integer.valueOf(row[2])));
        Map<String, Long> reports = fields(result, "done").stream()
                .collect(Collectors.groupingBy(row -> row[1] + " " + row[2], Collectors.counting()));
        Map<Integer, String> wrong = new TreeMap<>();
        for (int number = 1; number <= COUNT; number++) {
            Task task = tasks.get(number - 1);
            int status = statuses.getOrDefault(number, -1);
            long reported = reports.getOrDefault(number + " " + task.ranks, 0L);
            if (status != task.status || reported != task.ranks) {
                wrong.put(number, task + " ended with " + status + " and " + reported + " reports");
            }
        }
        assertThat(wrong).as(result.stderr()).isEmpty();
        assertThat(fields(result, "left")).isEmpty();
        assertFlat(samples(result, "early"), samples(result, "late"));
        Leftovers.assertNone();
        System.out.println(result.stderr().lines().findFirst().orElse(""));
    }

    private Task draw() {
        MpiLibrary library = MpiLibrary.values()[random.nextInt(MpiLibrary.values().length)];
        int ranks = 2 + random.nextInt(2);
        String launch = "-n " + ranks + (random.nextInt(3) == 0 ? " -ppn 1 " : " ")
                + (random.nextInt(8) == 0 ? "sh -c '\"$0\" \"$@\"; exit' " : "")
                + library.compile("mpi/soak.c");
        return switch (random.nextInt(10)) {
            case 0 -> new Task(launch + " abort", 7, 0);
            case 1 -> new Task(launch + " crash", 137, 0);
            // Debian's MPICH 4 cannot spawn under any launcher.
            case 2 ->
                library == MpiLibrary.MPICH_4
                        ? new Task(launch + " sum", 0, ranks)
                        : new Task(launch + " spawn", 0, ranks + 1);
            default -> new Task(launch + " sum", 0, ranks);
        };
    }

    private static void assertFlat(List<Sample> early, List<Sample> late) {
        System.out.println("early: " + early + "\nlate: " + late);
        assertThat(late)
                .filteredOn(sample -> !sample.helper)
                .hasSize(3)
                .allSatisfy(proxy -> assertThat(early)
                        .filteredOn(sample -> sample.process.equals(proxy.process))
                        .singleElement()
                        .satisfies(before -> {
                            assertThat(proxy.kilobytes).isLessThan(before.kilobytes + SLACK_KB);
                            assertThat(proxy.descriptors).isLessThan(before.descriptors + 60);
                        }));
        assertThat(late).filteredOn(Sample::helper).hasSizeBetween(1, 3 * 4).allSatisfy(helper -> {
            assertThat(helper.kilobytes).isLessThan(LARGEST_HELPER_KB);
            assertThat(helper.descriptors).isLessThan(60);
        });
    }

    private static List<Sample> samples(Result result, String when) {
        return fields(result, when).stream()
                .map(row -> new Sample(row[1], row[2].equals("helper"), Long.parseLong(row[3]), Long.parseLong(row[4])))
                .toList();
    }

    private static List<String[]> fields(Result result, String kind) {
        return result.lines().stream()
                .filter(line -> line.startsWith(kind + " "))
                .map(line -> line.split(" ", -1))
                .toList();
    }
}
