package jlaunch.core.job;

import java.util.List;

/**
 * How a launch ended. Nothing of it is running any more, and its output has been written.
 *
 * @param status what {@code jlaunch} exits with: 0, or that of the first failure
 * @param messages for the user: the failure with its rank, host and cause, then any hints; none after success
 * @param stderrTail the last of what the ranks wrote to stderr, if the launch failed
 * @param interrupted whether a signal asked the ranks to end, whatever they then exited with
 */
public record Outcome(int status, List<String> messages, String stderrTail, boolean interrupted) {
    public static final int TIMED_OUT = 124;

    public boolean succeeded() {
        return status == 0;
    }
}
