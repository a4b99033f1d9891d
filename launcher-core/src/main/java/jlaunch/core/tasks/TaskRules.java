package jlaunch.core.tasks;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.control.protocol.App;
import jlaunch.core.cli.Option;
import jlaunch.core.cli.Options;
import jlaunch.core.cli.TaskLines;
import jlaunch.core.output.OutputRequest;
import jlaunch.core.output.RankPattern;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.tasks.History.Past;
import jlaunch.platform.linux.ProgramSearch;

/**
 * How the tasks of a run are to be run.
 *
 * @param outputDirectory where each task's {@code N.out} and {@code N.err} go
 */
record TaskRules(
        TaskLines lines,
        Optional<String> outputDirectory,
        Optional<String> log,
        Optional<Resume> resume,
        int retries,
        boolean failFast) {

    /**
     * What {@code --resume} runs besides the tasks that have not finished.
     *
     * @param failed those that failed
     * @param older those that succeeded before the last run without {@code --resume}
     */
    record Resume(boolean failed, boolean older) {
        static Resume parse(String text) {
            List<String> words = Splitter.on(',').omitEmptyStrings().splitToList(Ascii.toLowerCase(text));
            if (!List.of("failed", "older").containsAll(words)) {
                throw LaunchException.input("it takes =failed, =older, both or nothing, not " + Words.excerpt(text));
            }
            return new Resume(words.contains("failed"), words.contains("older"));
        }
    }

    static TaskRules read(Options options, TaskLines lines) {
        for (Option files : List.of(Option.OUT_FILE, Option.ERR_FILE)) {
            if (options.value(files).filter(pattern -> !pattern.contains("%n")).isPresent()) {
                throw LaunchException.input(files.spelling()
                        + " needs %n, the task's number, or the tasks would overwrite each other's output");
            }
        }
        Optional<String> log = options.value(Option.TASK_LOG)
                .or(() -> options.value(Option.TASKS).filter(TaskRules::isFile).map(path -> path + ".jlaunch-log"));
        if (log.isEmpty() && options.has(Option.RESUME)) {
            throw LaunchException.input("--resume needs --task-log when the tasks come from a stream");
        }
        return new TaskRules(
                lines,
                options.value(Option.TASK_OUTPUT),
                log,
                options.value(Option.RESUME, Resume::parse),
                options.number(Option.RETRIES, 0, 1000).orElse(0),
                options.has(Option.FAIL_FAST));
    }

    /** One that is missing counts as a file, so that its absence is what gets reported. */
    private static boolean isFile(String path) {
        boolean descriptor = path.startsWith("/proc/") || (path.startsWith("/dev/") && !path.startsWith("/dev/shm/"));
        return !path.equals("-") && !descriptor && (new File(path).isFile() || !new File(path).exists());
    }

    /** Reads the log. */
    History history() {
        return log.map(LogFile::read).orElseGet(History::new);
    }

    boolean skips(Past past) {
        return resume.isPresent()
                && switch (past) {
                    case SUCCEEDED -> true;
                    case SUCCEEDED_BEFORE -> !resume.get().older;
                    case FAILED -> !resume.get().failed;
                    case NOT_RUN, CHANGED -> false;
                };
    }

    /** The launch of a task. It adds to files that it has {@code opened} in this run, and sets any others aside. */
    LaunchRequest request(Task task, boolean opened) {
        LaunchRequest request = task.request();
        OutputRequest asked = request.output();
        String number = Integer.toString(task.number());
        OutputRequest output = new OutputRequest(
                asked.label().map(label -> label.forTask(number)),
                asked.outFiles().or(() -> ownFile(".out")).map(files -> files.forTask(number)),
                asked.errFiles().or(() -> ownFile(".err")).map(files -> files.forTask(number)),
                asked.merge(),
                opened ? OutputRequest.Existing.APPEND : OutputRequest.Existing.SET_ASIDE,
                asked.makesFolders(),
                asked.copies());
        List<App> apps = new ArrayList<>();
        for (App app : request.apps()) {
            apps.add(app.inDirectory(numbered(app.directory(), task)));
        }
        return request.withApps(apps, request.map()).forTask(number, output);
    }

    /** The working directories that have the task's number in them. */
    static List<String> ownDirectories(Task task) {
        List<String> directories = new ArrayList<>();
        for (App app : task.request().apps()) {
            String own = numbered(app.directory(), task);
            if (!own.equals(app.directory())) {
                directories.add(own);
            }
        }
        return directories;
    }

    /** The path of the task's stdin. */
    static Optional<String> input(Task task) {
        return task.command()
                .input()
                .map(name ->
                        numbered(ProgramSearch.resolve(task.request().caller().directory(), name), task));
    }

    /** Fills in {@code %n}, but not in the caller's own directory, which the user did not type. */
    private static String numbered(String path, Task task) {
        if (!path.contains("%n")) {
            return path;
        }
        String here = task.request().caller().directory();
        int typed = path.equals(here) || path.startsWith(here + "/") ? here.length() : 0;
        return path.indexOf("%n", typed) < 0
                ? path
                : path.substring(0, typed)
                        + String.join(
                                "%",
                                Splitter.on("%%")
                                        .splitToStream(path.substring(typed))
                                        .map(part -> part.replace("%n", Integer.toString(task.number())))
                                        .toList());
    }

    private Optional<RankPattern> ownFile(String ending) {
        return outputDirectory.map(directory -> new RankPattern(RankPattern.escape(directory) + "/%n" + ending));
    }
}
