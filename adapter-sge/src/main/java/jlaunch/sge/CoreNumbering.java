package jlaunch.sge;

import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import jlaunch.api.TextFile;
import jlaunch.sge.PeHostfile.Core;

/** Turns Grid Engine's socket and core positions into the kernel's CPU numbers, by this machine's layout. */
final class CoreNumbering {
    /** Sockets, their cores, and each core's CPUs, all in order of their lowest CPU. */
    private final List<List<List<Integer>>> sockets;

    /** Reads a directory like /sys/devices/system/cpu. */
    CoreNumbering(File directory) {
        Map<String, Map<String, List<Integer>>> layout = new LinkedHashMap<>();
        for (int cpu = 0; new File(directory, "cpu" + cpu).isDirectory(); cpu++) {
            File topology = new File(directory, "cpu" + cpu + "/topology");
            if (new File(topology, "core_id").exists()) { // An offline CPU has none.
                layout.computeIfAbsent(read(topology, "physical_package_id"), _ -> new LinkedHashMap<>())
                        .computeIfAbsent(read(topology, "core_id"), _ -> new ArrayList<>())
                        .add(cpu);
            }
        }
        sockets = layout.values().stream()
                .map(cores -> List.copyOf(cores.values()))
                .toList();
    }

    private static String read(File directory, String name) {
        return TextFile.read("CPU layout", new File(directory, name).getPath()).text();
    }

    /** The CPUs of these cores, rising; none if this machine lacks one of the cores. */
    List<Integer> cpus(List<Core> cores) {
        TreeSet<Integer> cpus = new TreeSet<>();
        for (Core core : cores) {
            if (core.socket() >= sockets.size()
                    || core.index() >= sockets.get(core.socket()).size()) {
                return List.of();
            }
            cpus.addAll(sockets.get(core.socket()).get(core.index()));
        }
        return List.copyOf(cpus);
    }
}
