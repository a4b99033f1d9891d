package jlaunch.core.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Words;
import jlaunch.core.cli.Json;
import org.jspecify.annotations.Nullable;

/**
 * What a launch tells {@code --inspect}.
 *
 * @param progress of a run of tasks, which has taken only the next few of those that wait from its file
 */
public record View(List<Entry> jobs, Optional<String> progress) {
    private static final int MOST_WAITING = 10;

    /**
     * One job.
     *
     * @param name empty unless it is one of many
     * @param sighting absent while it waits to start
     */
    public record Entry(String name, List<String> command, long millis, Optional<Sighting> sighting) {}

    public String text() {
        List<String> lines = new ArrayList<>();
        progress.ifPresent(lines::add);
        List<Entry> waiting = new ArrayList<>();
        for (Entry job : jobs) {
            job.sighting.ifPresentOrElse(
                    seen -> {
                        lines.add(title(job) + "running for " + Table.seconds(job.millis) + ": " + seen.phases());
                        seen.stacks().forEach(line -> lines.add("  " + line));
                        seen.table().forEach(line -> lines.add("  " + line));
                    },
                    () -> waiting.add(job));
        }
        waiting.stream()
                .limit(MOST_WAITING)
                .forEach(job -> lines.add(title(job) + "waiting for slots or nodes for " + Table.seconds(job.millis)));
        if (waiting.size() > MOST_WAITING) {
            lines.add("more are waiting");
        }
        return String.join("\n", lines) + "\n";
    }

    public String json() {
        return Json.text(Json.object(
                        "progress",
                        progress.orElse(null),
                        "jobs",
                        jobs.stream().map(View::json).toList()))
                + "\n";
    }

    private static String title(Entry job) {
        return job.name.isEmpty() ? "" : job.name + ", " + Words.excerpt(String.join(" ", job.command)) + ", ";
    }

    private static Map<String, @Nullable Object> json(Entry job) {
        Map<String, @Nullable Object> object = Json.object(
                "name",
                job.name.isEmpty() ? null : job.name,
                "command",
                job.command,
                "state",
                job.sighting.isPresent() ? "running" : "waiting",
                "seconds",
                job.millis / 1000.0);
        job.sighting.ifPresent(seen -> object.putAll(seen.json()));
        return object;
    }
}
