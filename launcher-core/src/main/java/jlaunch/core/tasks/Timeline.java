package jlaunch.core.tasks;

import java.util.List;
import java.util.function.Predicate;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.core.cli.Option;
import jlaunch.core.cli.Options;
import jlaunch.core.mode.Frontend;
import jlaunch.core.mode.Mode;
import jlaunch.core.tasks.TimelineLayout.Bar;
import jlaunch.platform.linux.Fd;

/**
 * {@code jlaunch --timeline}: draws a log's tasks on their slots, under a graph of the slots in use. A few thousand tasks
 * get a bar each. More become shades that say how busy the slots were, so that the picture's size stays bounded. Failures
 * are drawn last and never too small to see.
 */
public final class Timeline {
    private static final int LEFT = 130;
    private static final int WIDTH = 1040;
    private static final int GRAPH_TOP = 62;
    private static final int GRAPH_HEIGHT = 56;
    private static final int TOP = GRAPH_TOP + GRAPH_HEIGHT + 14;
    private static final int MOST_HEIGHT = 640;
    private static final int TALLEST_ROW = 22;
    private static final int LINE = 14;
    private static final int MOST_BARS = 4000;
    private static final int MOST_FAILURE_BARS = 500;
    private static final int MOST_BANDS = 160;
    private static final int CELL_WIDTH = 2;
    private static final int LEAST_FAILURE = 3;
    private static final int LONGEST_HOST = 17;
    private static final int LONGEST_TIP = 200;
    private static final long MOST_MEBIBYTES = 4096;

    private static final String IDLE = "#f1f3f5";
    private static final String FAILED = "#d7301f";
    private static final List<String> SHADES = List.of("#d3e3f3", "#aecbe8", "#86b1db", "#5b93c9");
    private static final String BUSY = SHADES.getLast();
    private static final String RIGHT_ALIGNED = "text-anchor=\"end\"";
    private static final String CENTRED = "text-anchor=\"middle\"";

    /** Seconds, minutes, hours and days in round numbers, in milliseconds. */
    private static final long[] TICKS = {
        1,
        2,
        5,
        10,
        20,
        50,
        100,
        200,
        500,
        1000,
        2000,
        5000,
        10_000,
        20_000,
        30_000,
        60_000,
        120_000,
        300_000,
        600_000,
        1_200_000,
        1_800_000,
        3_600_000,
        7_200_000,
        21_600_000,
        43_200_000,
        86_400_000
    };

    private interface Strip {
        void draw(int level, int left, double top, int width);
    }

    private final TimelineLayout layout;
    private final double rowHeight;
    private final double height;
    private final boolean shaded;
    private final Svg svg;

    private Timeline(TimelineLayout layout) {
        this.layout = layout;
        rowHeight = Math.min(TALLEST_ROW, (double) MOST_HEIGHT / layout.rows());
        height = rowHeight * layout.rows();
        shaded = layout.tasks() > MOST_BARS || rowHeight < 1;
        svg = new Svg(LEFT + WIDTH + 30, TOP + (int) height + 36);
    }

    /** Prints the picture. */
    public static Mode mode(Frontend frontend, Options options) {
        String path = options.value(Option.TIMELINE).orElseThrow();
        Snapshot log = Snapshot.read("task log", path, MOST_MEBIBYTES);
        String name = path.equals("-") ? "stdin" : path;
        byte[] svg = ByteText.encode(of(name, new TimelineLayout(reader -> LogFormat.read(name, log.open(), reader))));
        return () -> frontend.end(
                DryRun.statusAfter(-Fd.writeFully(frontend.console().streams().out(), svg, 0, svg.length)));
    }

    static String of(String name, TimelineLayout layout) {
        if (layout.tasks() == 0) {
            throw LaunchException.input(name + " has no finished task");
        }
        return new Timeline(layout).draw(name);
    }

    private String draw(String name) {
        svg.box(LEFT, TOP, WIDTH, height, IDLE, "");
        if (shaded) {
            drawShades();
        } else {
            layout.forEachBar(bar -> {
                if (bar.task().status() == 0) {
                    drawBar(bar, BUSY, 0.3);
                }
            });
        }
        drawHosts();
        drawFailures();
        double busy = drawGraph();
        drawAxis();
        svg.text(LEFT, 22, name, "font-size=\"15\" font-weight=\"bold\"");
        svg.text(
                LEFT,
                42,
                layout.tasks() + (layout.tasks() == 1 ? " task, " : " tasks, ") + layout.failures() + " failed, in "
                        + duration(layout.millis()) + "; " + layout.rows()
                        + (layout.rows() == 1 ? " slot, " : " slots, ")
                        + Math.round(100 * busy) + "% busy",
                "");
        drawKey();
        return svg.end();
    }

