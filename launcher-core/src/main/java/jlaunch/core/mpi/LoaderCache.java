package jlaunch.core.mpi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static jlaunch.core.mpi.ElfFile.number;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** glibc's {@code /etc/ld.so.cache}, which lists the libraries in the directories of {@code ld.so.conf}. */
final class LoaderCache {
    private static final String OLD_MAGIC = "ld.so-1.7.0";
    private static final String MAGIC = "glibc-ld.so.cache1.1";
    private static final int OLD_HEADER_SIZE = 16;
    private static final int OLD_ENTRY_SIZE = 12;
    private static final int HEADER_SIZE = 48;
    private static final int ENTRY_SIZE = 24;
    private static final int MAX_ENTRIES = 1 << 16;
    private static final int MAX_NAME = 512;

    private LoaderCache() {}

    /** The paths listed for a library, in the loader's order. */
    static List<String> find(String name) {
        Optional<OpenFile> opened = OpenFile.open("/etc/ld.so.cache");
        if (opened.isEmpty()) {
            return List.of();
        }
        try (OpenFile file = opened.get()) {
            return find(file, name);
        }
    }

    static List<String> find(ElfFile.Blocks cache, String name) {
        long start = 0;
        byte[] header = cache.read(0, HEADER_SIZE);
        if (new String(header, ISO_8859_1).startsWith(OLD_MAGIC)) { // Before glibc 2.32, an older table comes first.
            start = (OLD_HEADER_SIZE + OLD_ENTRY_SIZE * number(header, 12, 4) + 7) & ~7L;
            header = cache.read(start, HEADER_SIZE);
        }
        List<String> paths = new ArrayList<>();
        if (!new String(header, ISO_8859_1).startsWith(MAGIC)) {
            return paths;
        }
        int count = (int) Math.min(number(header, 20, 4), MAX_ENTRIES);
        byte[] entries = cache.read(start + HEADER_SIZE, count * ENTRY_SIZE);
        int low = 0;
        for (int high = count; low < high; ) { // The entries are in falling order.
            int middle = (low + high) >>> 1;
            if (compare(text(cache, start + number(entries, middle * ENTRY_SIZE + 4, 4)), name) > 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        for (int at = low * ENTRY_SIZE; at < entries.length; at += ENTRY_SIZE) {
            if (!text(cache, start + number(entries, at + 4, 4)).equals(name)) {
                break;
            }
            paths.add(text(cache, start + number(entries, at + 8, 4)));
        }
        return paths;
    }

    /** The loader's order: runs of digits compare as numbers, and come after any other character. */
    private static int compare(String left, String right) {
        int i = 0;
        int j = 0;
        while (i < left.length() && j < right.length()) {
            int leftEnd = endOfDigits(left, i);
            int rightEnd = endOfDigits(right, j);
            int order;
            if (leftEnd == i && rightEnd == j) {
                order = left.charAt(i++) - right.charAt(j++);
            } else if (leftEnd == i || rightEnd == j) {
                order = leftEnd == i ? -1 : 1;
            } else {
                order = Long.compare(value(left, i, leftEnd), value(right, j, rightEnd));
                i = leftEnd;
                j = rightEnd;
            }
            if (order != 0) {
                return order;
            }
        }
        return (left.length() - i) - (right.length() - j);
    }

    private static int endOfDigits(String text, int from) {
        int end = from;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end;
    }

    private static long value(String digits, int from, int to) {
        return Long.parseLong(digits, from, Math.min(to, from + 18), 10);
    }

    private static String text(ElfFile.Blocks cache, long offset) {
        String text = new String(cache.read(offset, MAX_NAME), ISO_8859_1);
        return text.substring(0, Math.max(0, text.indexOf('\0')));
    }
}
