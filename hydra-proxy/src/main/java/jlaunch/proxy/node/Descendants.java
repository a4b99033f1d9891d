package jlaunch.proxy.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import jlaunch.platform.linux.Proc;
import jlaunch.platform.linux.Signals;
import jlaunch.proxy.rank.Rank;
import jlaunch.proxy.rank.Wiring;

/**
 * What a world's ranks leave running on this node when they exit. A process is the world's if it is in a rank's session or group,
 * has the world's mark in its environment, or still holds a rank's lifeline.
 */
final class Descendants {
    /** Where {@link Proc#statFields} has the ignored signals: field 33 of proc(5). */
    private static final int IGNORED_FIELD = 30;

    private final Strays strays;
    private final String mark;
    private final Set<Integer> leaders = ConcurrentHashMap.newKeySet();
    private final Set<String> lifelines = ConcurrentHashMap.newKeySet();

    Descendants(Strays strays, String mark) {
        this.strays = strays;
        this.mark = mark + "\0";
    }

    void add(Rank rank) {
        leaders.add(rank.pid());
        lifelines.add("pipe:[" + rank.lifelineInode() + "]");
    }

    /**
     * Waits for those that may be acting on a signal, and returns what calls the wait off. With {@code passOn}, a process
     * group other than a rank's gets the signal once no parent is left that could have passed it on.
     */
    Runnable await(int signal, boolean passOn, Runnable then) {
        Set<Integer> signalled = new HashSet<>(leaders);
        return strays.await(
                (pid, stat) -> {
                    if (!belongs(pid, stat)) {
                        return false;
                    }
                    if (passOn && signalled.add(stat.group())) {
                        Signals.sendToGroup(stat.group(), signal);
                        Signals.sendToGroup(stat.group(), Signals.CONT);
                    }
                    return signal == Signals.TERM || signal == Signals.HUP || !isInBackground(pid);
                },
                then);
    }

    void kill(Runnable then) {
        strays.sweep(this::belongs, then);
    }

    private boolean belongs(int pid, Proc.Stat stat) {
        return leaders.contains(stat.session())
                || leaders.contains(stat.group())
                || Housekeeping.isMarked(pid, mark)
                || holdsLifeline(pid);
    }

    private boolean holdsLifeline(int pid) {
        try {
            Path descriptor = Path.of("/proc/" + pid + "/fd/" + Wiring.LIFELINE_FD);
            return lifelines.contains(Files.readSymbolicLink(descriptor).toString());
        } catch (IOException e) {
            return false;
        }
    }

    /** A script's background commands ignore both of the keyboard's signals. A handler may well ignore its own. */
    private static boolean isInBackground(int pid) {
        List<String> fields = Proc.statFields(pid);
        long both = 1L << (Signals.INT - 1) | 1L << (Signals.QUIT - 1);
        return fields.size() > IGNORED_FIELD && (Long.parseUnsignedLong(fields.get(IGNORED_FIELD)) & both) == both;
    }
}
