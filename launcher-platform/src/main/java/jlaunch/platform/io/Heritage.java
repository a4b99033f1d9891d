package jlaunch.platform.io;

import java.util.Map;
import jlaunch.platform.linux.Spawn;

/**
 * What a plain child of the calling script would have, and cannot be sent to another machine: the descriptors that the
 * script left open, as for {@code <(command)}, and the warnings that it ignores, as under {@code nohup}.
 *
 * @param descriptors by the number that the child gets, this process's own
 * @param named whether an argument is the path of one of the descriptors
 */
public record Heritage(Map<Integer, Integer> descriptors, long ignoredSignals, boolean named) {
    /** HUP, USR1, USR2, XCPU and XFSZ. The others end or stop a job, or are ignored only because a shell said "&". */
    private static final long WARNINGS = 1L | 1L << 9 | 1L << 11 | 1L << 23 | 1L << 24;

    /** For ranks whose starter is not the user's script. */
    public static final Heritage NONE = new Heritage(Map.of(), 0, false);

    public static Heritage of(Invocation invocation) {
        boolean named = invocation.descriptors().keySet().stream()
                .anyMatch(fd -> invocation.arguments().stream().anyMatch(word -> word.endsWith("/fd/" + fd)));
        return new Heritage(invocation.descriptors(), invocation.ignoredSignals() & WARNINGS, named);
    }

    public void bequeath(Spawn child) {
        descriptors.forEach(child::give);
        child.ignore(ignoredSignals);
    }
}
