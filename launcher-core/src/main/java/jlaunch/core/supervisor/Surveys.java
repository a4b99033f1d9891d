package jlaunch.core.supervisor;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.Standings;
import jlaunch.control.protocol.Standings.Standing;
import jlaunch.core.report.Sighting;
import jlaunch.platform.io.Deadline;

/**
 * Asks a job's nodes where its ranks stand, in two rounds. A proxy answers the first at once, from what it knows. Only
 * those that have are then asked for stacks, so that a frozen node costs a second and not the time allowed for stacks.
 */
final class Surveys {
    private static final int GLANCE_MILLIS = 1000;

    /** The nodes' own deadline, and time for their answers to arrive. */
    private static final int STACK_MILLIS = Standings.STACK_MILLIS + 2000;

    private final Job job;
    private final Map<Integer, Round> open = new HashMap<>();
    private int rounds;

    Surveys(Job job) {
        this.job = job;
    }

    /** What the first round found, and the way to the second. */
    final class Glance {
        private final Map<List<Integer>, Standing> ranks = new LinkedHashMap<>();
        private final Set<Integer> answered = new TreeSet<>();
        private final Set<Integer> silent = new TreeSet<>();

        Sighting sighting() {
            List<Sighting.Seen> seen = new ArrayList<>();
            for (Standing rank : ranks.values()) {
                seen.add(new Sighting.Seen(job.worlds.get(rank.world()).hostOf(rank.rank()), rank));
            }
            return new Sighting(seen, silent.stream().map(job.worlds::host).toList());
        }

        void withStacks(Consumer<Sighting> done) {
            List<Integer> nodes = answered.stream().filter(job.worlds::runOn).toList();
            new Round(this, nodes, true, () -> done.accept(sighting())).start();
        }
    }

    void glance(Consumer<Glance> done) {
        Set<Integer> nodes = new TreeSet<>();
        for (World world : job.worlds.all()) {
            Ints.asList(world.nodes).stream().filter(world::runsOn).forEach(nodes::add);
        }
        Glance glance = new Glance();
        new Round(glance, nodes, false, () -> done.accept(glance)).start();
    }

    void answered(Event.Standing answer) {
        Round round = open.get(answer.survey());
        if (round != null) {
            round.add(answer.standings());
        }
    }

    /** No more answers will come. */
    void close() {
        if (!open.isEmpty()) {
            List.copyOf(open.values()).forEach(Round::finish);
        }
    }

    private final class Round {
        private final int number = ++rounds;
        private final Glance found;
        private final Set<Integer> awaited;
        private final boolean stacks;
        private final Runnable done;
        private final Deadline deadline = new Deadline(job.session.loop());

        Round(Glance found, Collection<Integer> nodes, boolean stacks, Runnable done) {
            this.found = found;
            this.stacks = stacks;
            this.done = done;
            awaited = new TreeSet<>(nodes);
        }

        void start() {
            if (awaited.isEmpty() || job.hasLeft()) {
                done.run();
                return;
            }
            open.put(number, this);
            job.session.cluster().send(Ints.toArray(awaited), new Command.Survey(job.id, number, stacks));
            deadline.set(stacks ? STACK_MILLIS : GLANCE_MILLIS, this::finish);
        }

        void add(Standings answer) {
            answer.ranks().forEach(rank -> found.ranks.put(List.of(rank.world(), rank.rank()), rank));
            found.answered.addAll(answer.nodes());
            answer.nodes().forEach(awaited::remove);
            if (awaited.isEmpty()) {
                finish();
            }
        }

        void finish() {
            open.remove(number);
            deadline.clear();
            awaited.stream().filter(job.worlds::runOn).forEach(found.silent::add);
            done.run();
        }
    }
}
