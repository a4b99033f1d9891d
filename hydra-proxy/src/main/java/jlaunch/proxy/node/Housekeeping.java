package jlaunch.proxy.node;

import java.util.HexFormat;
import java.util.List;
import jlaunch.api.ProxyRequest;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Proc;
import jlaunch.platform.linux.Self;
import jlaunch.proxy.pmix.PmixHost;

/** What a proxy sets up before its first job so that nothing outlives it, and takes down at its end. */
final class Housekeeping {
    /** In every rank's environment, so that its descendants can be told from those of other jobs. */
    static final String MARK = "JLAUNCH_JOB";

    final int devNull = Fd.open("/dev/null", Fd.O_RDWR);
    final Scratch scratch;
    final Janitor janitor;
    final PmixHost pmix;

    private final Node node;
    private final String token = HexFormat.of().formatHex(Self.randomBytes(8));
    private final long sinceTicks;
    private final Strays all;
    private final Runnable dismissOrphan;

    Housekeeping(Node node) {
        this.node = node;
        Fd.hideAllFromChildren();
        scratch = new Scratch(node.environment(), token);
        String mark = MARK + "=" + token;
        dismissOrphan = node.environment().has(ProxyRequest.KILLED_AS_A_TREE)
                ? Janitor.startOrphan(mark, scratch, devNull)
                : () -> {};
        // Not earlier: what ssh left in the background while the proxies started is the user's.
        Self.adoptOrphans();
        janitor = new Janitor(node, mark, scratch, devNull);
        sinceTicks = Proc.stat(janitor.pid()).map(Proc.Stat::started).orElse(Long.MAX_VALUE);
        all = straysAfter(janitor.pid());
        pmix = new PmixHost(node.loop(), node.number(), node.host(), this::ownDirectory, this::marked);
    }

    /** Whether a process carries a mark that starts like this. */
    static boolean isMarked(int pid, String mark) {
        return ("\0" + Proc.text("/proc/" + pid + "/environ")).contains("\0" + MARK + "=" + mark);
    }

    private List<Integer> marked() {
        return all.candidates().stream().filter(pid -> isMarked(pid, token)).toList();
    }

    /** No job has the number 0. */
    private String ownDirectory() {
        scratch.make(scratch.files(0));
        return scratch.files(0);
    }

    String mark(int job, int world) {
        return token + "." + job + "." + world;
    }

    Strays straysAfter(int pid) {
        return new Strays(node, pid, sinceTicks);
    }

    void close(Runnable then) {
        all.sweep((_, _) -> true, () -> {
            scratch.removeAll();
            dismissOrphan.run();
            janitor.dismiss(then);
        });
    }
}
