package jlaunch.proxy.helper;

import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import jlaunch.api.LaunchException;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Affinity;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Proc;
import jlaunch.platform.linux.Self;

/**
 * The node's topology as hwloc's XML, discovered once for all the ranks by the hwloc that they use. That runs in a
 * helper: its own {@code lstopo}, which starts in a millisecond, or else a JVM.
 *
 * <p>The file is in this process's memory and ranks open it through {@code /proc}, so it is never another user's, never
 * outlives the proxy, and leaves nothing behind. It is discovered again if the CPUs that are online or allowed change.
 */
public final class TopologyFile {
    /** The largest machines take a second or two. */
    private static final int PATIENCE_MILLIS = 10_000;

    private static final String OUTPUT = "/proc/self/fd/" + HelperProcess.WORK_FD;

    private final EventLoop loop;
    private final Helpers helpers;
    private final Map<String, CompletableFuture<Optional<String>>> paths = new ConcurrentHashMap<>();

    public TopologyFile(EventLoop loop, Helpers helpers) {
        this.loop = loop;
        this.helpers = helpers;
    }

    /**
     * Has this libhwloc write the file, unless it has. The result is its path; or nothing if it cannot be written, and
     * ranks discover for themselves. Call it off the loop.
     *
     * @param libraryPath the ranks' {@code LD_LIBRARY_PATH}, or empty
     */
    public CompletableFuture<Optional<String>> provide(String library, String libraryPath) {
        String state = library + Affinity.own() + Proc.text("/sys/devices/system/cpu/online");
        CompletableFuture<Optional<String>> mine = new CompletableFuture<>();
        CompletableFuture<Optional<String>> earlier = paths.putIfAbsent(state, mine);
        if (earlier != null) {
            return earlier;
        }
        Map<String, String> variables = new HashMap<>();
        variables.put(
                "LD_LIBRARY_PATH", new File(library).getParent() + (libraryPath.isEmpty() ? "" : ":" + libraryPath));
        variables.put("HWLOC_PLUGINS_PATH", "/nonexistent"); // They are for GPUs. Adapters are found without them.
        loop.post(() -> discover(library, variables, mine));
        return mine;
    }

    private void discover(String library, Map<String, String> variables, CompletableFuture<Optional<String>> result) {
        int fd = Fd.memoryFile("jlaunch-topology");
        Deadline patience = new Deadline(loop);
        try {
            HelperProcess helper = helpers.start(() -> command(library, variables), Fd.duplicate(fd, 0), end -> {
                patience.clear();
                boolean written = end.succeeded() && Fd.size(fd) > 0;
                if (!result.complete(written ? Optional.of("/proc/" + Self.pid() + "/fd/" + fd) : Optional.empty())
                        || !written) {
                    Fd.close(fd);
                }
            });
            patience.set(PATIENCE_MILLIS, () -> {
                helper.kill();
                result.complete(Optional.empty());
            });
        } catch (LaunchException e) {
            Fd.close(fd);
            result.complete(Optional.empty());
        }
    }

    private HelperProcess.Command command(String library, Map<String, String> variables) {
        Optional<String> tool = lstopoOf(library);
        return tool.isPresent()
                ? new HelperProcess.Command(
                        List.of(tool.get(), "--whole-system", "-f", "--of", "xml", OUTPUT), variables)
                : helpers.jvm(HelperJob.TOPOLOGY, List.of(library), variables);
    }

    /** The one in the same installation, whose libraries are in {@code lib}, {@code lib64} or {@code lib/TRIPLET}. */
    static Optional<String> lstopoOf(String library) {
        File folder = new File(library).getAbsoluteFile().getParentFile();
        if (folder != null && folder.getName().contains("-linux-")) {
            folder = folder.getParentFile();
        }
        if (folder == null || !folder.getName().startsWith("lib")) {
            return Optional.empty();
        }
        File tool = new File(folder, "../bin/lstopo-no-graphics");
        return tool.canExecute() ? Optional.of(tool.getPath()) : Optional.empty();
    }
}
