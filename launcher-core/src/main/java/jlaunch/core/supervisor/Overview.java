package jlaunch.core.supervisor;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jlaunch.core.output.Console;
import jlaunch.core.plan.LaunchRequest.UsageFormat;
import jlaunch.core.report.Sighting;
import jlaunch.core.report.Usage;
import jlaunch.core.report.View;
import jlaunch.platform.io.Join;
import org.jspecify.annotations.Nullable;

/** All of a session's jobs together: those that are under way, for {@code --inspect}, and their {@code --usage}. */
public final class Overview {
    private final Set<Job> jobs = new LinkedHashSet<>();
    private @Nullable Supplier<String> progress;
    private @Nullable Usage usage;
    private boolean json;

    /** Sets the line that heads a {@link View}. */
    public void showProgress(Supplier<String> line) {
        progress = line;
    }

    /** Looks into every job that runs, and leaves it running. */
    public void look(Consumer<View> done) {
        List<Job> all = List.copyOf(jobs);
        Optional<String> heading = Optional.ofNullable(progress).map(Supplier::get);
        View.Entry[] entries = new View.Entry[all.size()];
        Join seen = new Join(all.size() + 1, () -> done.accept(new View(Arrays.asList(entries), heading)));
        for (int i = 0; i < entries.length; i++) {
            int index = i;
            Job job = all.get(i);
            long millis = job.session.loop().wallMillis() - job.startMillis();
            Consumer<Optional<Sighting>> enter = sighting -> {
                entries[index] =
                        new View.Entry(job.name(), job.request.apps().getFirst().arguments(), millis, sighting);
                seen.run();
            };
            if (job.hasStarted()) {
                job.surveys.glance(glance -> glance.withStacks(sighting -> enter.accept(Optional.of(sighting))));
            } else {
                enter.accept(Optional.empty());
            }
        }
        seen.run();
    }

    /** Prints the usage, if a job that has run asked for it. It goes to stderr, since stdout is the ranks'. */
    public void reportUsage(Console console) {
        if (usage != null && !usage.isEmpty() && json) {
            console.printToStderr(usage.json() + "\n");
        } else if (usage != null && !usage.isEmpty()) {
            console.say(String.join("\n", usage.lines()));
        }
    }

    void add(Job job) {
        jobs.add(job);
    }

    void remove(Job job) {
        jobs.remove(job);
    }

    Usage usage(UsageFormat format) {
        json = format == UsageFormat.JSON;
        usage = usage == null ? new Usage() : usage;
        return usage;
    }
}
