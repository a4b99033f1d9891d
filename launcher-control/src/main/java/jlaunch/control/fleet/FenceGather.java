package jlaunch.control.fleet;

import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import jlaunch.control.protocol.Event;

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
        partial.data.writeBytes(entry.data());
        if (partial.entered < Fleet.indexOf(entry.nodes(), endNode) - Fleet.indexOf(entry.nodes(), firstNode)) {
            return Optional.empty();
        }
        open.remove(key);
        return Optional.of(new Event.FenceIn(
                entry.job(), entry.key(), entry.nodes(), partial.entered, partial.data.toByteArray()));
    }

    /** Forgets the fences of a job that is being stopped. */
    public void abandon(int job) {
        open.values().removeIf(partial -> partial.job == job);
    }

    private static final class Partial {
        final int job;
        final ByteArrayOutputStream data = new ByteArrayOutputStream();
        int entered;

        Partial(int job) {
            this.job = job;
        }
    }
}
