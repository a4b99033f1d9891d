package jlaunch.control.binding;

import java.util.List;
import jlaunch.api.TaskGpus;
import jlaunch.api.TaskShape;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * What a world has of one node.
 *
 * @param cpus the CPUs granted, where the scheduler names them without enforcing them; else empty
 * @param gpus likewise
 * @param job what the scheduler's job has asked for there
 */
public record NodeShare(Reservation reservation, List<Integer> cpus, List<String> gpus, TaskShape job) {
    public static final NodeShare WHOLE = new NodeShare(Reservation.NONE, List.of(), List.of(), TaskShape.PLAIN);

    /** The slots that the world has to itself; none if it has the node. */
    public int[] slots() {
        return reservation.slots();
    }

    /** How many slots the node has, if the world is kept to its own; else 0. */
    public int slotCount() {
        return reservation.confined() ? reservation.slotCount() : 0;
    }

    public void write(Encoder out) {
        reservation.write(out);
        numbers(cpus, out);
        out.strings(gpus).number(job.cpus()).number(job.cpusPerTask()).number(job.threadsPerCore());
        out.number(job.sockets().ordinal()).number(job.gpus().kind().ordinal());
        out.number(job.gpus().count()).list(job.gpus().listed(), NodeShare::numbers);
    }

    private static void numbers(List<Integer> numbers, Encoder out) {
        out.list(numbers, (number, to) -> to.number(number));
    }

    public static NodeShare read(Decoder in) {
        return new NodeShare(
                Reservation.read(in),
                in.list(Decoder::number),
                in.strings(),
                new TaskShape(
                        in.number(),
                        in.number(),
                        in.number(),
                        in.constant(TaskShape.Sockets.values()),
                        new TaskGpus(
                                in.constant(TaskGpus.Kind.values()),
                                in.number(),
                                in.list(from -> from.list(Decoder::number)))));
    }
}
