package jlaunch.control.binding;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Writes the sysfs tree of a machine that is not at hand. A core's first thread has the core's number, and its second
 * comes after all the first ones, as on x86. Each core has its own L1 and L2 caches, and each socket one L3.
 *
 * @param alternating whether successive core numbers go to different sockets, as some firmware has it
 */
record DescribedMachine(
        int sockets, int numaPerSocket, int coresPerNuma, int threads, boolean alternating, Set<Integer> offline) {
    int cores() {
        return sockets * numaPerSocket * coresPerNuma;
    }

    int core(int cpu) {
        return cpu % cores();
    }

    int socket(int cpu) {
        return alternating ? core(cpu) % sockets : core(cpu) / (cores() / sockets);
    }

    int numa(int cpu) {
        int inSocket = alternating ? core(cpu) / sockets : core(cpu) % (cores() / sockets);
        return socket(cpu) * numaPerSocket + inSocket / coresPerNuma;
    }

    IntStream online() {
        return IntStream.range(0, cores() * threads).filter(cpu -> !offline.contains(cpu));
    }

    Topology writeTo(Path root) throws IOException {
        Path system = root.resolve("sys/devices/system");
        write(system.resolve("cpu/online"), cpus(_ -> true));
        write(system.resolve("node/online"), "0-" + (sockets * numaPerSocket - 1));
        for (int node : IntStream.range(0, sockets * numaPerSocket).toArray()) {
            write(system.resolve("node/node" + node + "/cpulist"), cpus(other -> numa(other) == node));
        }
        for (int cpu : online().toArray()) {
            Path directory = system.resolve("cpu/cpu" + cpu);
            String core = cpus(other -> core(other) == core(cpu));
            String socket = cpus(other -> socket(other) == socket(cpu));
            write(directory.resolve("topology/thread_siblings_list"), core);
            write(directory.resolve("topology/core_siblings_list"), socket);
            List<String> types = List.of("Data", "Instruction", "Unified", "Unified");
            for (int index = 0; index < types.size(); index++) {
                Path cache = directory.resolve("cache/index" + index);
                write(cache.resolve("type"), types.get(index));
                write(cache.resolve("level"), Integer.toString(Math.max(1, index)));
                write(cache.resolve("shared_cpu_list"), index == 3 ? socket : core);
            }
        }
        return Topology.read(root.toString());
    }

    private String cpus(IntPredicate which) {
        return online().filter(which).mapToObj(Integer::toString).collect(joining(","));
    }

    static void write(Path file, String line) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, line + "\n");
    }
}
