package jlaunch.control.fleet;

import com.google.common.primitives.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.control.protocol.Event;
import jlaunch.platform.io.HeapTrimmer;

/** Merges the fence entries of a range of nodes into one. A relaying proxy does so for its branch, a job for all. */
public final class FenceGather {
    private final int firstNode;
    private final int endNode;
    private final Map<String, Partial> open = new HashMap<>();

    public FenceGather(int firstNode, int endNode) {
        this.firstNode = firstNode;
        this.endNode = endNode;
    }

    /** Returns the merged entry once every node of the range that takes part has entered. */
    public Optional<Event.FenceIn> enter(Event.FenceIn entry) {
        String key = entry.job() + " " + entry.key();
        Partial partial = open.computeIfAbsent(key, _ -> new Partial(entry.job()));
        partial.entered += entry.entered();
        partial.data.add(entry.data());
        partial.bytes += entry.data().length;
        if (partial.entered < Fleet.indexOf(entry.nodes(), endNode) - Fleet.indexOf(entry.nodes(), firstNode)) {
            return Optional.empty();
        }
        open.remove(key);
        HeapTrimmer.makeRoom(partial.bytes);
        return Optional.of(new Event.FenceIn(
                entry.job(),
                entry.key(),
                entry.nodes(),
                partial.entered,
                Bytes.concat(partial.data.toArray(new byte[0][]))));
    }

    /** Forgets the fences of a job that is being stopped. */
    public void abandon(int job) {
        open.values().removeIf(partial -> partial.job == job);
    }

    private static final class Partial {
        final int job;
        final List<byte[]> data = new ArrayList<>();
        long bytes;
        int entered;

        Partial(int job) {
            this.job = job;
        }
    }
}
