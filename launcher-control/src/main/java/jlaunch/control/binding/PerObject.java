package jlaunch.control.binding;

import jlaunch.api.LaunchException;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/** So many ranks for every {@code objects} objects of a level, as in {@code ppr:2:socket}. */
public record PerObject(int ranks, Level level, int objects) {
    /** How many ranks that makes on a node. */
    public int on(String host, Inventory node) {
        int has = node.objects().get(level.ordinal());
        if (has < objects) {
            throw LaunchException.input("-map-by ppr needs " + objects + " " + level.word() + (objects > 1 ? "s" : "")
                    + ", but the job has " + has + " on " + host);
        }
        return has / objects * ranks;
    }

    public void write(Encoder out) {
        out.number(ranks).number(level.ordinal()).number(objects);
    }

    public static PerObject read(Decoder in) {
        return new PerObject(
                in.number(1, CpuList.MAX_CPUS), in.constant(Level.values()), in.number(1, CpuList.MAX_CPUS));
    }
}
