package jlaunch.proxy.inspect;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Words;
import jlaunch.control.protocol.Standings.Stack;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.Errand;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.proxy.inspect.StackTool.Frame;

/**
 * Processes of one program, whose threads are all {@linkplain Relocation moved} into the first. A tool spends most of its time
 * on reading a program's libraries, and so does that once for them all.
 */
final class Batch {
    /** As much output as an {@link Errand} keeps. */
    private static final int MOST_THREADS = 256;
    /** Far from where the kernel loads files. */
    private static final long FIRST_STACK = 1L << 44;

    private final int pid;
    private final MemoryMap map;
    private final String program;
    private final CoreFile core;
    private final Map<Integer, List<Integer>> threadsByPid = new LinkedHashMap<>();
    private int threads;
    private int bytes;

    Batch(Snapshot first) {
        pid = first.pid;
        map = first.map;
        ProgramImage image = new ProgramImage(pid, map);
        program = image.program();
        core = image.core();
        add(first);
    }

    /** Returns whether the process has the same files, and there is room for it. */
    @CanIgnoreReturnValue
    boolean add(Snapshot snapshot) {
        boolean fits =
                threads + snapshot.threads.size() <= MOST_THREADS && bytes + snapshot.bytes() <= Snapshot.MOST_BYTES;
        Optional<Relocation> relocation = fits ? Relocation.between(snapshot.map, map) : Optional.empty();
        if (relocation.isEmpty()) {
            return false;
        }
        List<Integer> ids = new ArrayList<>();
        for (Snapshot.ThreadCopy thread : snapshot.threads) {
            core.addThread(relocation.get().move(thread, FIRST_STACK + 2L * Snapshot.MOST_BYTES * threads++));
            ids.add(thread.id());
        }
        threadsByPid.put(snapshot.pid, ids);
        bytes += snapshot.bytes();
        return true;
    }

    /** Runs the tool until this {@link System#nanoTime}, and gives each process's stack by its pid. */
    Map<Integer, Stack> unwind(StackTool tool, Children children, long deadline) {
        int file = Fd.memoryFile("core");
        try {
            int written = file < 0 ? file : core.write(file);
            if (written < 0) {
                return stacks(Map.of(), Stack.missing("cannot copy it: " + Errno.text(-written)));
            }
            String output = tool.run(children, pid, file, threads, (deadline - System.nanoTime()) / 1_000_000)
                    .output();
            return stacks(
                    StackTool.parse(output),
                    System.nanoTime() - deadline >= 0 ? Inspector.TOO_LATE : failure(tool, output));
        } finally {
            Fd.close(file);
        }
    }

    private static Stack failure(StackTool tool, String output) {
        String said = output.lines().findFirst().orElse("");
        return Stack.missing(tool.name() + " failed" + (said.isEmpty() ? "" : ": " + Words.excerpt(said)));
    }

    private Map<Integer, Stack> stacks(Map<Integer, List<Frame>> calls, Stack otherwise) {
        Folding folding = new Folding(map, program, at -> CallSite.callee(pid, map, at));
        Map<Integer, Stack> stacks = new HashMap<>();
        threadsByPid.forEach((process, ids) -> {
            List<List<Frame>> own = new ArrayList<>();
            ids.forEach(id -> own.add(calls.getOrDefault(id, List.of())));
            List<String> frames = folding.of(calls.getOrDefault(process, List.of()), own);
            stacks.put(process, frames.isEmpty() ? otherwise : new Stack(frames, ""));
        });
        return stacks;
    }
}
