package jlaunch.core.tasks;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/**
 * Where the tasks of a log lie in a timeline: a row for each slot, host by host, and the runs end to end, without the
 * time between them. It covers the last run without {@code --resume} that finished a task, and those that resumed it.
 *
 * <p>The log is gone through again for each use, so memory grows with the slots and not with the tasks. Format 1 names no
 * slots; its tasks get a row each, among the rows of a host that is called {@link #UNNAMED}.
 */
final class TimelineLayout {
    static final String UNNAMED = "tasks";

    /** A task on some rows, in milliseconds from the timeline's start. */
    record Bar(TaskRecord task, int row, int rows, long start, long end) {}

    /** A host's rows. */
    record Host(String name, int row, int rows) {}

    private static final class Span {
        long first = Long.MAX_VALUE;
        long last = Long.MIN_VALUE;
        long offset;
    }

    private final Consumer<LogFormat.Reader> log;
    private final Map<Integer, Span> spans = new HashMap<>();
    private final Map<String, Host> hosts = new HashMap<>();
    private final List<Long> resumptions = new ArrayList<>();
    private int firstRun;
    private long millis;
    private int rows;
    private long tasks;
    private long failures;

    /** {@code log} plays the log to a reader, each time alike. */
    TimelineLayout(Consumer<LogFormat.Reader> log) {
        this.log = log;
        findFirstRun();
        Map<String, Integer> slots = new HashMap<>();
        List<Long> lanes = new ArrayList<>();
        forEachRecord((task, run) -> {
            tasks++;
            failures += task.status() == 0 ? 0 : 1;
            Span span = spans.computeIfAbsent(run, _ -> new Span());
            span.first = Math.min(span.first, task.startMillis());
            span.last = Math.max(span.last, task.startMillis() + Math.max(task.millis(), 1));
            slotsOf(task, lanes).forEach(it -> slots.merge(it.host(), it.first() + it.count(), Math::max));
        });
        spans.keySet().stream().sorted().map(spans::get).forEach(span -> {
            if (millis > 0) {
                resumptions.add(millis);
            }
            span.offset = millis - span.first;
            millis += span.last - span.first;
        });
        // Shorter names first, so that n9 comes before n10.
        slots.keySet().stream()
                .sorted(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
                .forEach(name -> {
                    Host host = new Host(name, rows, slots.getOrDefault(name, 0));
                    hosts.put(name, host);
                    rows += host.rows;
                });
    }

    long tasks() {
        return tasks;
    }

    long failures() {
        return failures;
    }

    long millis() {
        return millis;
    }

    int rows() {
        return rows;
    }

    /** From the top. */
    List<Host> hosts() {
        return hosts.values().stream()
                .sorted(Comparator.comparingInt(Host::row))
                .toList();
    }

    /** The times at which a run was resumed. */
    List<Long> resumptions() {
        return resumptions;
    }

    void forEachBar(Consumer<Bar> action) {
        List<Long> lanes = new ArrayList<>();
        forEachRecord((task, run) -> {
            long start = task.startMillis() + spans.getOrDefault(run, new Span()).offset;
            for (SlotList.Run slots : slotsOf(task, lanes)) {
                Host host = hosts.get(slots.host());
                if (host != null) {
                    long end = start + Math.max(task.millis(), 0);
                    action.accept(new Bar(task, host.row + slots.first(), slots.count(), start, end));
                }
            }
        });
    }

    /** {@code lanes} has the time at which each unnamed row was last left. Records come in the order of their ends. */
    private static List<SlotList.Run> slotsOf(TaskRecord task, List<Long> lanes) {
        List<SlotList.Run> named = SlotList.parse(task.slots());
        if (!named.isEmpty()) {
            return named;
        }
        int best = lanes.size();
        for (int lane = 0; lane < lanes.size(); lane++) {
            if (lanes.get(lane) <= task.startMillis() && (best == lanes.size() || lanes.get(lane) > lanes.get(best))) {
                best = lane;
            }
        }
        if (best == lanes.size()) {
            lanes.add(0L);
        }
        lanes.set(best, task.startMillis() + task.millis());
        return List.of(new SlotList.Run(UNNAMED, best, 1));
    }

    private void findFirstRun() {
        log.accept(new LogFormat.Reader() {
            int runs;
            int lastFresh;

            @Override
            public void began(LogFormat.Run run) {
                runs++;
                lastFresh = run == LogFormat.Run.RESUMED ? lastFresh : runs;
            }

            @Override
            public void finished(TaskRecord record) {
                firstRun = lastFresh;
            }
        });
    }

    /** Gives each record that is shown, with the number of its run. */
    private void forEachRecord(ObjIntConsumer<TaskRecord> action) {
        log.accept(new LogFormat.Reader() {
            int runs;

            @Override
            public void began(LogFormat.Run run) {
                runs++;
            }

            @Override
            public void finished(TaskRecord record) {
                if (runs >= firstRun) {
                    action.accept(record, runs);
                }
            }
        });
    }
}