    private void drawBar(Bar bar, String colour, double leastSize) {
        double left = x(bar.start());
        double width = x(bar.end()) - left;
        double tall = bar.rows() * rowHeight;
        double top = TOP + bar.row() * rowHeight;
        // A gap tells neighbours apart, where there is room for one.
        double shownWidth = Math.max(leastSize, width - Math.min(1, width / 8));
        double shownHeight = Math.max(leastSize, tall - Math.min(1.5, rowHeight / 8));
        svg.box(Math.min(left, LEFT + WIDTH - shownWidth), top, shownWidth, shownHeight, colour, tip(bar.task()));
        String number = Integer.toString(bar.task().number());
        if (tall >= LINE - 2 && width >= 7 * number.length() + 4) {
            svg.text(
                    left + width / 2,
                    top + tall / 2 + 3,
                    number,
                    CENTRED + " font-size=\"10\" fill=\"white\" pointer-events=\"none\"");
        }
    }

    private static String tip(TaskRecord task) {
        String command = task.command();
        return "task " + task.number() + ": "
                + (command.length() > LONGEST_TIP ? command.substring(0, LONGEST_TIP) + "..." : command)
                + "\nstatus " + task.status() + " after " + duration(task.millis())
                + (task.attempts() > 1 ? ", attempt " + task.attempts() : "")
                + (task.cpuMillis() < 0
                        ? ""
                        : "\nCPU " + duration(task.cpuMillis()) + ", peak " + task.peakKibibytes() / 1024 + " MiB");
    }

    private void drawShades() {
        List<StringBuilder> paths =
                SHADES.stream().map(_ -> new StringBuilder()).toList();
        forEachStrip(
                _ -> true,
                SHADES.size(),
                (level, left, top, width) -> paths.get(level - 1)
                        .append("M" + left + " " + Svg.number(top + bandHeight() / 2) + "h" + width));
        for (int shade = 0; shade < paths.size(); shade++) {
            svg.path(
                    paths.get(shade),
                    "stroke=\"" + SHADES.get(shade) + "\" stroke-width=\"" + Svg.number(bandHeight() + 0.15)
                            + "\" shape-rendering=\"crispEdges\"");
        }
    }

    /** Where bars would cover everything, each band is red to the height of the share that failed tasks took of it. */
    private void drawFailures() {
        if (!shaded || layout.failures() <= MOST_FAILURE_BARS) {
            layout.forEachBar(bar -> {
                if (bar.task().status() != 0) {
                    drawBar(bar, FAILED, LEAST_FAILURE);
                }
            });
            return;
        }
        int levels = Math.max(1, (int) bandHeight());
        StringBuilder marks = new StringBuilder();
        forEachStrip(
                bar -> bar.task().status() != 0,
                levels,
                (level, left, top, width) -> marks.append("M" + left + " "
                        + Svg.number(top + bandHeight()) + "h" + width + "v-"
                        + Svg.number(bandHeight() * level / levels) + "h-"
                        + width + "z"));
        svg.path(marks, "fill=\"" + FAILED + "\"");
    }

    /** Gives each stretch of a band that some of the bars fill equally, to one of so many levels from 1. */
    private void forEachStrip(Predicate<Bar> counts, int levels, Strip strip) {
        int columns = WIDTH / CELL_WIDTH;
        Occupancy grid = new Occupancy(layout, bands(), columns);
        layout.forEachBar(bar -> {
            if (counts.test(bar)) {
                grid.add(bar);
            }
        });
        for (int band = 0; band < bands(); band++) {
            for (int first = 0, end = 1; first < columns; first = end++) {
                int level = grid.level(band, first, levels);
                while (end < columns && grid.level(band, end, levels) == level) {
                    end++;
                }
                if (level > 0) {
                    strip.draw(level, LEFT + first * CELL_WIDTH, TOP + band * bandHeight(), (end - first) * CELL_WIDTH);
                }
            }
        }
    }

