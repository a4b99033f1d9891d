package jlaunch.proxy.inspect;

import com.google.common.base.Suppliers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Standings;
import jlaunch.control.protocol.Standings.Activity;
import jlaunch.control.protocol.Standings.Stack;
import jlaunch.control.protocol.Standings.Standing;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Affinity;
import org.jspecify.annotations.Nullable;

/**
 * Looks into a node's running ranks, off the event loop: first each one's {@link ProcessFacts}, which are quickly had,
 * then its stack. Each CPU takes a share of the ranks. At the deadline it answers with what it has.
 */
public final class Inspector {
    /** Twice what a share holds at most, so that looking at a job cannot end it where the heap is small. */
    private static final int HEAP_FOR_EACH = 8 * Snapshot.MOST_BYTES;

    private static final int LARGEST_SHARE = 64;
    private static final long STOP_NANOS = 5_000_000_000L;
    /** What a share has found must reach the loop before the look ends. */
    private static final int HAND_OVER_MILLIS = 500;

    static final Stack TOO_LATE = Stack.missing("there was no time for it");
    private static final Stack NO_TOOL =
            Stack.missing("neither eu-stack (from elfutils) nor gdb is on the node's PATH");

    /** A rank, and the pid that it started with; 0 if it has none now. */
    public record Target(Standing standing, int pid) {}

    private final EventLoop loop;
    private final Children children;
    private final Supplier<Optional<StackTool>> tool;
    private final Deque<Runnable> queue = new ArrayDeque<>();
    private final int cpus = Math.clamp(
            Runtime.getRuntime().maxMemory() / HEAP_FOR_EACH, 1, Affinity.own().cardinality());

    private int idle = cpus;

    public Inspector(EventLoop loop, Children children, Environment environment) {
        this.loop = loop;
        this.children = children;
        tool = Suppliers.memoize(() -> StackTool.find(environment));
    }

    /** Passes on a standing for each target, within {@link Standings#STACK_MILLIS}. */
    public void inspect(List<Target> targets, Consumer<List<Standing>> done) {
        new Look(targets, done).start();
    }

    /** Runs work when a CPU is free, unless its look is over by then. */
    private <T> void enqueue(Look look, Supplier<T> work, Consumer<T> done, Consumer<LaunchException> failed) {
        queue.add(() -> {
            if (!look.over) {
                idle--;
                loop.offload(work, done.andThen(_ -> rest()), failed.andThen(_ -> rest()));
            }
        });
        dispatch();
    }

    private void rest() {
        idle++;
        dispatch();
    }

    private void dispatch() {
        while (idle > 0 && !queue.isEmpty()) {
            queue.removeFirst().run();
        }
    }

    /** By pid. Threads that do not stop hold up the others for half of the time at most. */
    private Map<Integer, Stack> stacksOf(List<Integer> pids, long deadline) {
        Map<Integer, Stack> stacks = new HashMap<>();
        if (tool.get().isEmpty()) {
            pids.forEach(pid -> stacks.put(pid, NO_TOOL));
            return stacks;
        }
        long lastWait = System.nanoTime() + (deadline - System.nanoTime()) / 2;
        Batch batch = null;
        for (int pid : pids) {
            long now = System.nanoTime();
            if (now - deadline >= 0) {
                stacks.put(pid, TOO_LATE);
                continue;
            }
            Snapshot snapshot = new Snapshot(pid);
            String refusal = snapshot.take(now + Math.clamp(lastWait - now, STOP_NANOS / 50, STOP_NANOS));
            if (!refusal.isEmpty()) {
                stacks.put(pid, Stack.missing(refusal));
            } else if (batch == null || !batch.add(snapshot)) {
                unwind(batch, deadline, stacks);
                batch = new Batch(snapshot);
            }
        }
        unwind(batch, deadline, stacks);
        return stacks;
    }

    private void unwind(@Nullable Batch batch, long deadline, Map<Integer, Stack> stacks) {
        if (batch != null) {
            stacks.putAll(batch.unwind(tool.get().orElseThrow(), children, deadline));
        }
    }

    private final class Look {
        private final List<Target> targets;
        private final Consumer<List<Standing>> done;
        private final List<Standing> found = new ArrayList<>();
        private final Deadline deadline = new Deadline(loop);
        private final long deadlineNanos = System.nanoTime() + (Standings.STACK_MILLIS - HAND_OVER_MILLIS) * 1_000_000L;
        private int open = 1;
        private boolean over;

        Look(List<Target> targets, Consumer<List<Standing>> done) {
            this.targets = targets;
            this.done = done;
        }

        void start() {
            deadline.set(Standings.STACK_MILLIS, this::finish);
            List<Integer> running = new ArrayList<>();
            for (Target target : targets) {
                found.add(target.standing);
                if (target.pid > 0) {
                    running.add(found.size() - 1);
                    note(running.getLast(), new Activity(target.pid, "", "", 0, 0, 0), TOO_LATE);
                }
            }
            int size = Math.clamp(Math.ceilDiv(running.size(), cpus), 1, LARGEST_SHARE);
            for (int from = 0; from < running.size(); from += size) {
                List<Integer> share = running.subList(from, Math.min(running.size(), from + size));
                open++;
                enqueue(this, () -> programsOf(share), programs -> seen(share, programs), e -> failed(share, e));
            }
            settle();
        }

        private List<Optional<Activity>> programsOf(List<Integer> share) {
            List<Optional<Activity>> programs = new ArrayList<>();
            share.forEach(index -> programs.add(ProcessFacts.programOf(targets.get(index).pid)));
            return programs;
        }

        private void seen(List<Integer> share, List<Optional<Activity>> programs) {
            List<Integer> pids = new ArrayList<>();
            for (int i = 0; i < share.size(); i++) {
                Optional<Activity> program = programs.get(i);
                note(share.get(i), program.orElse(Activity.NONE), program.isPresent() ? TOO_LATE : Stack.NONE);
                program.ifPresent(it -> pids.add(it.pid()));
            }
            enqueue(
                    this,
                    () -> stacksOf(pids, deadlineNanos),
                    stacks -> noteAll(share, pid -> stacks.getOrDefault(pid, Stack.NONE)),
                    error -> failed(share, error));
        }

        private void failed(List<Integer> share, LaunchException error) {
            noteAll(share, _ -> Stack.missing(error.reason()));
        }

        private void noteAll(List<Integer> share, IntFunction<Stack> byPid) {
            for (int index : share) {
                Activity activity = found.get(index).activity();
                note(index, activity, byPid.apply(activity.pid()));
            }
            settle();
        }

        private void note(int index, Activity activity, Stack stack) {
            Standing rank = found.get(index);
            found.set(index, new Standing(rank.world(), rank.rank(), rank.phase(), activity, stack));
        }

        private void settle() {
            if (--open == 0) {
                finish();
            }
        }

        private void finish() {
            if (!over) {
                over = true;
                deadline.clear();
                done.accept(List.copyOf(found));
            }
        }
    }
}
