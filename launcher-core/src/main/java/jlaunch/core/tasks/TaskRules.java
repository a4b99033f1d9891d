package jlaunch.core.tasks;

import java.util.List;
import java.util.Optional;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.core.cli.Option;
import jlaunch.core.cli.Options;
import jlaunch.core.cli.TaskLines;
import jlaunch.core.output.OutputRequest;
import jlaunch.core.output.RankPattern;
import jlaunch.core.plan.LaunchRequest;

/**
 * How the tasks of a run are to be run.
 *
 * @param outputDirectory where each task's {@code N.out} and {@code N.err} go
 * @param rerunFailed whether tasks that failed in the resumed run get another go
 */
record TaskRules(
        TaskLines lines, Optional<String> outputDirectory, int retries, boolean failFast, boolean rerunFailed) {

    static TaskRules read(Options options, TaskLines lines) {
        for (Option files : List.of(Option.OUT_FILE, Option.ERR_FILE)) {
            if (options.value(files).filter(pattern -> !pattern.contains("%n")).isPresent()) {
                throw LaunchException.input(files.spelling()
                        + " needs %n, the task's number, or the tasks would overwrite each other's output");
            }
        }
        String resume = options.value(Option.RESUME).orElse("");
        if (!resume.isEmpty() && !resume.equals("failed")) {
            throw LaunchException.input("--resume takes =failed or nothing, not " + Words.excerpt(resume));
        }
        return new TaskRules(
                lines,
                options.value(Option.TASK_OUTPUT),
                options.number(Option.RETRIES, 0, 1000).orElse(0),
                options.has(Option.FAIL_FAST),
                !resume.isEmpty());
    }

    /** The launch of a task. A later attempt adds to the files of the first. */
    LaunchRequest request(Task task, int attempt) {
        LaunchRequest request = lines.read(task.words());
        OutputRequest asked = request.output();
        String number = Integer.toString(task.number());
        OutputRequest output = new OutputRequest(
                asked.label().map(label -> label.forTask(number)),
                asked.outFiles().or(() -> ownFile(".out")).map(files -> files.forTask(number)),
                asked.errFiles().or(() -> ownFile(".err")).map(files -> files.forTask(number)),
                asked.merge(),
                attempt > 1);
        return request.forTask(number, output);
    }

    private Optional<RankPattern> ownFile(String ending) {
        return outputDirectory.map(directory -> new RankPattern(RankPattern.escape(directory) + "/%n" + ending));
    }
}
