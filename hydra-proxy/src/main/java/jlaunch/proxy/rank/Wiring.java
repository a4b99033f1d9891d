package jlaunch.proxy.rank;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.io.Heritage;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.PseudoTerminal;
import jlaunch.platform.linux.Sockets;
import jlaunch.platform.linux.Spawn;

/** The pipes and socket of a rank that is about to start. Our ends go to the {@link Rank}, or are closed. */
public final class Wiring {
    /** Out of the way of shell scripts, which redirect 3 to 9 freely. */
    public static final int PMI_FD = 20;

    public static final int LIFELINE_FD = 21;

    /** How many descriptors a proxy holds for each rank. */
    public static final int DESCRIPTORS = 4;

    private final Map<Integer, Fd.Pair> pairs = new HashMap<>();
    private final WorldSpec.Streams streams;
    private final Heritage heritage;
    private boolean started;

    public Wiring(WorldSpec.Streams streams, Heritage heritage) {
        this.heritage = heritage;
        this.streams = streams;
    }

    void attach(Spawn spawn) {
        heritage.bequeath(spawn);
        pairs.put(1, streams.terminal() ? PseudoTerminal.fromChild().orElseGet(Fd::pipeFromChild) : Fd.pipeFromChild());
        pairs.put(2, Fd.pipeFromChild());
        pairs.put(PMI_FD, Sockets.pair());
        pairs.put(LIFELINE_FD, Fd.pipeToChild());
        pairs.forEach((target, pair) -> spawn.give(target, pair.theirs()));
        if (streams.merged()) { // The unused pipe ends at once.
            spawn.give(2, Objects.requireNonNull(pairs.get(1)).theirs());
        }
    }

    /** Arms the lifeline, and closes the child's ends. */
    void started(int pid) {
        started = true;
        Fd.killOnHangUp(Objects.requireNonNull(pairs.get(LIFELINE_FD)).theirs(), -pid);
        pairs.values().forEach(pair -> Fd.close(pair.theirs()));
    }

    /** Our end of what the child has as this descriptor, which is now the caller's to close. */
    int take(int childFd) {
        return Objects.requireNonNull(pairs.get(childFd)).ours();
    }

    /** For a rank that did not start, or is not wanted any more: closing the lifeline kills it. */
    public void discard() {
        for (Fd.Pair pair : pairs.values()) {
            Fd.close(pair.ours());
            if (!started) {
                Fd.close(pair.theirs());
            }
        }
    }
}
