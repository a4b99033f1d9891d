package jlaunch.proxy.helper;

import jlaunch.platform.linux.Native;
import jlaunch.platform.linux.NativeArena;

/** What {@code lstopo} does, for a libhwloc that was installed without it. Runs in a helper, never in the proxy. */
public final class HwlocExport {
    /** {@code HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED}: a reader that does not ask for those has them removed. */
    private static final int WHOLE_MACHINE = 1;

    /** {@code HWLOC_TYPE_FILTER_KEEP_IMPORTANT}, as the MPI libraries ask for I/O devices. */
    private static final int KEEP_IMPORTANT = 3;

    private HwlocExport() {}

    /** Returns whether it wrote the file. */
    public static boolean write(String library, String path) {
        long hwloc = Native.open(library);
        try (NativeArena arena = new NativeArena()) {
            long result = arena.copy(new byte[8]);
            if (hwloc == 0 || !call(hwloc, "hwloc_topology_init", result)) {
                return false;
            }
            long topology = NativeArena.structAt(result, 8).getLong();
            return call(hwloc, "hwloc_topology_set_flags", topology, WHOLE_MACHINE)
                    && call(hwloc, "hwloc_topology_set_icache_types_filter", topology, 0)
                    && call(hwloc, "hwloc_topology_set_io_types_filter", topology, KEEP_IMPORTANT)
                    && call(hwloc, "hwloc_topology_load", topology)
                    && call(hwloc, "hwloc_topology_export_xml", topology, arena.copy(path));
        }
    }

    private static boolean call(long library, String name, long... arguments) {
        long function = Native.symbol(library, name);
        return function != 0 && (int) Native.call(function, arguments) == 0;
    }
}
