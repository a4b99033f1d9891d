package jlaunch.core.mpi;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.ByteText;

/**
 * The dynamic section of a 64-bit little-endian ELF file: what it needs, where it looks, and which symbols it defines.
 * Reads only the blocks that a question takes. Every count and length is capped, and a damaged file reads as one that
 * lacks what was asked for.
 */
public final class ElfFile {
    /** Bytes by position. A read past the end is cut short. */
    public interface Blocks {
        byte[] read(long offset, int length);
    }

    private static final int MAGIC = 0x464C457F;
    private static final int LITTLE_ENDIAN_64 = 0x0102;
    private static final int HEADER_SIZE = 64;
    private static final int SEGMENT_SIZE = 56;
    private static final int DYNAMIC_ENTRY_SIZE = 16;
    private static final int SYMBOL_SIZE = 24;
    private static final int PT_LOAD = 1;
    private static final int PT_DYNAMIC = 2;
    private static final int DT_NEEDED = 1;
    private static final int DT_HASH = 4;
    private static final int DT_STRTAB = 5;
    private static final int DT_SYMTAB = 6;
    private static final int DT_STRSZ = 10;
    private static final int DT_RPATH = 15;
    private static final int DT_RUNPATH = 29;
    private static final int DT_GNU_HASH = 0x6ffffef5;

    private static final int MAX_SEGMENTS = 128;
    private static final int MAX_DYNAMIC_ENTRIES = 1024;
    private static final int MAX_CHAIN = 64;
    private static final int SHORT_TEXT = 256;

    /** Spack gives a program one search directory for each package that it depends on. */
    private static final int MAX_TEXT = 64 << 10;

    private final Blocks blocks;
    private final int machine;
    private final byte[] segments;
    private final List<Long> neededAt = new ArrayList<>();
    private long rpathAt = -1;
    private long runpathAt = -1;
    private long strings = -1;
    private long stringsSize;
    private long symbols = -1;
    private long gnuHash = -1;
    private long classicHash = -1;

    private ElfFile(Blocks blocks, byte[] header) {
        this.blocks = blocks;
        machine = (int) number(header, 18, 2);
        segments = read(number(header, 32, 8), (int) Math.min(number(header, 56, 2), MAX_SEGMENTS) * SEGMENT_SIZE);
        for (int at = 0; at + SEGMENT_SIZE <= segments.length; at += SEGMENT_SIZE) {
            if (number(segments, at, 4) == PT_DYNAMIC) {
                int size = Math.clamp(number(segments, at + 32, 8), 0, MAX_DYNAMIC_ENTRIES * DYNAMIC_ENTRY_SIZE);
                readDynamic(read(number(segments, at + 8, 8), size));
                break;
            }
        }
    }

    /** Empty for anything but an ELF file of this kind, such as a script. */
    public static Optional<ElfFile> parse(Blocks blocks) {
        byte[] header = blocks.read(0, HEADER_SIZE);
        return header.length == HEADER_SIZE && number(header, 0, 4) == MAGIC && number(header, 4, 2) == LITTLE_ENDIAN_64
                ? Optional.of(new ElfFile(blocks, header))
                : Optional.empty();
    }

    private void readDynamic(byte[] entries) {
        for (int at = 0; at + DYNAMIC_ENTRY_SIZE <= entries.length; at += DYNAMIC_ENTRY_SIZE) {
            switch ((int) number(entries, at, 4)) {
                case 0 -> {
                    return;
                }
                case DT_NEEDED -> neededAt.add(number(entries, at + 8, 8));
                case DT_RPATH -> rpathAt = number(entries, at + 8, 8);
                case DT_RUNPATH -> runpathAt = number(entries, at + 8, 8);
                case DT_STRTAB -> strings = offsetOf(number(entries, at + 8, 8));
                case DT_STRSZ -> stringsSize = number(entries, at + 8, 8);
                case DT_SYMTAB -> symbols = offsetOf(number(entries, at + 8, 8));
                case DT_HASH -> classicHash = offsetOf(number(entries, at + 8, 8));
                case DT_GNU_HASH -> gnuHash = offsetOf(number(entries, at + 8, 8));
                default -> {}
            }
        }
    }

    /** The processor, as {@code e_machine}. */
    public int machine() {
        return machine;
    }

    public List<String> needed() {
        List<String> names = new ArrayList<>();
        for (long at : neededAt) {
            String name = name(at, SHORT_TEXT);
            if (!name.isEmpty()) {
                names.add(name);
            }
        }
        return names;
    }

    /** The directories of {@code DT_RPATH}, which the loader ignores beside a {@code DT_RUNPATH}. */
    public List<String> rpath() {
        return runpathAt >= 0 ? List.of() : directories(rpathAt);
    }

    public List<String> runpath() {
        return directories(runpathAt);
    }

