package jlaunch.proxy.pmi;

import com.google.common.primitives.Ints;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.wire.ByteQueue;

/**
 * One rank's PMI dialogue: bytes in, bytes out. It starts in version 1 and turns to version 2 when asked; after
 * {@code finalize} it starts afresh, because a rank may be a script that runs several MPI programs.
 */
public final class PmiSession {
    final PmiWorld world;
    final int rank;

    private final Consumer<byte[]> replies;
    private final ByteQueue arrived = new ByteQueue();
    private final Pmi1Commands version1 = new Pmi1Commands(this);
    private PmiDialect dialect = new Pmi1Dialect();
    private Consumer<PmiMessage> commands = version1::handle;
    private boolean broken;

    public PmiSession(PmiWorld world, int rank, Consumer<byte[]> replies) {
        this.world = world;
        this.rank = rank;
        this.replies = replies;
    }

    /** A request that makes no sense ends the job: its sender would wait for the answer for ever. */
    public void receive(byte[] bytes) {
        if (broken) {
            return;
        }
        arrived.add(bytes);
        try {
            for (PmiMessage request; (request = dialect.read(arrived)) != null; ) {
                world.trace(rank, ">", request);
                commands.accept(request);
            }
        } catch (LaunchException e) {
            broken = true;
            world.job.abort(world.spec.number(), rank, 1, "sent a PMI request that cannot be served: " + e.reason());
        }
    }

    void reply(PmiMessage reply) {
        world.trace(rank, "<", reply);
        replies.accept(dialect.write(reply));
    }

    void turnToVersion2() {
        dialect = new Pmi2Dialect();
        commands = new Pmi2Commands(this)::handle;
    }

    void finalise(PmiMessage reply) {
        world.attendance.finalised(rank);
        reply(reply);
        dialect = new Pmi1Dialect();
        commands = version1::handle;
    }

    /** Slurm's PMI-2 client calls the message {@code msg}, and gives no code. */
    void abort(PmiMessage request) {
        Integer code = Ints.tryParse(request.get("exitcode", "1"));
        String message = request.get("message", request.get("msg", ""));
        world.job.mpiAbort(world.spec.number(), rank, code == null ? 1 : code, message);
    }
}
