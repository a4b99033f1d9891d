package jlaunch.core.tasks;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.ByteText;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.Caller;
import jlaunch.core.cli.Json;
import jlaunch.core.cli.Layout;
import jlaunch.core.cli.Option;
import jlaunch.core.cli.Options;
import jlaunch.core.cli.TaskLines;
import jlaunch.core.cluster.SlotScheduler;
import jlaunch.core.map.Pool;
import jlaunch.core.mode.Frontend;
import jlaunch.core.mode.Mode;
import jlaunch.core.output.RankPattern;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.site.Site;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.ProgramSearch;
import jlaunch.platform.linux.Signals;

/**
 * {@code jlaunch --explain --tasks}: checks a task file as a run would, and lists what would become of each task. It
 * starts no proxy and writes no file. The list goes out as it is made, as it may be larger than the heap.
 */
public final class DryRun implements Mode {
    private static final int BUFFER = 64 << 10;

    private final Frontend frontend;
    private final Pool pool;
    private final SlotScheduler scheduler;
    private final Sweep sweep;
    private final boolean json;
    private final StringBuilder out = new StringBuilder();
    private int toRun;
    private int doubtful;
    private int listed;
    private int errno;

    public DryRun(Frontend frontend, Options options, Caller caller, Site site) {
        this.frontend = frontend;
        json = Json.isWanted("--explain", options.value(Option.EXPLAIN).orElse(""));
        pool = frontend.resources(options, caller, site, Layout.hosts(options)).pool();
        scheduler = new SlotScheduler(pool, SlotScheduler.Policy.TASKS);
        TaskRules rules = TaskRules.read(options, new TaskLines(options, caller, site));
        String path = options.value(Option.TASKS).orElseThrow();
        sweep = new Sweep(path.equals("-") ? "stdin" : path, Sweep.read(path), rules, rules.history());
        sweep.check(scheduler);
    }

    @Override
    public void start() {
        out.append(
                json
                        ? "{\"slots\": " + Json.text(pool.slots()) + ", \"tasks\": ["
                        : "Slots: " + pool.totalSlots() + " on "
                                + Hostlist.fold(pool.slots().keySet()) + "\n");
        int total = sweep.check(scheduler, this::runs, this::skips);
        out.append(
                json
                        ? "]}\n"
                        : total + (total == 1 ? " task: " : " tasks: ") + toRun + " to run, " + (total - toRun)
                                + " to skip" + (doubtful > 0 ? ", " + doubtful + " with a problem" : "") + "\n");
        write();
        frontend.end(statusAfter(errno));
    }

    /** The exit status of a mode whose writing to stdout ended with this errno, or 0. */
    static int statusAfter(int errno) {
        if (errno != 0 && errno != Errno.EPIPE) {
            throw LaunchException.system("cannot write stdout: " + Errno.text(errno));
        }
        return errno == 0 ? 0 : 128 + Signals.PIPE;
    }

    private void runs(Task task, int ranks) {
        if (errno != 0) {
            return;
        }
        LaunchRequest request = sweep.rules().request(task, false);
        String directory = request.apps().getFirst().directory();
        Optional<String> stdin = TaskRules.input(task);
        Optional<String> stdout = request.output().outFiles().map(RankPattern::text);
        List<String> problems = problems(task, request);
        toRun++;
        doubtful += problems.isEmpty() ? 0 : 1;
        if (json) {
            list(Json.text(Json.object(
                    "number", task.number(),
                    "line", task.line().lineNumber(),
                    "action", "run",
                    "ranks", ranks,
                    "command", task.command().text(),
                    "directory", directory,
                    "stdin", stdin.orElse(null),
                    "stdout", stdout.orElse(null),
                    "stderr", request.output().errFiles().map(RankPattern::text).orElse(null),
                    "problems", problems)));
            return;
        }
        list(task.line().name() + ": " + ranks + (ranks == 1 ? " rank: " : " ranks: ")
                + task.command().text() + "\n"
                + (directory.equals(request.caller().directory()) ? "" : "  in " + directory + "\n")
                + stdin.map(path -> "  stdin " + path + "\n").orElse("")
                + stdout.map(path -> "  stdout " + path + "\n").orElse("")
                + String.join(
                        "",
                        problems.stream().map(it -> "  problem: " + it + "\n").toList()));
    }

    private void skips(Intake.Skipped task) {
        String past = task.past() == History.Past.FAILED ? "failed" : "succeeded";
        list(
                json
                        ? Json.text(Json.object(
                                "number",
                                task.number(),
                                "line",
                                task.line().lineNumber(),
                                "action",
                                "skip",
                                "earlier",
                                past))
                        : task.line().name() + ": skipped, as it has " + past + "\n");
    }

    /** What is missing on this machine, now. Another node may have it, or it may yet be made. */
    private static List<String> problems(Task task, LaunchRequest request) {
        List<String> problems = new ArrayList<>();
        for (App app : request.apps()) {
            ProgramSearch found = app.findProgram(request.caller().directory());
            if (!new File(app.directory()).isDirectory()
                    && !TaskRules.ownDirectories(task).contains(app.directory())) {
                problems.add("there is no directory " + app.directory() + " here");
            } else if (found.errno() != 0) {
                problems.add("cannot run " + app.arguments().getFirst() + " here: " + found.why());
            }
        }
        TaskRules.input(task)
                .filter(path -> !new File(path).canRead() || new File(path).isDirectory())
                .ifPresent(path -> problems.add("cannot read " + path));
        return problems;
    }

    private void list(String entry) {
        out.append(json && listed++ > 0 ? ",\n" : "").append(entry);
        if (out.length() >= BUFFER) {
            write();
        }
    }

    private void write() {
        byte[] bytes = ByteText.encode(out.toString());
        out.setLength(0);
        if (errno == 0) {
            errno = -Fd.writeFully(frontend.console().streams().out(), bytes, 0, bytes.length);
        }
    }
}
