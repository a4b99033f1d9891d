package jlaunch.it.binding;

import com.google.common.base.Splitter;
import java.util.BitSet;
import java.util.List;

/** Sets of CPUs in tests. */
public final class Cpus {
    /**
     * A shell function. {@code describe ROOT SOCKETS NODES CORES} writes the sysfs of a machine with so many NUMA nodes a
     * socket and cores a node. Core n has CPUs 2n and 2n+1, as in hwloc's synthetic machines.
     */
    public static final String DESCRIBE = """
            describe() {
              local system=$1/sys/devices/system all=$(($2 * $3 * $4)) core socket=$((2 * $3 * $4)) node=$((2 * $4))
              mkdir -p $(seq -f "$system/cpu/cpu%g/topology" 0 2 $((2 * all - 1))) $(seq -f "$system/node/node%g" 0 $(($2 * $3 - 1)))
              echo 0-$((2 * all - 1)) >$system/cpu/online
              echo 0-$(($2 * $3 - 1)) >$system/node/online
              for ((core = 0; core < 2 * all; core += 2)); do
                echo $core-$((core + 1)) >$system/cpu/cpu$core/topology/thread_siblings_list
                echo $((core / socket * socket))-$((core / socket * socket + socket - 1)) >$system/cpu/cpu$core/topology/core_siblings_list
                echo $((core / node * node))-$((core / node * node + node - 1)) >$system/node/node$((core / node))/cpulist
              done
            }
            """;

    private Cpus() {}

    /** The kernel's notation: {@code 0-3,8}. */
    static BitSet parse(String list) {
        BitSet cpus = new BitSet();
        for (String range : Splitter.on(',').omitEmptyStrings().split(list)) {
            List<String> ends = Splitter.on('-').splitToList(range);
            cpus.set(Integer.parseInt(ends.getFirst()), Integer.parseInt(ends.getLast()) + 1);
        }
        return cpus;
    }
}
