package jlaunch.core.report;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;

/** Lines up rows of cells. */
final class Table {
    /** A longer cell pushes its own row out, and not the whole column. */
    private static final int WIDEST = 48;

    private Table() {}

    static List<String> lines(List<List<String>> rows) {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                widths[i] = Math.max(widths[i], Math.min(WIDEST, row.get(i).length()));
            }
        }
        List<String> lines = new ArrayList<>();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < row.size(); i++) {
                line.append(Strings.padEnd(row.get(i), widths[i], ' ')).append("   ");
            }
            lines.add(line.toString().stripTrailing());
        }
        return lines;
    }

    /** "0.25 s", "12.3 s", "3600 s". */
    static String seconds(long millis) {
        int decimals = millis < 10_000 ? 2 : millis < 1_000_000 ? 1 : 0;
        String fraction = Long.toString(1000 + millis % 1000).substring(1, 1 + decimals);
        return millis / 1000 + (decimals == 0 ? "" : "." + fraction) + " s";
    }
}
