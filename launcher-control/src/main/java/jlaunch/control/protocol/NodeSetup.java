package jlaunch.control.protocol;

import java.util.List;
import java.util.Map;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * The part of a world that differs between its nodes.
 *
 * @param settings variables that jlaunch fills in where the ranks would have none
 * @param files by name, what to write into the node's {@link #PRIVATE_DIRECTORY}
 * @param slots the slots of the node that this world has to itself; empty if it has the node
 * @param slotCount how many slots the node has, if the world is kept to the CPUs and GPUs of its own; else 0
 * @param cpus the CPUs granted, where the scheduler names them without enforcing them; else empty
 * @param gpus likewise
 */
public record NodeSetup(
        Map<String, String> settings,
        Map<String, String> files,
        int[] slots,
        int slotCount,
        List<Integer> cpus,
        List<String> gpus) {

    /** In a setting's value, stands for a directory on the node that lasts as long as the job. */
    public static final String PRIVATE_DIRECTORY = "<private directory>";

    /** Likewise in shared memory. It exists once a rank has called the PMIx server. */
    public static final String SHARED_MEMORY = "<private shared memory>";

    /** Followed by the path of a libhwloc, a value that stands for a file with the node's topology. */
    public static final String TOPOLOGY_BY = "<topology> by ";

    public static final NodeSetup NONE = new NodeSetup(Map.of(), Map.of(), new int[0], 0, List.of(), List.of());

    public void write(Encoder out) {
        out.map(settings).map(files).rising(slots).number(slotCount);
        out.list(cpus, (cpu, to) -> to.number(cpu)).strings(gpus);
    }

    public static NodeSetup read(Decoder in) {
        return new NodeSetup(in.map(), in.map(), in.rising(), in.number(), in.list(Decoder::number), in.strings());
    }
}
