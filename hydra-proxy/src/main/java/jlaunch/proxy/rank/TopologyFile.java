package jlaunch.proxy.rank;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Native;
import jlaunch.platform.linux.NativeArena;
import jlaunch.platform.linux.Proc;
import jlaunch.platform.linux.Self;

/**
 * The node's topology as hwloc's XML, discovered once for all the ranks. The file is in this process's memory and ranks
 * open it through {@code /proc}, so it is never another user's, never outlives the proxy, and leaves nothing behind. It
 * is discovered again if the CPUs that are online or allowed have changed.
 */
public final class TopologyFile {
    /** {@code HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED}: a reader that does not ask for those has them removed. */
    private static final int WHOLE_MACHINE = 1;

    /** {@code HWLOC_TYPE_FILTER_KEEP_IMPORTANT}, as the MPI libraries ask for I/O devices. */
    private static final int KEEP_IMPORTANT = 3;

    private final Map<String, Optional<String>> paths = new HashMap<>();

    /** The path of the file as this libhwloc writes it; nothing if it cannot, and ranks discover for themselves. */
    public synchronized Optional<String> path(String library) {
        String state = library + Self.affinity() + Proc.text("/sys/devices/system/cpu/online");
        return paths.computeIfAbsent(
                state,
                _ -> Self.withNativeVariables(Map.of("HWLOC_PLUGINS_PATH", "/nonexistent"), () -> write(library)));
    }

    private static Optional<String> write(String library) {
        long hwloc = Native.open(library);
        int fd = hwloc == 0 ? -1 : Fd.memoryFile("jlaunch-topology");
        if (fd < 0) {
            return Optional.empty();
        }
        String path = "/proc/" + Self.pid() + "/fd/" + fd;
        try (NativeArena arena = new NativeArena()) {
            long result = arena.copy(new byte[8]);
            boolean written = call(hwloc, "hwloc_topology_init", result);
            if (written) {
                long topology = NativeArena.structAt(result, 8).getLong();
                written = call(hwloc, "hwloc_topology_set_flags", topology, WHOLE_MACHINE)
                        && call(hwloc, "hwloc_topology_set_icache_types_filter", topology, 0)
                        && call(hwloc, "hwloc_topology_set_io_types_filter", topology, KEEP_IMPORTANT)
                        && call(hwloc, "hwloc_topology_load", topology)
                        && call(hwloc, "hwloc_topology_export_xml", topology, arena.copy(path));
                call(hwloc, "hwloc_topology_destroy", topology);
            }
            if (!written) {
                Fd.close(fd);
            }
            return written ? Optional.of(path) : Optional.empty();
        }
    }

    private static boolean call(long library, String name, long... arguments) {
        long function = Native.symbol(library, name);
        return function != 0 && (int) Native.call(function, arguments) == 0;
    }
}
