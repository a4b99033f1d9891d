package jlaunch.proxy.rank;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.PseudoTerminal;
import jlaunch.platform.linux.Sockets;
import jlaunch.platform.linux.Spawn;

/** The pipes and socket of a rank that is about to start. Closing it closes the child's ends, and ours unless taken. */
public final class Wiring implements AutoCloseable {
    /** Out of the way of shell scripts, which redirect 3 to 9 freely. */
    public static final int PMI_FD = 20;

    static final int LIFELINE_FD = 21;

    /** How many descriptors a proxy holds for each rank. */
    public static final int DESCRIPTORS = 4;

    private final Map<Integer, Fd.Pair> pairs = new HashMap<>();
    private final WorldSpec.Streams streams;
    private boolean taken;

    public Wiring(WorldSpec.Streams streams) {
        this.streams = streams;
    }

    void attach(Spawn spawn) {
        pairs.put(1, streams.terminal() ? PseudoTerminal.fromChild().orElseGet(Fd::pipeFromChild) : Fd.pipeFromChild());
        pairs.put(2, Fd.pipeFromChild());
        pairs.put(PMI_FD, Sockets.pair());
        pairs.put(LIFELINE_FD, Fd.pipeToChild());
        pairs.forEach((target, pair) -> spawn.give(target, pair.theirs()));
        if (streams.merged()) { // The unused pipe ends at once.
            spawn.give(2, Objects.requireNonNull(pairs.get(1)).theirs());
        }
    }

    /** Both ends of what the child has as this descriptor. Our ends are now the caller's to close. */
    Fd.Pair take(int childFd) {
        taken = true;
        return Objects.requireNonNull(pairs.get(childFd));
    }

    @Override
    public void close() {
        for (Fd.Pair pair : pairs.values()) {
            Fd.close(pair.theirs());
            if (!taken) {
                Fd.close(pair.ours());
            }
        }
    }
}