    private int bands() {
        return Math.min(layout.rows(), MOST_BANDS);
    }

    private double bandHeight() {
        return height / bands();
    }

    /** Names as many hosts as there is room for. */
    private void drawHosts() {
        double free = 0;
        for (TimelineLayout.Host host : layout.hosts()) {
            double top = TOP + host.row() * rowHeight;
            double tall = host.rows() * rowHeight;
            if (host.row() > 0 && tall >= LINE / 2.0) {
                svg.line(LEFT - 6, top - 0.5, LEFT + WIDTH, top - 0.5, "stroke=\"#495057\" stroke-width=\"0.5\"");
            }
            if (top + tall / 2 >= free) {
                String name = host.name();
                String shown = name.length() > LONGEST_HOST ? name.substring(0, LONGEST_HOST - 1) + "\u2026" : name;
                svg.text(LEFT - 8, top + tall / 2 + 4, shown, RIGHT_ALIGNED);
                free = top + tall / 2 + LINE;
            }
        }
    }

    /** Returns the share of all slots and all the time that was used. */
    private double drawGraph() {
        Occupancy all = new Occupancy(layout, 1, WIDTH);
        layout.forEachBar(all::add);
        int base = GRAPH_TOP + GRAPH_HEIGHT;
        StringBuilder outline = new StringBuilder("M" + LEFT + " " + base);
        double sum = 0;
        for (int column = 0; column < WIDTH; column++) {
            outline.append("V" + Svg.number(base - GRAPH_HEIGHT * all.at(0, column)) + "h1");
            sum += all.at(0, column);
        }
        svg.box(LEFT, GRAPH_TOP, WIDTH, GRAPH_HEIGHT, IDLE, "");
        svg.path(outline.append("V" + base + "z"), "fill=\"#8d99a6\"");
        svg.text(LEFT - 8, GRAPH_TOP + 8, Integer.toString(layout.rows()), RIGHT_ALIGNED);
        svg.text(LEFT - 8, GRAPH_TOP + GRAPH_HEIGHT / 2.0 + 4, "busy slots", RIGHT_ALIGNED);
        svg.text(LEFT - 8, base, "0", RIGHT_ALIGNED);
        return sum / WIDTH;
    }

    private void drawAxis() {
        long step = TICKS[0];
        for (int i = 1; layout.millis() / step > 9; i++) {
            step = i < TICKS.length ? TICKS[i] : 2 * step;
        }
        double base = TOP + height;
        for (long time = 0; time <= layout.millis(); time += step) {
            svg.line(x(time), base, x(time), base + 5, "stroke=\"black\"");
            svg.text(x(time), base + 19, time == 0 ? "0" : duration(time), CENTRED);
        }
        double free = 0;
        for (long time : layout.resumptions()) {
            svg.line(x(time), GRAPH_TOP, x(time), base, "stroke=\"black\" stroke-dasharray=\"4 3\"");
            if (x(time) >= free) {
                svg.text(x(time), GRAPH_TOP - 3, "resumed", CENTRED + " font-size=\"10\"");
                free = x(time) + 50;
            }
        }
    }

    private void drawKey() {
        List<String> colours = shaded ? List.of(BUSY, SHADES.get(1), IDLE, FAILED) : List.of(BUSY, IDLE, FAILED);
        List<String> names =
                shaded ? List.of("busy", "half busy", "idle", "failed") : List.of("succeeded", "idle", "failed");
        for (int i = 0; i < names.size(); i++) {
            int left = LEFT + WIDTH - 95 * (names.size() - i) + 35;
            svg.box(left, 32, 12, 12, colours.get(i), "");
            svg.text(left + 17, 42, names.get(i), "");
        }
    }

    private double x(long millis) {
        return LEFT + (double) millis * WIDTH / layout.millis();
    }

    /** "250 ms", "1.5 s", "2 min 30 s", "26 h 10 min". */
    private static String duration(long millis) {
        long seconds = millis / 1000;
        if (seconds < 60) {
            return seconds == 0 ? millis + " ms" : Svg.number(millis / 1000.0) + " s";
        }
        return seconds < 3600
                ? seconds / 60 + " min" + (seconds % 60 == 0 ? "" : " " + seconds % 60 + " s")
                : seconds / 3600 + " h" + (seconds / 60 % 60 == 0 ? "" : " " + seconds / 60 % 60 + " min");
    }
}
