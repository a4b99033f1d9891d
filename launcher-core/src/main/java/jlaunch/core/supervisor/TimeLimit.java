package jlaunch.core.supervisor;

import jlaunch.core.job.Outcome;
import jlaunch.core.report.Sighting;
import jlaunch.platform.io.Deadline;

/**
 * {@code --timeout}: when the time is up, asks the nodes where the ranks stand, and ends the job with that answer. The limit
 * is on the ranks: once they have ended, their output may take as long as it likes. One launch of many shares its reader with
 * the others, so its clock also stops while that reader holds it up.
 */
final class TimeLimit {
    /** The least by which a limit is put off, so that a long hold is not looked at all the time. */
    private static final int LEAST_DELAY_MILLIS = 100;

    private final Job job;
    private final long millis;
    private final Deadline deadline;
    private long putOffMillis;

    TimeLimit(Job job) {
        this.job = job;
        millis = job.request.supervision().timeoutMillis();
        deadline = new Deadline(job.session.loop());
    }

    void start() {
        if (millis > 0) {
            deadline.set(millis, this::ask);
        }
    }

    void clear() {
        deadline.clear();
    }

    private void ask() {
        long owed = job.session.shared() ? job.output.heldMillis() - putOffMillis : 0;
        if (owed > 0) {
            long delay = Math.max(owed, LEAST_DELAY_MILLIS);
            putOffMillis += delay;
            deadline.set(delay, this::ask);
            return;
        }
        int worlds = job.worlds.count();
        job.surveys.glance(glance -> timeUp(glance, worlds));
    }

    /** The verdict is given before the stacks are taken, and stands even if the ranks end meanwhile. */
    private void timeUp(Surveys.Glance glance, int worldsAsked) {
        Sighting first = glance.sighting();
        if (job.hasLeft() || !(first.hasLiveRanks() || job.starter.isBusy() || job.worlds.count() > worldsAsked)) {
            return;
        }
        String waiting = job.output
                .awaitedFile()
                .map(name -> "; still waiting to open " + name)
                .orElse(job.output.isBackedUp() ? "; output was waiting for its reader" : "");
        String message = "the time limit of " + millis / 1000 + " s is up: " + first.phases() + waiting;
        job.verdict.fail(Cause.TIME_LIMIT, Outcome.TIMED_OUT, message);
        glance.withStacks(sighting -> {
            job.verdict.elaborate(message, sighting.stacks());
            if (!job.hasLeft()) {
                job.timeUp();
            }
        });
    }
}
