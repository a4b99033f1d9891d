package jlaunch.core.tasks;

/** A grid over rows and time that says of each cell how much of it tasks filled, however small they are. */
final class Occupancy {
    private final double[][] cells;
    private final double bandsInRow;
    private final double columnsInMilli;

    Occupancy(TimelineLayout layout, int bands, int columns) {
        cells = new double[bands][columns];
        bandsInRow = (double) bands / layout.rows();
        columnsInMilli = (double) columns / layout.millis();
    }

    void add(TimelineLayout.Bar bar) {
        double top = bar.row() * bandsInRow;
        double bottom = (bar.row() + bar.rows()) * bandsInRow;
        double left = bar.start() * columnsInMilli;
        // A task that took less than the log's millisecond still shows.
        double right = Math.max((double) bar.end(), bar.start() + 0.5) * columnsInMilli;
        for (int band = (int) top; band < Math.min(bottom, cells.length); band++) {
            double height = Math.min(bottom, band + 1) - Math.max(top, band);
            for (int column = (int) left; column < Math.min(right, cells[band].length); column++) {
                cells[band][column] += height * (Math.min(right, column + 1) - Math.max(left, column));
            }
        }
    }

    /** From 1 to {@code levels}; 0 only for a cell with nothing in it. */
    int level(int band, int column, int levels) {
        double share = at(band, column);
        return share > 0 ? Math.max(1, (int) Math.round(share * levels)) : 0;
    }

    /** From 0 to 1. */
    double at(int band, int column) {
        return Math.min(1, cells[band][column]);
    }
}
