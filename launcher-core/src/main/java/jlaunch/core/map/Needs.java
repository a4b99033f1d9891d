package jlaunch.core.map;

import java.util.Optional;
import jlaunch.control.binding.PerObject;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * What a launch's ranks need of their nodes, beyond a slot each.
 *
 * @param cpus for each rank; 0 if not said
 * @param gpus likewise
 * @param perObject how many ranks a node takes, where that goes by its hardware
 * @param port whether they need a free TCP port on the first rank's node
 * @param jobsLayout whether they go where the scheduler's own launcher would put them, unless the request says where
 */
public record Needs(int cpus, int gpus, Optional<PerObject> perObject, boolean port, boolean jobsLayout) {
    public static final Needs NONE = new Needs(0, 0, Optional.empty(), false, false);

    void write(Encoder out) {
        out.number(cpus).number(gpus).flag(perObject.isPresent());
        perObject.ifPresent(rule -> rule.write(out));
        out.flag(port).flag(jobsLayout);
    }

    static Needs read(Decoder in) {
        return new Needs(
                in.number(0, Integer.MAX_VALUE),
                in.number(0, Integer.MAX_VALUE),
                in.flag() ? Optional.of(PerObject.read(in)) : Optional.empty(),
                in.flag(),
                in.flag());
    }
}
