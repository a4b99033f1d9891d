package jlaunch.core.tasks;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.control.protocol.Caller;
import jlaunch.core.cli.Layout;
import jlaunch.core.cli.Option;
import jlaunch.core.cli.Options;
import jlaunch.core.cli.TaskLines;
import jlaunch.core.cluster.OwnCluster;
import jlaunch.core.cluster.Resources;
import jlaunch.core.cluster.SlotScheduler;
import jlaunch.core.mode.Frontend;
import jlaunch.core.mode.Mode;
import jlaunch.core.site.Site;
import jlaunch.core.supervisor.Session;
import org.jspecify.annotations.Nullable;

/** {@code jlaunch --tasks}: checks every line of the file, starts all proxies once, and runs the tasks on them. */
public final class Tasks implements Mode {
    private static final int MOST_ERRORS = 10;

    private final Frontend frontend;
    private final Resources resources;
    private final TaskRules rules;
    private final SlotScheduler scheduler;
    private final Optional<TextFile> file;
    private final int total;
    private final Optional<TaskLog> log;
    private final boolean verbose;
    private @Nullable TaskRun run;

    public Tasks(Frontend frontend, Options options, Caller caller, Site site) {
        this.frontend = frontend;
        resources = frontend.resources(options, caller, site, Layout.hosts(options));
        rules = TaskRules.read(options, new TaskLines(options, caller, site));
        scheduler = new SlotScheduler(resources.pool(), SlotScheduler.Policy.TASKS);
        String path = options.value(Option.TASKS).orElseThrow();
        file = path.equals("-") ? Optional.empty() : Optional.of(TextFile.read("task file", path));
        total = file.isPresent() ? check(file.get(), rules, scheduler) : -1;
        log = openLog(options, path, file, total);
        verbose = options.isOn(Option.VERBOSE);
    }

    @Override
    public void start() {
        rules.outputDirectory().ifPresent(Tasks::makeDirectory);
        log.ifPresent(TaskLog::begin);
        OwnCluster cluster = frontend.open(resources, scheduler, verbose);
        TaskStream stream = new TaskStream();
        run = new TaskRun(
                new Session(frontend.loop(), cluster, frontend.console(), true),
                rules,
                file.<TaskSource>map(TaskSource.OfFile::new).orElse(stream),
                log,
                new Tally(total),
                resources.pool().totalSlots(),
                frontend::end);
        cluster.onProxySignal(run::signalled);
        cluster.reach(List.copyOf(resources.pool().slots().keySet()), run::start, run::halt);
        if (file.isEmpty()) {
            stream.start(frontend.loop(), run::fill, run::halt);
        }
    }

    @Override
    public boolean signal(int signal) {
        Objects.requireNonNull(run).signal(signal);
        return true;
    }

    /** Returns the number of tasks, or throws the errors of the first few bad lines. */
    private static int check(TextFile file, TaskRules rules, SlotScheduler scheduler) {
        List<String> errors = new ArrayList<>();
        int[] count = {0};
        new TaskSource.OfFile(file).forEach(task -> {
            count[0]++;
            try {
                if (errors.size() < MOST_ERRORS) {
                    scheduler.check(rules.lines().read(task.words()).map());
                }
            } catch (LaunchException e) {
                errors.add(e.at(task.position()).reason());
            }
        });
        if (!errors.isEmpty()) {
            throw LaunchException.input(String.join("\njlaunch: ", errors));
        }
        return count[0];
    }

    private static Optional<TaskLog> openLog(Options options, String path, Optional<TextFile> file, int total) {
        boolean regular = file.isPresent() && new File(path).isFile() && !path.startsWith("/dev/");
        Optional<TaskLog> log = options.value(Option.TASK_LOG)
                .or(() -> Optional.of(path + ".jlaunch-log").filter(_ -> regular))
                .map(name -> new TaskLog(name, options.has(Option.RESUME)));
        if (log.isEmpty() && options.has(Option.RESUME)) {
            throw LaunchException.input("--resume needs --task-log when the tasks come from a stream");
        }
        if (log.isPresent() && file.isPresent() && options.has(Option.RESUME)) {
            new TaskSource.OfFile(file.get()).forEach(task -> {
                if (log.get().pastOf(task) == TaskLog.Past.CHANGED) {
                    throw TaskRun.changed(task.position(), log.get());
                }
            });
            if (log.get().lastSuccess() > total) {
                throw TaskRun.changed(path, log.get());
            }
        }
        return log;
    }

    private static void makeDirectory(String path) {
        File directory = new File(path);
        if (!directory.mkdirs() && !directory.isDirectory()) {
            throw LaunchException.input("--task-output: cannot make the directory " + path);
        }
    }
}
