package jlaunch.core.supervisor;

import java.util.List;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.RankEnd;
import jlaunch.core.plan.LaunchRequest.UsageFormat;
import jlaunch.platform.io.Deadline;

/**
 * Adds up what a job's ranks used. With {@code --usage} it also hands each rank's figures to the session's
 * {@link Overview}, and has each node read its network counters before its ranks start and after they have ended.
 */
public final class Meter {
    private static final int COUNT_MILLIS = 2000;

    private final Job job;
    private final UsageFormat format;
    private final Deadline deadline;
    private long cpuMillis;
    private long peakKib;
    private int awaited;

    Meter(Job job) {
        this.job = job;
        format = job.request.supervision().usage();
        deadline = new Deadline(job.session.loop());
    }

    /** Of all ranks that have ended. */
    public long cpuMillis() {
        return cpuMillis;
    }

    /** The largest of their peaks, which for small ranks is an upper bound. */
    public long peakKib() {
        return peakKib;
    }

    void starting(World world) {
        count(world.nodes);
    }

    void ended(int node, World world, List<RankEnd> ends) {
        for (RankEnd end : ends) {
            cpuMillis += end.cpuMillis();
            peakKib = Math.max(peakKib, end.peakKib());
        }
        if (format != UsageFormat.NONE && world.runsOn(node)) {
            report(world, world.spec.map().ranksOn(world.indexOf(node)), ends);
            count(new int[] {node});
        }
    }

    private void report(World world, List<Integer> ranks, List<RankEnd> ends) {
        String task = job.name().isEmpty() ? "" : job.name() + ", ";
        for (int i = 0; i < ends.size(); i++) {
            int rank = ranks.get(i);
            if (ends.get(i).hasRun()) {
                job.session.overview().usage(format).addRank(ends.get(i), () -> task + world.describe(rank));
            }
        }
        job.session
                .overview()
                .usage(format)
                .addSpan(job.startMillis(), job.session.loop().wallMillis());
    }

    void counted(int node, Event.Counters reading) {
        job.session.overview().usage(format).addReading(job.worlds.host(node), reading.counters());
        if (awaited > 0 && --awaited == 0) {
            deadline.expire();
        }
    }

    /** Whether the job must still hear from its nodes. */
    boolean isWaiting() {
        return awaited > 0;
    }

    private void count(int[] nodes) {
        if (format != UsageFormat.NONE) {
            awaited += nodes.length;
            job.session.cluster().send(nodes, new Command.ReadCounters(job.id));
            deadline.set(COUNT_MILLIS, () -> {
                awaited = 0;
                job.checkEnd();
            });
        }
    }
}
