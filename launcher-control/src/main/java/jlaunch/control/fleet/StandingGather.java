package jlaunch.control.fleet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.Standings;
import jlaunch.platform.io.EventLoop;

/**
 * Merges the answers to a survey on their way up through a relay. It holds them for a moment, and not until all have
 * come, so that a node that has frozen does not take its branch's answers with it.
 */
public final class StandingGather {
    private static final int HOLD_MILLIS = 50;

    private final EventLoop loop;
    private final Consumer<Event.Standing> up;
    private final Map<List<Integer>, List<Standings>> held = new HashMap<>();

    public StandingGather(EventLoop loop, Consumer<Event.Standing> up) {
        this.loop = loop;
        this.up = up;
    }

    public void add(Event.Standing answer) {
        int job = answer.job();
        int survey = answer.survey();
        List<Standings> parts = held.computeIfAbsent(List.of(job, survey), _ -> new ArrayList<>());
        parts.add(answer.standings());
        if (parts.size() == 1) {
            loop.after(HOLD_MILLIS, () -> {
                held.remove(List.of(job, survey));
                up.accept(new Event.Standing(job, survey, Standings.merge(parts)));
            });
        }
    }
}
