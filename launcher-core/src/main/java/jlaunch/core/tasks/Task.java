package jlaunch.core.tasks;

import jlaunch.core.cli.ShellWords;
import jlaunch.core.plan.LaunchRequest;

/**
 * A line of tasks that is to be run.
 *
 * @param request as the line has it, before the task's number is filled in
 * @param logged whether the log has an outcome under its number, which ceases to hold when it starts
 */
record Task(TaskReader.Line line, ShellWords.Command command, LaunchRequest request, boolean logged)
        implements Intake.Item {
    @Override
    public int number() {
        return line.number();
    }
}
