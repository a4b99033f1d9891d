package jlaunch.proxy.inspect;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.platform.linux.Proc;
import org.jspecify.annotations.Nullable;

/** A process's address space, from {@code /proc/PID/maps}. Of its hundreds of lines, only those that are asked for are parsed. */
final class MemoryMap {
    private static final String DELETED = " (deleted)";

    /**
     * One mapping. The name is a file's path, the kernel's word in brackets, or empty.
     *
     * @param inode 0 if it maps no file
     */
    record Region(long start, long end, boolean executable, long offset, long inode, String name) {
        String fileName() {
            return name.substring(name.lastIndexOf('/') + 1);
        }
    }

    private final String text;
    private final List<Region> code = new ArrayList<>();
    private final Map<String, List<Region>> codeByName = new HashMap<>();
    private @Nullable List<Region> regions;
    private @Nullable Map<String, Region> modules;

    MemoryMap(String text) {
        this.text = text;
        for (int start = 0, end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
            // The kernel's own page, at the very top, would be negative.
            if (text.charAt(text.indexOf(' ', start) + 3) == 'x' && !text.startsWith("ffffffff", start)) {
                code.add(parse(start));
            }
        }
    }

    static MemoryMap of(int pid) {
        return new MemoryMap(Proc.text("/proc/" + pid + "/maps"));
    }

    /** The line that starts there: "7f10-7f20 r-xp 00001000 fe:00 1234 NAME". */
    private Region parse(int start) {
        String line = text.substring(start, text.indexOf('\n', start));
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

    /** The lines are in the order of their addresses. */
    Optional<Region> at(long address) {
        for (int low = 0, high = text.lastIndexOf('\n') + 1; low < high; ) {
            int line = text.lastIndexOf('\n', (low + high) / 2 - 1) + 1;
            Region region = parse(line);
            if (Long.compareUnsigned(address, region.start) < 0) {
                high = line;
            } else if (Long.compareUnsigned(address, region.end) >= 0) {
                low = text.indexOf('\n', line) + 1;
            } else {
                return Optional.of(region);
            }
        }
        return Optional.empty();
    }

    /** The executable regions, in order. */
    List<Region> code() {
        return code;
    }

    /** The region that has the same file's code as the start of another process's region. */
    Optional<Region> codeLike(Region other) {
        if (codeByName.isEmpty()) {
            code.forEach(region -> codeByName
                    .computeIfAbsent(region.name, _ -> new ArrayList<>())
                    .add(region));
        }
        for (Region region : codeByName.getOrDefault(other.name, List.of())) {
            long inside = other.offset - region.offset;
            if (region.inode == other.inode && inside >= 0 && inside < region.end - region.start) {
                return Optional.of(region);
            }
        }
        return Optional.empty();
    }

    /** The first mapping of the program or library that holds an address. */
    Optional<Region> moduleAt(long address) {
        return at(address).map(region -> modulesByName().get(region.name));
    }

    /** The first mapping of the program and of each library. */
    List<Region> modules() {
        return List.copyOf(modulesByName().values());
    }

    /** All of their mappings. */
    List<Region> moduleRegions() {
        List<Region> found = new ArrayList<>();
        for (Region region : regions()) {
            if (modulesByName().containsKey(region.name)) {
                found.add(region);
            }
        }
        return found;
    }

    private List<Region> regions() {
        if (regions == null) {
            regions = new ArrayList<>();
            for (int start = 0, end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
                regions.add(parse(start));
            }
        }
        return regions;
    }

    /** For each file that has code, where its first byte is mapped. */
    private Map<String, Region> modulesByName() {
        if (modules == null) {
            modules = new LinkedHashMap<>();
            Map<String, Region> beginnings = new HashMap<>();
            for (Region region : regions()) {
                if (region.offset == 0 && isFile(region.name)) {
                    beginnings.put(region.name, region);
                }
                Region first = beginnings.get(region.name);
                if (region.executable && first != null) {
                    modules.put(region.name, first);
                }
            }
        }
        return modules;
    }

    boolean hasMpi() {
        return code.stream().anyMatch(region -> isMpiLibrary(region.fileName()));
    }

    /** Every MPI library and its language bindings are named so: libmpi, libmpich, libmpifort, libmpi_cray. */
    static boolean isMpiLibrary(String fileName) {
        return fileName.startsWith("libmpi");
    }
}
