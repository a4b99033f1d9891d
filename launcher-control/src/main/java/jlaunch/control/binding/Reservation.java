package jlaunch.control.binding;

import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * The part of a node that one of several launches has to itself.
 *
 * @param slots rising, out of {@code slotCount}; empty if it has the node
 * @param confined whether it is kept to the CPUs and GPUs that go with those slots
 * @param gpus rising positions among the node's {@code gpuCount}, which count in the order of the CPUs that they are
 *     near; empty if it has asked for none
 */
public record Reservation(int[] slots, int slotCount, boolean confined, int[] gpus, int gpuCount) {
    public static final Reservation NONE = new Reservation(new int[0], 0, false, new int[0], 0);

    /** Whether it is kept to less than the whole node. */
    public boolean narrows() {
        return confined && slots.length > 0 && slots.length < slotCount;
    }

    void write(Encoder out) {
        out.rising(slots).number(slotCount).flag(confined).rising(gpus).number(gpuCount);
    }

    static Reservation read(Decoder in) {
        return new Reservation(in.rising(), in.number(), in.flag(), in.rising(), in.number());
    }
}
