package jlaunch.proxy.inspect;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import jlaunch.platform.linux.Proc;

/** A process's address space, from {@code /proc/PID/maps}. */
final class MemoryMap {
    private static final String DELETED = " (deleted)";

    /** One mapping. The name is a file's path, the kernel's word in brackets, or empty. */
    record Region(long start, long end, boolean executable, long offset, String name) {
        String fileName() {
            return name.substring(name.lastIndexOf('/') + 1);
        }
    }

    private final TreeMap<Long, Region> regions = new TreeMap<>();

    /** For each file that has code, where its first byte is mapped. */
    private final Map<String, Region> modules = new LinkedHashMap<>();

    MemoryMap(String text) {
        Map<String, Region> beginnings = new LinkedHashMap<>();
        for (String line : text.lines().toList()) {
            Region region = parse(line);
            regions.put(region.start, region);
            if (region.offset == 0 && isFile(region.name)) {
                beginnings.put(region.name, region);
            }
            Region first = beginnings.get(region.name);
            if (region.executable && first != null) {
                modules.put(region.name, first);
            }
        }
    }

    static MemoryMap of(int pid) {
        return new MemoryMap(Proc.text("/proc/" + pid + "/maps"));
    }

    /** "7f10-7f20 r-xp 00001000 fe:00 1234 NAME". */
    private static Region parse(String line) {
        int dash = line.indexOf('-');
        int mode = line.indexOf(' ') + 1;
        int device = line.indexOf(' ', mode + 5) + 1;
        int afterInode = line.indexOf(' ', line.indexOf(' ', device) + 1);
        String name = afterInode < 0 ? "" : line.substring(afterInode).stripLeading();
        return new Region(
                Long.parseUnsignedLong(line, 0, dash, 16),
                Long.parseUnsignedLong(line, dash + 1, mode - 1, 16),
                line.charAt(mode + 2) == 'x',
                Long.parseUnsignedLong(line, mode + 5, device - 1, 16),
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
