package jlaunch.core.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import jlaunch.control.protocol.RankEnd;
import jlaunch.control.protocol.Traffic;
import jlaunch.core.cli.Json;
import jlaunch.platform.linux.Sizes;
import org.jspecify.annotations.Nullable;

/** {@code --usage}: what the ranks of one or many jobs used, and what crossed their nodes' networks meanwhile. */
public final class Usage {
    private final Spread wall = new Spread();
    private final Spread cpu = new Spread();
    private final Spread peak = new Spread();
    private final Map<String, Readings> nodes = new TreeMap<>();
    private long cpuMillis;
    private long firstMillis = Long.MAX_VALUE;
    private long lastMillis = Long.MIN_VALUE;

    /** A node's first and latest counters, by device. */
    private record Readings(Map<String, Traffic> first, Map<String, Traffic> latest) {}

    /** {@code who} gives "rank 3 on n1". */
    public void addRank(RankEnd end, Supplier<String> who) {
        wall.add(end.wallMillis(), false, who);
        cpu.add(end.cpuMillis(), false, who);
        peak.add(end.peakKib() << 10, end.peakIsBound(), who);
        cpuMillis += end.cpuMillis();
    }

    /** When a job ran, by the wall clock. */
    public void addSpan(long startMillis, long endMillis) {
        firstMillis = Math.min(firstMillis, startMillis);
        lastMillis = Math.max(lastMillis, endMillis);
    }

    public void addReading(String host, List<Traffic> counters) {
        Readings node = nodes.computeIfAbsent(host, _ -> new Readings(new LinkedHashMap<>(), new LinkedHashMap<>()));
        for (Traffic counter : counters) {
            if (node.first.putIfAbsent(counter.device(), counter) != null) {
                node.latest.put(counter.device(), counter);
            }
        }
    }

    public boolean isEmpty() {
        return wall.count() == 0;
    }

    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        Table.lines(List.of(
                        List.of("a rank's", "least", "median", "most"),
                        row("wall time", wall, Table::seconds),
                        row("CPU time", cpu, Table::seconds),
                        row("peak memory", peak, Sizes::text)))
                .forEach(line -> lines.add("  " + line));
        List<List<String>> rows = new ArrayList<>();
        nodes.forEach((host, node) -> {
            for (Traffic crossed : crossed(node)) {
                // An idle fabric is the news; an idle interface is one of many.
                if (crossed.kind() == Traffic.Kind.FABRIC || crossed.sent() + crossed.received() > 0) {
                    LongFunction<String> amount = crossed.inPackets() ? count -> count + " packets" : Sizes::text;
                    rows.add(List.of(
                            host,
                            crossed.device() + " (" + label(crossed.kind()) + ")",
                            amount.apply(crossed.sent()),
                            amount.apply(crossed.received())));
                }
            }
        });
        if (!rows.isEmpty()) {
            rows.addFirst(List.of("node", "network", "sent", "received"));
        }
        Table.lines(rows).forEach(line -> lines.add("  " + line));
        lines.addFirst(wall.count() + (wall.count() == 1 ? " rank" : " ranks") + " used " + Table.seconds(cpuMillis)
                + " of CPU time in " + Table.seconds(lastMillis - firstMillis));
        return lines;
    }

    public String json() {
        List<Map<String, @Nullable Object>> traffic = new ArrayList<>();
        nodes.forEach((host, node) -> crossed(node)
                .forEach(crossed -> traffic.add(Json.object(
                        "host", host,
                        "device", crossed.device(),
                        "kind", label(crossed.kind()),
                        "unit", crossed.inPackets() ? "packets" : "bytes",
                        "sent", crossed.sent(),
                        "received", crossed.received()))));
        LongFunction<Number> seconds = millis -> millis / 1000.0;
        return Json.text(Json.object(
                "ranks", wall.count(),
                "wall_seconds", seconds.apply(lastMillis - firstMillis),
                "cpu_seconds", seconds.apply(cpuMillis),
                "rank_wall_seconds", json(wall, seconds),
                "rank_cpu_seconds", json(cpu, seconds),
                "rank_peak_memory_bytes", json(peak, bytes -> bytes),
                "traffic", traffic));
    }

    private static List<Traffic> crossed(Readings node) {
        return node.latest.values().stream()
                .map(latest -> latest.since(node.first.getOrDefault(latest.device(), latest)))
                .toList();
    }

    private static String label(Traffic.Kind kind) {
        return switch (kind) {
            case FABRIC -> "fabric";
            case ETHERNET -> "Ethernet";
            case IPOIB -> "IPoIB";
        };
    }

    /** Among bounds, the largest need not be that of the largest rank. */
    private static List<String> row(String name, Spread spread, LongFunction<String> unit) {
        List<String> row = new ArrayList<>(List.of(name));
        for (Spread.Value value : List.of(spread.least(), spread.median(), spread.most())) {
            row.add((value.isBound() ? "<= " : "") + unit.apply(value.amount()));
        }
        row.add(spread.most().isBound() ? "" : spread.whoHadMost());
        return row;
    }

    private static Map<String, @Nullable Object> json(Spread spread, LongFunction<Number> unit) {
        Map<String, @Nullable Object> object = Json.object();
        List<String> bounds = new ArrayList<>();
        List<String> names = List.of("least", "median", "most");
        for (Spread.Value value : List.of(spread.least(), spread.median(), spread.most())) {
            String name = names.get(object.size());
            object.put(name, unit.apply(value.amount()));
            if (value.isBound()) {
                bounds.add(name);
            }
        }
        object.put("most_by", spread.most().isBound() ? null : spread.whoHadMost());
        object.put("upper_bounds", bounds);
        return object;
    }
}
