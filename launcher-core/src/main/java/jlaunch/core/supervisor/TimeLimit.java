package jlaunch.core.supervisor;

import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.platform.io.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * {@code --timeout}: when the time is up, asks the nodes where the ranks stand, and ends the job with that answer. The limit
 * is on the ranks: once they have ended, their output may take as long as it likes. One launch of many shares its reader with
 * the others, so its clock also stops while that reader holds it up.
 */
final class TimeLimit {
    private static final int SURVEY_MILLIS = 1000;

    /** The least by which a limit is put off, so that a long hold is not looked at all the time. */
    private static final int LEAST_DELAY_MILLIS = 100;

    private final Job job;
    private final long millis;
    private final Deadline deadline;
    private @Nullable Survey survey;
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
        survey = null;
    }

    void answered(int node, Event.Standing standing) {
        if (survey != null) {
            survey.add(node, standing);
            if (survey.isComplete()) {
                timeUp(survey);
            }
        }
    }

    void endedOn(World world, String host) {
        if (survey != null) {
            survey.endedOn(world, host);
        }
    }

    private void ask() {
        long owed = job.session.shared() ? job.output.heldMillis() - putOffMillis : 0;
        if (owed > 0) {
            long delay = Math.max(owed, LEAST_DELAY_MILLIS);
            putOffMillis += delay;
            deadline.set(delay, this::ask);
            return;
        }
        Survey asked = new Survey(job.worlds.all());
        survey = asked;
        job.worlds.send(new Command.Survey(job.id));
        deadline.set(asked.isComplete() ? 0 : SURVEY_MILLIS, () -> timeUp(asked));
    }

    private void timeUp(Survey answers) {
        clear();
        if (answers.foundRanks() || job.starter.isBusy() || job.worlds.count() > answers.worldCount()) {
            String waiting = job.output
                    .awaitedFile()
                    .map(name -> "; still waiting to open " + name)
                    .orElse(job.output.isBackedUp() ? "; output was waiting for its reader" : "");
            job.timeUp("the time limit of " + millis / 1000 + " s is up: " + answers.describe() + waiting);
        }
    }
}
