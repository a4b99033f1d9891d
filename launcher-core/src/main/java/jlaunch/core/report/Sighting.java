package jlaunch.core.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import jlaunch.api.Hostlist;
import jlaunch.control.protocol.Phase;
import jlaunch.control.protocol.Standings.Activity;
import jlaunch.control.protocol.Standings.Standing;
import jlaunch.core.cli.Json;
import jlaunch.platform.linux.Sizes;
import org.jspecify.annotations.Nullable;

/**
 * Where the ranks of one job stood at a moment.
 *
 * @param silent the hosts that did not answer
 */
public record Sighting(List<Seen> ranks, List<String> silent) {
    /** Ranks that compute may all be in different places. The rarest and the commonest stacks say the most. */
    private static final int RAREST = 12;

    private static final int COMMONEST = 4;

    public record Seen(String host, Standing standing) {
        int world() {
            return standing.world();
        }

        int rank() {
            return standing.rank();
        }
    }

    public Sighting {
        ranks = ranks.stream()
                .sorted(Comparator.comparingInt(Seen::world).thenComparingInt(Seen::rank))
                .toList();
    }

    /** Whether any rank was alive, or may have been. */
    public boolean hasLiveRanks() {
        return !silent.isEmpty() || ranks.stream().anyMatch(seen -> seen.standing.phase() != Phase.ENDED);
    }

    /** "ranks 0-2 running; rank 3 not yet initialised". */
    public String phases() {
        List<String> parts = new ArrayList<>();
        List<List<Seen>> groups = groups(ranks, seen -> seen.standing.phase());
        groups.sort(
                Comparator.comparingInt((List<Seen> group) -> group.getFirst().world())
                        .thenComparing(group -> group.getFirst().standing.phase()));
        groups.forEach(group -> parts.add(name(group, Runs::brief) + " "
                + group.getFirst().standing.phase().label()));
        if (!silent.isEmpty()) {
            parts.add("no answer from " + Hostlist.fold(silent));
        }
        return parts.isEmpty() ? "no rank was running" : String.join("; ", parts);
    }

    /** The merged stacks, the odd ones out first; then the state and pid of each rank that has none, and why. */
    public List<String> stacks() {
        List<List<String>> rows = new ArrayList<>();
        for (List<Seen> group : byStack()) {
            Seen first = group.getFirst();
            String where =
                    " (" + first.host + ", pid " + first.standing.activity().pid() + ")";
            rows.add(List.of(
                    name(group, Runs::brief) + (group.size() == 1 ? where : ""),
                    String.join(" <- ", first.standing.stack().frames()) + remarkable(first.standing.activity())));
        }
        int surplus = rows.size() - RAREST - COMMONEST;
        if (surplus > 1) {
            rows.subList(RAREST, RAREST + surplus).clear();
            rows.add(RAREST, List.of("...", surplus + " more stacks"));
        }
        List<String> lines = new ArrayList<>(Table.lines(rows));
        Map<String, List<Seen>> lacking = new LinkedHashMap<>();
        for (Seen seen : ranks) {
            String why = seen.standing.stack().whyNone();
            if (!why.isEmpty()) {
                lacking.computeIfAbsent(why, _ -> new ArrayList<>()).add(seen);
            }
        }
        lacking.forEach((why, group) -> {
            lines.add("no stack for these ranks: " + why);
            lines.addAll(states(group));
        });
        return lines;
    }

    /** A row for each live rank, under a heading. */
    public List<String> table() {
        List<List<String>> rows = new ArrayList<>();
        for (Seen seen : ranks) {
            Activity process = seen.standing.activity();
            if (!process.state().isEmpty()) {
                rows.add(List.of(
                        (seen.world() == 0 ? "" : seen.world() + ":") + seen.rank(),
                        seen.host,
                        Integer.toString(process.pid()),
                        process.cpus(),
                        Sizes.text(process.residentKib() << 10),
                        Sizes.text(process.peakKib() << 10),
                        Table.seconds(process.cpuMillis()),
                        process.state()));
            }
        }
        if (!rows.isEmpty()) {
            rows.addFirst(List.of("rank", "host", "pid", "CPUs", "memory", "peak", "CPU time", "state"));
        }
        return Table.lines(rows);
    }

    public Map<String, @Nullable Object> json() {
        return Json.object(
                "stacks",
                byStack().stream()
                        .map(group -> Json.object(
                                "world", group.getFirst().world(),
                                "ranks", group.stream().map(Seen::rank).toList(),
                                "frames", group.getFirst().standing.stack().frames()))
                        .toList(),
                "ranks",
                ranks.stream().map(Sighting::json).toList(),
                "silent_hosts",
                silent);
    }

    private static Map<String, @Nullable Object> json(Seen seen) {
        Activity process = seen.standing.activity();
        Map<String, @Nullable Object> rank = Json.object(
                "world",
                seen.world(),
                "rank",
                seen.rank(),
                "host",
                seen.host,
                "phase",
                seen.standing.phase().key());
        if (!process.state().isEmpty()) {
            rank.putAll(Json.object(
                    "pid",
                    process.pid(),
                    "state",
                    process.state(),
                    "cpus",
                    process.cpus(),
                    "memory_bytes",
                    process.residentKib() << 10,
                    "peak_memory_bytes",
                    process.peakKib() << 10,
                    "cpu_seconds",
                    process.cpuMillis() / 1000.0));
        }
        if (!seen.standing.stack().whyNone().isEmpty()) {
            rank.put("no_stack", seen.standing.stack().whyNone());
        }
        return rank;
    }

    private List<List<Seen>> byStack() {
        List<List<Seen>> groups = groups(
                ranks.stream()
                        .filter(seen -> !seen.standing.stack().frames().isEmpty())
                        .toList(),
                seen -> List.of(seen.standing.stack(), remarkable(seen.standing.activity())));
        groups.sort(Comparator.comparingInt(List::size));
        return groups;
    }

    /** Whether a rank runs or sleeps in a call is chance, but one that is stopped is what the others wait for. */
    private static String remarkable(Activity process) {
        return process.state().equals(Activity.STOPPED) ? " (stopped)" : "";
    }

    private static List<String> states(List<Seen> ranks) {
        List<List<String>> rows = new ArrayList<>();
        for (List<Seen> group : groups(
                ranks, seen -> List.of(seen.host, seen.standing.activity().state()))) {
            List<Integer> pids =
                    group.stream().map(seen -> seen.standing.activity().pid()).toList();
            rows.add(List.of(
                    name(group, Runs::all) + " (" + group.getFirst().host + (pids.size() == 1 ? ", pid " : ", pids ")
                            + Runs.all(pids) + ")",
                    group.getFirst().standing.activity().state()));
        }
        return Table.lines(rows);
    }

    /** The ranks of one world that are alike in something, in the order of each group's first. */
    private static List<List<Seen>> groups(List<Seen> ranks, Function<Seen, Object> key) {
        Map<List<Object>, List<Seen>> groups = new LinkedHashMap<>();
        for (Seen seen : ranks) {
            groups.computeIfAbsent(List.of(seen.world(), key.apply(seen)), _ -> new ArrayList<>())
                    .add(seen);
        }
        return new ArrayList<>(groups.values());
    }

    private static String name(List<Seen> group, Function<List<Integer>, String> runs) {
        int world = group.getFirst().world();
        return (group.size() == 1 ? "rank " : "ranks ")
                + runs.apply(group.stream().map(Seen::rank).toList())
                + (world == 0 ? "" : " of spawned world " + world);
    }
}
