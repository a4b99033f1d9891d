package jlaunch.proxy.node;

import java.util.HexFormat;
import jlaunch.proxy.linux.Fd;
import jlaunch.proxy.linux.Proc;
import jlaunch.proxy.linux.Self;

/** What a proxy sets up before its first job so that nothing outlives it, and takes down at its end. */
final class Housekeeping {
    /** In every rank's environment, so that its descendants can be told from those of other jobs. */
    static final String MARK = "JLAUNCH_JOB";

    final int devNull = Fd.open("/dev/null", Fd.O_RDWR);
    final Scratch scratch;
    final Janitor janitor;

    private final Node node;
    private final String token = HexFormat.of().formatHex(Self.randomBytes(8));
    private final long sinceTicks;
    private final Strays all;

    Housekeeping(Node node) {
        this.node = node;
        Fd.hideAllFromChildren();
        // Not earlier: what ssh left in the background while the proxies started is the user's.
        Self.adoptOrphans();
        scratch = new Scratch(node.environment(), token);
        janitor = new Janitor(node, MARK + "=" + token, scratch, devNull);
        sinceTicks = Proc.stat(janitor.pid()).map(Proc.Stat::started).orElse(Long.MAX_VALUE);
        all = straysAfter(janitor.pid());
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
            janitor.dismiss(then);
        });
    }
}
