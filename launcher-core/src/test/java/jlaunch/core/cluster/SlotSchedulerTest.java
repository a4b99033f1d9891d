package jlaunch.core.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import jlaunch.control.binding.Inventory;
import jlaunch.core.cli.Typed;
import jlaunch.core.map.HostEntry;
import jlaunch.core.map.Pool;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SlotSchedulerTest {
    /** Launches on the hosts a, b and c, with four slots and two GPUs each. */
    private static final class Run {
        final SlotScheduler scheduler;
        final SequencedMap<Integer, List<String>> running = new LinkedHashMap<>();
        final Map<Integer, String> started = new LinkedHashMap<>();
        int submitted;

        Run(SlotScheduler.Policy policy) {
            Pool pool = new Pool(Optional.empty(), HostEntry.parseList("a:4,b:4,c:4"), true, "head", 1);
            pool.slots().keySet().forEach(host -> pool.capacity().learn(host, new Inventory(List.of(), 2)));
            scheduler = new SlotScheduler(pool, policy);
        }

        int submit(String options) {
            int job = ++submitted;
            scheduler.submit(job, Typed.request(options + " x").map(), (map, slots) -> {
                started.put(job, Typed.hostsOf(map));
                running.put(job, new ArrayList<>());
                slots.forEach((host, own) -> {
                    Arrays.stream(own.slots()).forEach(slot -> running.get(job).add(host + slot));
                    Arrays.stream(own.gpus()).forEach(gpu -> running.get(job).add(host + "-gpu" + gpu));
                });
            });
            return job;
        }

        void endOldest() {
            scheduler.release(running.pollFirstEntry().getKey());
        }
    }

    @Property(seed = "14")
    void everyTaskRunsAndNoSlotIsEverShared(@ForAll List<@IntRange(min = 1, max = 24) Integer> shapes) {
        Run run = new Run(SlotScheduler.Policy.TASKS);
        shapes.forEach(shape -> run.submit(
                shape <= 12 ? "-n " + shape : shape <= 18 ? "-ppn 2 -n " + (shape - 12) : "-rr -n " + (shape - 18)));
        while (!run.running.isEmpty()) {
            assertThat(run.running.values().stream().flatMap(List::stream)).doesNotHaveDuplicates();
            run.running.forEach((job, slots) ->
                    assertThat(slots).hasSize((run.started.get(job).length() + 1) / 2));
            run.endOldest();
        }
        assertThat(run.started).hasSameSizeAs(shapes);
    }

    @Property(seed = "15")
    void ranksGetAllTheSlotsAndGpusThatTheyNeedToThemselves(
            @ForAll SlotScheduler.Policy policy, @ForAll List<@IntRange(min = 0, max = 35) Integer> shapes) {
        Run run = new Run(policy);
        Map<Integer, Integer> due = new HashMap<>();
        for (int shape : shapes) {
            int cpus = 1 + shape % 4;
            int gpus = shape / 4 % 3;
            int ranks = policy == SlotScheduler.Policy.KEPT ? 1 : 1 + shape / 12;
            due.put(
                    run.submit("-n " + ranks + " --cpus-per-rank " + cpus + " -gpus-per-proc " + gpus),
                    ranks * (cpus + gpus));
        }
        while (!run.running.isEmpty()) {
            assertThat(run.running.values().stream().flatMap(List::stream)).doesNotHaveDuplicates();
            run.running.forEach((job, own) -> assertThat(own).hasSize(due.get(job)));
            run.endOldest();
        }
        assertThat(run.started).hasSameSizeAs(shapes);
    }

    @Test
    void everyKeptLaunchThatWaitsIsDescribedButOnlyOneTask() {
        for (SlotScheduler.Policy policy : SlotScheduler.Policy.values()) {
            Run run = new Run(policy);
            int running = run.submit("-n 10");
            int first = run.submit("-n 3");
            int second = run.submit("-n 4");

            assertThat(run.scheduler.describeWait(running)).isEmpty();
            assertThat(run.scheduler.describeWait(first).orElseThrow())
                    .endsWith(" is waiting for slots for 3 ranks: 2 of 12 are free, with 1 running");
            assertThat(run.scheduler.describeWait(second).isPresent()).isEqualTo(policy == SlotScheduler.Policy.KEPT);
        }
    }

    @Test
    void slotsComeInWholeCoresAndBesideTheirGpu() {
        Run run = new Run(SlotScheduler.Policy.TASKS);
        List.of("-host a -n 1", "-host a -n 1 --cpus-per-rank 2", "-host b -n 2 -gpus-per-proc 1")
                .forEach(run::submit);

        assertThat(run.running.values()).hasToString("[[a0], [a2, a3], [b0, b2, b-gpu0, b-gpu1]]");
    }

    @Test
    void aTaskGoesOnOneHostIfItCan() {
        Run run = new Run(SlotScheduler.Policy.TASKS);
        List.of("-n 3", "-n 3", "-n 1", "-n 5").forEach(run::submit);

        assertThat(run.started.values()).containsExactly("a a a", "b b b", "a", "b c c c c");
    }

    @Test
    void smallTasksFillGapsButCannotStarveABigOne() {
        Run run = new Run(SlotScheduler.Policy.TASKS);
        run.submit("-n 1");
        int big = run.submit("-n 12");
        for (int i = 0; i < 500; i++) {
            run.submit("-n 1");
        }
        assertThat(run.running).hasSize(12);
        while (!run.started.containsKey(big)) {
            run.endOldest();
        }
        assertThat(run.started).hasSizeLessThanOrEqualTo(14);
    }

    @Test
    void aTaskThatCanNeverFitIsRefused() {
        Run run = new Run(SlotScheduler.Policy.TASKS);

        assertThatThrownBy(() -> run.submit("-n 13")).hasMessageEndingWith("it needs 13 slots, and there are 12");
        assertThatThrownBy(() -> run.submit("-n 5 -host b")).hasMessageEndingWith("it needs 5 slots on b, which has 4");
        assertThatThrownBy(() -> run.submit("-n 1 --cpus-per-rank 5"))
                .hasMessageEndingWith("5 slots on a, which has 4");
        assertThatThrownBy(() -> run.submit("-n 1 -gpus-per-proc 3")).hasMessageEndingWith("3 GPUs on a, which has 2");
    }

    @Test
    void laterTasksAvoidALostHost() {
        Run run = new Run(SlotScheduler.Policy.TASKS);
        run.scheduler.hostLost("a");

        assertThat(run.started.get(run.submit("-n 2"))).isEqualTo("b b");
    }

    @Test
    void aKeptLaunchHasItsColdMapWhenAloneAndFreeSlotsOtherwise() {
        Run run = new Run(SlotScheduler.Policy.KEPT);
        List.of("-n 5", "-n 4", "-n 13").forEach(run::submit);
        assertThat(run.started.values()).containsExactly("a a a a b", "c c c c");

        run.endOldest();
        run.endOldest();
        assertThat(run.started.get(3)).isEqualTo("a a a a b b b b c c c c a");
    }
}
