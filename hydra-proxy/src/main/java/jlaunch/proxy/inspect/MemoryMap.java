package jlaunch.proxy.inspect;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import jlaunch.platform.linux.Proc;
import org.jspecify.annotations.Nullable;

/** A process's address space, from {@code /proc/PID/maps}. */
final class MemoryMap {
    private static final String DELETED = " (deleted)";

    /**
     * One mapping. The name is a file's path, the kernel's word in brackets, or empty.
     *
     * @param inode 0 if it maps no file
     */
    record Region(long start, long end, boolean executable, long offset, long inode, String name) {
        /** The same in every process that maps this file. Code that was generated at run time has no equal. */
        long identity() {
            return name.isEmpty() ? start : inode * 0x9E3779B97F4A7C15L + name.hashCode();
        }

        String fileName() {
            return name.substring(name.lastIndexOf('/') + 1);
        }
    }

    private final TreeMap<Long, Region> regions = new TreeMap<>();

    /** For each file that has code, where its first byte is mapped. */
    private final Map<String, Region> modules = new LinkedHashMap<>();

    /** The executable regions, in order, and where each starts. */
    private final List<Region> code = new ArrayList<>();

    private final long[] codeStarts;

    MemoryMap(String text) {
        Map<String, Region> beginnings = new LinkedHashMap<>();
        for (int start = 0, end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
            Region region = parse(text.substring(start, end));
            regions.put(region.start, region);
            if (region.executable && region.start > 0) { // The kernel's own page, at the very top, would be negative.
                code.add(region);
            }
            if (region.offset == 0 && isFile(region.name)) {
                beginnings.put(region.name, region);
            }
            Region first = beginnings.get(region.name);
            if (region.executable && first != null) {
                modules.put(region.name, first);
            }
        }
        codeStarts = new long[code.size()];
        Arrays.setAll(codeStarts, index -> code.get(index).start);
    }

    static MemoryMap of(int pid) {
        return new MemoryMap(Proc.text("/proc/" + pid + "/maps"));
    }

    /** "7f10-7f20 r-xp 00001000 fe:00 1234 NAME". */
    private static Region parse(String line) {
        int dash = line.indexOf('-');
        int mode = line.indexOf(' ') + 1;
        int device = line.indexOf(' ', mode + 5) + 1;
        int inode = line.indexOf(' ', device) + 1;
        int afterInode = line.indexOf(' ', inode);
        String name = afterInode < 0 ? "" : line.substring(afterInode).stripLeading();
        return new Region(
                Long.parseUnsignedLong(line, 0, dash, 16),
                Long.parseUnsignedLong(line, dash + 1, mode - 1, 16),
                line.charAt(mode + 2) == 'x',
                Long.parseUnsignedLong(line, mode + 5, device - 1, 16),
                Long.parseUnsignedLong(line, inode, afterInode < 0 ? line.length() : afterInode, 10),
                name.endsWith(DELETED) ? name.substring(0, name.length() - DELETED.length()) : name);
    }

    /** Reading a device's mapping could have an effect on the device. */
    private static boolean isFile(String name) {
        return name.startsWith("/") && (!name.startsWith("/dev/") || name.startsWith("/dev/shm/"));
    }

    Optional<Region> at(long address) {
        return Optional.ofNullable(regions.floorEntry(address))
                .map(Map.Entry::getValue)
                .filter(region -> address < region.end);
    }

    /** The executable region that holds an address. It is asked of every word of a stack. */
    @Nullable
    Region codeAt(long address) {
        if (codeStarts.length == 0 || address < codeStarts[0] || address >= code.getLast().end) {
            return null;
        }
        int found = Arrays.binarySearch(codeStarts, address);
        Region below = code.get(found < 0 ? -found - 2 : found);
        return address < below.end ? below : null;
    }

    /** The first mapping of the program or library that holds an address. */
    Optional<Region> moduleAt(long address) {
        return at(address).map(region -> modules.get(region.name));
    }

    /** The first mapping of the program and of each library. */
    List<Region> modules() {
        return List.copyOf(modules.values());
    }

    /** All of their mappings. */
    List<Region> moduleRegions() {
        List<Region> found = new ArrayList<>();
        for (Region region : regions.values()) {
            if (modules.containsKey(region.name)) {
                found.add(region);
            }
        }
        return found;
    }

    boolean hasMpi() {
        return modules.values().stream().anyMatch(module -> isMpiLibrary(module.fileName()));
    }

    /** Every MPI library and its language bindings are named so: libmpi, libmpich, libmpifort, libmpi_cray. */
    static boolean isMpiLibrary(String fileName) {
        return fileName.startsWith("libmpi");
    }
}
