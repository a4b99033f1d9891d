package jlaunch.core.tasks;

import java.io.File;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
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
import jlaunch.core.plan.KnownPrograms;
import jlaunch.core.site.Site;
import org.jspecify.annotations.Nullable;

/** {@code jlaunch --tasks}: checks every line of the file, starts all proxies once, and runs the tasks on them. */
public final class Tasks implements Mode {
    private final Frontend frontend;
    private final Resources resources;
    private final TaskRules rules;
    private final SlotScheduler scheduler;
    private final History history;
    private final Intake intake;
    private final int total;
    private final Optional<LogFile> log;
    private final boolean verbose;
    private @Nullable TaskRun run;

    public Tasks(Frontend frontend, Options options, Caller caller, Site site) {
        this.frontend = frontend;
        resources = frontend.resources(options, caller, site, Layout.hosts(options));
        rules = TaskRules.read(options, new TaskLines(options, caller, site));
        scheduler = new SlotScheduler(resources.pool(), SlotScheduler.Policy.TASKS);
        verbose = options.isOn(Option.VERBOSE);
        String path = options.value(Option.TASKS).orElseThrow();
        Optional<Snapshot> file = path.equals("-") ? Optional.empty() : Optional.of(Sweep.read(path));
        // A log is locked before it is read, but none is made for a file that turns out to be bad.
        Optional<LogFile> earlier =
                rules.log().filter(name -> new File(name).exists()).map(LogFile::new);
        earlier.filter(_ -> rules.resume().isPresent()).ifPresent(LogFile::requireResumable);
        history = rules.history();
        if (file.isPresent()) {
            Sweep sweep = new Sweep(path, file.get(), rules, history);
            total = sweep.check(scheduler);
            intake = sweep.intake();
        } else {
            total = Tally.UNKNOWN;
            LineReader.Source stdin =
                    LineReader.Source.of(frontend.console().streams().in(), "the tasks from stdin");
            intake = new Intake(new TaskReader("stdin", stdin), rules, history);
        }
        log = earlier.or(() -> rules.log().map(LogFile::new));
    }

    @Override
    public void start() {
        rules.outputDirectory().ifPresent(path -> TaskFiles.makeDirectory("--task-output", path));
        log.ifPresent(it -> it.append(LogFormat.header(rules.resume().isPresent())));
        if (rules.resume().isEmpty() && history.successes() > 0) {
            frontend.console()
                    .say("running every task, though " + rules.log().orElseThrow() + " has " + history.successes()
                            + " that succeeded; --resume would skip those");
        }
        OwnCluster cluster = frontend.open(resources, scheduler, verbose);
        run = new TaskRun(
                frontend.session(cluster, new KnownPrograms(frontend.loop()), true),
                rules,
                new TaskRun.Ports(
                        intake::batch,
                        log.<Consumer<byte[]>>map(it -> it::append),
                        resources.pool(),
                        host -> cluster.roster().entry(host).loss() != null),
                new Tally(total, frontend.loop()::nanoTime),
                frontend::end);
        cluster.onProxySignal(run::signalled);
        cluster.reach(List.copyOf(resources.pool().slots().keySet()), run::start, run::abort);
    }

    @Override
    public boolean signal(int signal) {
        Objects.requireNonNull(run).signal(signal);
        return true;
    }
}
