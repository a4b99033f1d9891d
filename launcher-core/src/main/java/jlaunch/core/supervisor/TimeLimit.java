package jlaunch.core.supervisor;

import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.core.job.Outcome;
import jlaunch.platform.io.Deadline;
import org.jspecify.annotations.Nullable;

/** {@code --timeout}: when the time is up, asks the nodes where the ranks stand, and ends the job with that answer. */
final class TimeLimit {
    private static final int SURVEY_MILLIS = 1000;

    private final Job job;
    private final long millis;
    private final Deadline deadline;
    private @Nullable Survey survey;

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

    private void ask() {
        Survey asked = new Survey(job.worlds.all());
        survey = asked;
        job.worlds.send(new Command.Survey(job.id));
        deadline.set(asked.isComplete() ? 0 : SURVEY_MILLIS, () -> timeUp(asked));
    }

    private void timeUp(Survey answers) {
        clear();
        job.failNow(
                Cause.TIME_LIMIT,
                Outcome.TIMED_OUT,
                "the time limit of " + millis / 1000 + " s is up: " + answers.describe());
    }
}
