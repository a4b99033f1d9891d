package jlaunch.core.tasks;

import jlaunch.core.job.Outcome;
import jlaunch.core.supervisor.Cause;
import jlaunch.core.supervisor.Job;
import jlaunch.platform.linux.Signals;

/** What the end of an attempt says about its task. Only the first two are the task's own outcome, and are logged. */
enum Fate {
    SUCCEEDED,
    FAILED,
    /** It cannot be run as it is written, and has not run. */
    IMPOSSIBLE,
    /** The run was ended, by a signal, a failure under {@code --fail-fast} or the reader of its output. */
    STOPPED,
    /** Its output could not be written, and neither will the next task's. */
    OUTPUT_LOST,
    /** A node was lost under it, or one that it needs is gone. */
    NODE_LOST,
    /** A node was short of what it takes to start it. */
    NOT_STARTED,
    /** Something else of ours or of the machine failed while it ran. */
    LET_DOWN;

    /**
     * @param halted whether the run has been ending its tasks
     * @param nodeLost whether a node that the job was given is gone
     */
    static Fate of(Job job, Outcome outcome, boolean halted, boolean nodeLost) {
        // One that saved its state and exited with 0 when the allocation ended is not finished either.
        if (outcome.interrupted() || (halted && !outcome.succeeded())) {
            return STOPPED;
        } else if (job.lostOutput()) {
            return OUTPUT_LOST;
        }
        Cause cause = job.cause();
        if (cause == Cause.NONE) {
            return SUCCEEDED;
        } else if (cause == Cause.STOPPED || cause == Cause.READER_GONE) {
            return STOPPED;
        } else if (cause == Cause.MACHINE) {
            return nodeLost ? NODE_LOST : job.hasAllRanks() ? LET_DOWN : NOT_STARTED;
        } else if (cause == Cause.INPUT && !job.hasAllRanks()) {
            return IMPOSSIBLE;
        } else if (cause == Cause.TIME_LIMIT && !job.hasAllRanks()) { // It waited for a FIFO, or for a frozen node.
            return job.hasStarted() ? LET_DOWN : IMPOSSIBLE;
        }
        return nodeLost && mayBeFromOutside(outcome) ? NODE_LOST : FAILED;
    }

    /** Whether it died of a signal that a scheduler, or a node that shuts down, sends to everything. */
    static boolean mayBeFromOutside(Outcome outcome) {
        int signal = outcome.status() - 128;
        return signal == Signals.KILL || Signals.endsJobs(signal);
    }
}
