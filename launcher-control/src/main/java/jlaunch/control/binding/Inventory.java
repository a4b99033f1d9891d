package jlaunch.control.binding;

import java.util.ArrayList;
import java.util.List;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * How much of a node the job has, for the few maps that depend on it.
 *
 * @param objects how many of each {@link Level}
 */
public record Inventory(List<Integer> objects, int gpus) {
    public static Inventory of(Topology machine, int gpus) {
        List<Integer> objects = new ArrayList<>();
        for (Level level : Level.values()) {
            objects.add(machine.has(level) ? machine.objects(level).size() : 0);
        }
        return new Inventory(objects, gpus);
    }

    public void write(Encoder out) {
        objects.forEach(out::number);
        out.number(gpus);
    }

    public static Inventory read(Decoder in) {
        List<Integer> objects = new ArrayList<>();
        while (objects.size() < Level.values().length) {
            objects.add(in.number(0, CpuList.MAX_CPUS));
        }
        return new Inventory(objects, in.number(0, Integer.MAX_VALUE));
    }
}