    private List<String> directories(long at) {
        String path = name(at, MAX_TEXT);
        return path.isEmpty() ? List.of() : Splitter.on(':').splitToList(path);
    }

    /** The names of all that it takes from other files and gives to them, each ending in a NUL, unless they are too many. */
    public Optional<String> allNames() {
        byte[] names = stringsSize > 0 && stringsSize <= MAX_TEXT ? read(strings, (int) stringsSize) : new byte[0];
        return names.length > 0 && names.length == stringsSize ? Optional.of(ByteText.decode(names)) : Optional.empty();
    }

    public boolean defines(String symbol) {
        return find(symbol).length > 0;
    }

    /** The value of a symbol that is a short C string; empty if there is none. */
    public String constant(String symbol) {
        byte[] entry = find(symbol);
        return entry.length == 0 ? "" : text(offsetOf(number(entry, 8, 8)), SHORT_TEXT);
    }

    private byte[] find(String symbol) {
        return symbols < 0 ? new byte[0] : gnuHash >= 0 ? findByGnuHash(symbol) : findByClassicHash(symbol);
    }

    private byte[] findByGnuHash(String symbol) {
        byte[] table = read(gnuHash, 16);
        long bucketCount = number(table, 0, 4);
        if (bucketCount == 0) {
            return new byte[0];
        }
        long hash = 5381;
        for (int i = 0; i < symbol.length(); i++) {
            hash = (hash * 33 + symbol.charAt(i)) & 0xFFFFFFFFL;
        }
        long buckets = gnuHash + 16 + 8 * number(table, 8, 4);
        long first = word(buckets + 4 * (hash % bucketCount));
        long skipped = number(table, 4, 4);
        byte[] chain =
                first < skipped ? new byte[0] : read(buckets + 4 * (bucketCount + first - skipped), 4 * MAX_CHAIN);
        for (int i = 0; 4 * i < chain.length; i++) {
            long link = number(chain, 4 * i, 4);
            byte[] entry = (link | 1) == (hash | 1) ? definition(first + i, symbol) : new byte[0];
            if (entry.length > 0 || (link & 1) == 1) {
                return entry;
            }
        }
        return new byte[0];
    }

    private byte[] findByClassicHash(String symbol) {
        long bucketCount = word(classicHash);
        long hash = 0;
        for (int i = 0; i < symbol.length(); i++) {
            hash = (hash << 4) + symbol.charAt(i);
            hash = (hash ^ ((hash & 0xF0000000L) >> 24)) & 0x0FFFFFFF;
        }
        long index = bucketCount == 0 ? 0 : word(classicHash + 8 + 4 * (hash % bucketCount));
        for (int step = 0; index != 0 && step < MAX_CHAIN; step++) {
            byte[] entry = definition(index, symbol);
            if (entry.length > 0) {
                return entry;
            }
            index = word(classicHash + 8 + 4 * (bucketCount + index));
        }
        return new byte[0];
    }

    private byte[] definition(long index, String symbol) {
        byte[] entry = read(symbols + SYMBOL_SIZE * index, SYMBOL_SIZE);
        boolean defined = number(entry, 6, 2) != 0;
        return defined && name(number(entry, 0, 4), SHORT_TEXT).equals(symbol) ? entry : new byte[0];
    }

    /** Where in the file an address lies, or -1. */
    private long offsetOf(long address) {
        for (int at = 0; at + SEGMENT_SIZE <= segments.length; at += SEGMENT_SIZE) {
            if (segments[at] == PT_LOAD && number(segments, at, 4) == PT_LOAD) {
                long inside = address - number(segments, at + 16, 8);
                if (inside >= 0 && inside < number(segments, at + 32, 8)) {
                    return number(segments, at + 8, 8) + inside;
                }
            }
        }
        return -1;
    }

    private String name(long at, int limit) {
        return at < 0 || strings < 0 ? "" : text(strings + at, limit);
    }

    private String text(long offset, int limit) {
        for (int size = SHORT_TEXT; size <= limit; size *= 16) {
            byte[] bytes = read(offset, size);
            for (int end = 0; end < bytes.length; end++) {
                if (bytes[end] == 0) {
                    return ByteText.decode(bytes, 0, end);
                }
            }
        }
        return "";
    }

    private long word(long offset) {
        return number(read(offset, 4), 0, 4);
    }

    private byte[] read(long offset, int length) {
        return offset < 0 ? new byte[0] : blocks.read(offset, length);
    }

    /** A little-endian number; 0 if the bytes end before it does. */
    static long number(byte[] bytes, int at, int size) {
        long value = 0;
        for (int i = at + size - 1; i >= at && i < bytes.length; i--) {
            value = value << 8 | (bytes[i] & 0xFF);
        }
        return value;
    }
}
