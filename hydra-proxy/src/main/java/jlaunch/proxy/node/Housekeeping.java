package jlaunch.proxy.node;

import java.util.HexFormat;
import java.util.Objects;
import jlaunch.api.ProxyRequest;
import jlaunch.platform.io.Recent;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Orphans;
import jlaunch.platform.linux.Proc;
import jlaunch.platform.linux.Self;
import jlaunch.proxy.helper.Helpers;
import jlaunch.proxy.helper.TopologyFile;
import jlaunch.proxy.pmix.PmixHost;
import jlaunch.proxy.rank.Inheritance;
import jlaunch.proxy.rank.MemoryGroup;
import org.jspecify.annotations.Nullable;

/** What a proxy sets up before its first job so that nothing outlives it, and takes down at its end. */
final class Housekeeping {
    /** In every rank's environment, so that its descendants can be told from those of other jobs. */
    static final String MARK = "JLAUNCH_JOB";

    private static final int MOST_GROUNDWORK = 16;

    final Scratch scratch;
    final MemoryGroup memory = MemoryGroup.open();
    final Janitor janitor = new Janitor();
    final Inheritance inheritance;
    final Recent<Groundwork> groundwork = new Recent<>(MOST_GROUNDWORK);
    final PmixHost pmix;
    final TopologyFile topology;

    private final Node node;
    private final Helpers helpers;
    private final String token = HexFormat.of().formatHex(Self.randomBytes(8));
    private volatile @Nullable Begun begun;

    /** @param all the strays of every job */
    private record Begun(int devNull, Strays all) {}

    /** Blocks, but changes nothing on the node yet. */
    Housekeeping(Node node) {
        this.node = node;
        inheritance = new Inheritance(node.environment(), node.inLauncher());
        scratch = new Scratch(node.loop(), node.environment(), token);
        helpers = new Helpers(node.loop(), node.children(), this::helpersDirectory);
        pmix = new PmixHost(node.loop(), helpers, node.number(), node.host(), scratch.files(0));
        topology = new TopologyFile(node.loop(), helpers);
    }

    /** Call it off the loop, before each world. Only the first call does anything. */
    synchronized void begin() {
        if (begun != null) {
            return;
        }
        Fd.hideAllFromChildren();
        int devNull = Fd.open("/dev/null", Fd.O_RDWR);
        String mark = MARK + "=" + token;
        if (node.environment().has(ProxyRequest.KILLED_AS_A_TREE)) {
            janitor.startOrphan(mark, scratch, devNull);
        }
        // Not earlier: what ssh left in the background while the proxies started is the user's.
        Orphans orphans = new Orphans();
        Self.adoptOrphans();
        int pid = janitor.start(node, mark, scratch, devNull);
        long sinceTicks = Proc.stat(pid).map(Proc.Stat::started).orElse(Long.MAX_VALUE);
        begun = new Begun(devNull, new Strays(node, orphans, pid, sinceTicks));
    }

    int devNull() {
        return Objects.requireNonNull(begun).devNull;
    }

    /** Whether a process carries a mark that starts like this. */
    static boolean isMarked(int pid, String mark) {
        return ("\0" + Proc.text("/proc/" + pid + "/environ")).contains("\0" + MARK + "=" + mark);
    }

    /** No job has the number 0. This also makes the two directories in which helpers make the jobs' folders. */
    private String helpersDirectory() {
        begin();
        scratch.make(scratch.memory(0));
        scratch.make(scratch.files(0));
        return scratch.files(0);
    }

    String mark(int job, int world) {
        return token + "." + job + "." + world;
    }

    Strays straysAfter(int pid) {
        return Objects.requireNonNull(begun).all.after(pid);
    }

    void close(Runnable then) {
        pmix.close();
        helpers.close(() -> tidy(then));
    }

    private void tidy(Runnable then) {
        Begun made = begun;
        if (made == null) {
            scratch.removeAll(then);
            return;
        }
        made.all.sweep((_, _) -> true, () -> scratch.removeAll(() -> janitor.dismiss(then)));
    }
}
