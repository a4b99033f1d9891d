package jlaunch.platform.linux;

/** Amounts of memory and data, for people. */
public final class Sizes {
    private static final String PREFIXES = "KMGTPE";

    private Sizes() {}

    /** "512 B", "64 KiB", "1.5 GiB": below ten of a unit with one decimal, unless that is 0. */
    public static String text(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int unit = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        double amount = (double) bytes / (1L << (10 * unit));
        long tenths = amount < 10 ? Math.round(amount * 10) : Math.round(amount) * 10;
        return tenths / 10 + (tenths % 10 == 0 ? "" : "." + tenths % 10) + " " + PREFIXES.charAt(unit - 1) + "iB";
    }
}
