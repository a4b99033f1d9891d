package jlaunch.platform.io;

import java.util.ArrayList;
import java.util.List;
import jlaunch.api.Words;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Spawn;

/**
 * What a plain child of the calling script would have, and cannot be sent to another machine: the descriptors that the
 * script left open, as for {@code <(command)}, and the warnings that it ignores, as under {@code nohup}.
 *
 * @param named whether an argument is the path of one of the descriptors
 */
public record Heritage(List<Integer> descriptors, long ignoredSignals, boolean named) {
    /** HUP, USR1, USR2, XCPU and XFSZ. The others end or stop a job, or are ignored only because a shell said "&". */
    private static final long WARNINGS = 1L | 1L << 9 | 1L << 11 | 1L << 23 | 1L << 24;

    private static volatile Heritage own = new Heritage(List.of(), 0, false);

    /** This process's. A proxy's is empty: what started it is not the user's script. */
    public static Heritage own() {
        return own;
    }

    /** To be called before much is opened: the start script's list includes its own file, which is closed by now. */
    public static void receive(Invocation invocation) {
        List<Integer> open = new ArrayList<>();
        for (String word : Words.of(System.getProperty("jlaunch.descriptors", ""))) {
            int fd = Integer.parseInt(word);
            if (fd > 2 && Fd.isOpen(fd)) {
                open.add(fd);
            }
        }
        boolean named = open.stream()
                .anyMatch(fd -> invocation.arguments().stream().anyMatch(word -> word.endsWith("/fd/" + fd)));
        own = new Heritage(List.copyOf(open), invocation.ignoredSignals() & WARNINGS, named);
    }

    public void bequeath(Spawn child) {
        descriptors.forEach(fd -> child.give(fd, fd));
        child.ignore(ignoredSignals);
    }
}
