package jlaunch.proxy.inspect;

import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.Striped;
import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.control.protocol.Standings;
import jlaunch.control.protocol.Standings.Activity;
import jlaunch.control.protocol.Standings.Stack;
import jlaunch.control.protocol.Standings.Standing;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.Errand;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Self;

/**
 * Looks into a node's running ranks, off the event loop: first each one's {@link ProcessFacts}, which are quickly had,
 * then its stack, with as many at a time as there are CPUs. At the deadline it answers with what it has.
 */
public final class Inspector {
    /** Two looks at one process must take turns, since it can have only one tracer. */
    private static final Striped<Lock> TURNS = Striped.lock(64);

    /** Four times the largest {@link Snapshot}, so that looking at a job cannot end it where the heap is small. */
    private static final int HEAP_FOR_EACH = 16 << 20;

    private static final int MOST_SHAPES = 64;

    private static final Stack TOO_LATE = Stack.missing("there was no time for it");
    private static final Stack NO_TOOL =
            Stack.missing("neither eu-stack (from elfutils) nor gdb is on the node's PATH");

    /** A rank, and the pid that it started with; 0 if it has none now. */
    public record Target(Standing standing, int pid) {}

    private final EventLoop loop;
    private final Children children;
    private final Supplier<Optional<StackTool>> tool;
    private final Deque<Runnable> queue = new ArrayDeque<>();
    private int idle = Math.clamp(
            Runtime.getRuntime().maxMemory() / HEAP_FOR_EACH, 1, Self.affinity().cardinality());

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

    /** {@code known} has the stacks that this look has found, by their {@link StackShape}. */
    private Stack stackOf(int pid, Map<LongBuffer, Stack> known, long deadline) {
        if (tool.get().isEmpty()) {
            return NO_TOOL;
        }
        MemoryMap map = MemoryMap.of(pid);
        try (Snapshot snapshot = new Snapshot(pid, map)) {
            String refusal = take(snapshot, pid);
            if (!refusal.isEmpty()) {
                return Stack.missing(refusal);
            }
            Optional<LongBuffer> shape = snapshot.shape().key();
            Optional<Stack> same = shape.map(known::get);
            if (same.isPresent()) {
                return same.get();
            }
            Folding folding = new Folding(map, snapshot.program(), at -> CallSite.callee(pid, map, at));
            Stack stack = unwind(tool.get().get(), pid, snapshot, folding, deadline);
            if (shape.isPresent() && !stack.frames().isEmpty() && known.size() < MOST_SHAPES) {
                known.put(shape.get(), stack);
            }
            return stack;
        }
    }

    private static String take(Snapshot snapshot, int pid) {
        Lock turn = TURNS.get(pid);
        turn.lock();
        try {
            return snapshot.take();
        } finally {
            turn.unlock();
        }
    }

    private Stack unwind(StackTool unwinder, int pid, Snapshot snapshot, Folding folding, long deadline) {
        int core = Fd.memoryFile("core");
        try {
            int written = core < 0 ? core : snapshot.write(core);
            return written < 0
                    ? Stack.missing("cannot copy it: " + Errno.text(-written))
                    : unwind(unwinder, pid, core, folding, deadline);
        } finally {
            Fd.close(core);
        }
    }

    private Stack unwind(StackTool unwinder, int pid, int core, Folding folding, long deadline) {
        Errand errand = unwinder.run(children, pid, core, (deadline - System.nanoTime()) / 1_000_000);
        Map<Integer, List<StackTool.Frame>> threads = StackTool.parse(errand.output());
        List<String> frames = folding.of(threads.getOrDefault(pid, List.of()), threads.values());
        if (!frames.isEmpty()) {
            return new Stack(frames, "");
        }
        String said = errand.output().lines().findFirst().orElse("");
        return System.nanoTime() - deadline >= 0
                ? TOO_LATE
                : Stack.missing(unwinder.name() + " failed" + (said.isEmpty() ? "" : ": " + Words.excerpt(said)));
    }

    private final class Look {
        private final List<Target> targets;
        private final Consumer<List<Standing>> done;
        private final List<Standing> found = new ArrayList<>();
        private final Map<LongBuffer, Stack> known = new ConcurrentHashMap<>();
        private final Deadline deadline = new Deadline(loop);
        private final long deadlineNanos = System.nanoTime() + Standings.STACK_MILLIS * 1_000_000L;
        private int open = 1;
        private boolean over;

        Look(List<Target> targets, Consumer<List<Standing>> done) {
            this.targets = targets;
            this.done = done;
        }

        void start() {
            deadline.set(Standings.STACK_MILLIS, this::finish);
            for (Target target : targets) {
                int index = found.size();
                found.add(target.standing);
                if (target.pid > 0) {
                    open++;
                    note(index, new Activity(target.pid, "", "", 0, 0, 0), TOO_LATE);
                    enqueue(
                            this,
                            () -> ProcessFacts.programOf(target.pid),
                            it -> seen(index, it),
                            e -> failed(index, e));
                }
            }
            settle();
        }

        private void seen(int index, Optional<Activity> program) {
            if (program.isEmpty()) {
                note(index, Activity.NONE, Stack.NONE);
                settle();
                return;
            }
            note(index, program.get(), TOO_LATE);
            enqueue(
                    this,
                    () -> stackOf(program.get().pid(), known, deadlineNanos),
                    stack -> {
                        note(index, program.get(), stack);
                        settle();
                    },
                    error -> failed(index, error));
        }

        private void failed(int index, LaunchException error) {
            note(index, found.get(index).activity(), Stack.missing(error.reason()));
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
