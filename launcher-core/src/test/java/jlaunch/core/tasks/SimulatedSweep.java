package jlaunch.core.tasks;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import jlaunch.api.ByteText;
import jlaunch.core.cli.Options;
import jlaunch.core.cli.TaskLines;
import jlaunch.core.cli.Typed;
import jlaunch.core.cluster.OwnCluster;
import jlaunch.core.map.Pool;
import jlaunch.core.mode.Frontend;
import jlaunch.core.plan.KnownPrograms;
import jlaunch.core.site.Site;
import jlaunch.core.supervisor.Session;

/** A real {@link TaskRun} for the simulation, with its tasks and its log in memory. */
public final class SimulatedSweep {
    /** A task that the log has as finished. */
    public record Entry(int task, int status) {}

    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final TaskRun run;

    /** {@code disk} runs before each write to the log, and may block or throw. */
    public SimulatedSweep(
            Frontend frontend, Options options, OwnCluster cluster, Pool pool, List<String> lines, Runnable disk) {
        TaskRules rules = TaskRules.read(
                options, new TaskLines(options, Typed.request("app").caller(), Site.NONE));
        byte[] text = ByteText.encode(String.join("\n", lines));
        Intake intake = new Intake(new TaskReader("tasks", source(text)), rules, new History());
        log.writeBytes(LogFormat.header(false));
        Consumer<byte[]> append = bytes -> {
            disk.run();
            log.writeBytes(bytes);
        };
        run = new TaskRun(
                new Session(frontend.loop(), cluster, frontend.console(), new KnownPrograms(frontend.loop()), true),
                rules,
                new TaskRun.Ports(
                        intake::batch,
                        Optional.of(append),
                        pool,
                        host -> cluster.roster().entry(host).loss() != null),
                new Tally(lines.size(), frontend.loop()::nanoTime),
                frontend::end);
        cluster.onProxySignal(run::signalled);
        cluster.reach(List.copyOf(pool.slots().keySet()), run::start, run::abort);
    }

    public void signal(int signal) {
        run.signal(signal);
    }

    public List<Entry> log() {
        List<Entry> entries = new ArrayList<>();
        LogFormat.read("log", source(log.toByteArray()), new LogFormat.Reader() {
            @Override
            public void began(LogFormat.Run how) {}

            @Override
            public void finished(TaskRecord record) {
                entries.add(new Entry(record.number(), record.status()));
            }
        });
        return entries;
    }

    private static LineReader.Source source(byte[] bytes) {
        Iterator<byte[]> pieces = List.of(bytes).iterator();
        return () -> pieces.hasNext() ? pieces.next() : new byte[0];
    }
}
