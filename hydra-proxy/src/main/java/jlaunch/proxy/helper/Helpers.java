package jlaunch.proxy.helper;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.io.Invocation;

/** Starts a proxy's {@link HelperProcess helpers}, and ends those that are left when it closes. */
public final class Helpers {
    /** A process that survives SIGKILL this long is stuck in the kernel. */
    private static final int PATIENCE_MILLIS = 3000;

    private static final long LARGEST_HEAP = 1500L << 20;

    private final EventLoop loop;
    private final Children children;
    private final Supplier<String> directory;
    private final Set<HelperProcess> running = new HashSet<>();
    private final Deadline patience;
    private boolean closed;

    /** {@code directory} makes and gives a private directory, off the loop. */
    public Helpers(EventLoop loop, Children children, Supplier<String> directory) {
        this.loop = loop;
        this.children = children;
        this.directory = directory;
        patience = new Deadline(loop);
    }

    public HelperProcess start(Supplier<HelperProcess.Command> command, int work, Consumer<HelperProcess.End> onEnd) {
        List<HelperProcess> self = new ArrayList<>();
        self.add(new HelperProcess(loop, children, command, work, end -> {
            running.remove(self.getFirst());
            onEnd.accept(end);
            if (running.isEmpty()) {
                patience.expire();
            }
        }));
        running.add(self.getFirst());
        if (closed) {
            self.getFirst().kill();
        }
        return self.getFirst();
    }

    /** The command of a JVM that does one of {@link HelperJob}'s jobs. Call it off the loop. */
    public HelperProcess.Command jvm(HelperJob job, List<String> arguments, Map<String, String> variables) {
        return jvm(job, arguments, variables, "-XX:ErrorFile=" + directory.get() + "/crash.%p");
    }

    /** The same, with the option that says where a crash report goes. */
    static HelperProcess.Command jvm(
            HelperJob job, List<String> arguments, Map<String, String> variables, String onCrash) {
        String home = Invocation.installation();
        List<String> words = new ArrayList<>(List.of(
                home + "/runtime/bin/java",
                "@" + home + "/lib/jvm.options",
                "-XX:AOTCache=" + home + "/lib/helper.aot",
                // The proxy's own heap is known to fit the limit of the address space.
                "-Xmx" + Math.min(LARGEST_HEAP, Runtime.getRuntime().maxMemory()),
                onCrash,
                "@" + home + "/lib/helper.options",
                job.name()));
        words.addAll(arguments);
        Map<String, String> all = new HashMap<>(variables);
        all.put("MALLOC_ARENA_MAX", "1");
        all.put("_JAVA_SR_SIGNUM", "60");
        all.put("LC_ALL", "C.UTF-8");
        return new HelperProcess.Command(words, all);
    }

    /** Kills the helpers, and runs the action when they are gone. */
    public void close(Runnable action) {
        closed = true;
        if (running.isEmpty()) {
            action.run();
            return;
        }
        patience.set(PATIENCE_MILLIS, action);
        running.forEach(HelperProcess::kill);
    }
}
