package jlaunch.proxy.rank;

import java.util.function.Function;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.io.Connection;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Signals;
import jlaunch.proxy.pmi.PmiSession;
import jlaunch.proxy.pmi.PmiWorld;

/**
 * One rank's process and the descriptors that tie it to its proxy: stdout, stderr, the PMI socket, and a lifeline whose
 * closing has the kernel kill the rank's process group, so that ranks die with their proxy.
 */
public final class Rank {
    private final int number;
    private final int pid;
    private final int lifeline;
    private final OutputPipe stdout;
    private final OutputPipe stderr;
    private final Connection pmi;
    private boolean alive = true;

    /** {@code outputs} gives the listener for stderr, or for stdout. */
    public Rank(
            EventLoop loop,
            int number,
            int pid,
            Wiring wiring,
            WorldSpec.Streams streams,
            Function<Boolean, OutputPipe.Listener> outputs,
            PmiWorld world) {
        this.number = number;
        this.pid = pid;
        lifeline = wiring.take(Wiring.LIFELINE_FD);
        stdout = new OutputPipe(loop, wiring.take(1), streams, outputs.apply(false));
        stderr = new OutputPipe(loop, wiring.take(2), streams, outputs.apply(true));
        pmi = new Connection(loop, wiring.take(Wiring.PMI_FD), new Requests(world, number));
    }

    public int number() {
        return number;
    }

    public int pid() {
        return pid;
    }

    public boolean isAlive() {
        return alive;
    }

    public OutputPipe output(boolean ofStderr) {
        return ofStderr ? stderr : stdout;
    }

    /** Signals the rank's process group. Once the rank is gone, a process with its number is a stranger. */
    public void signal(int signal) {
        if (alive || !Signals.isTaken(pid)) {
            Signals.sendToGroup(pid, signal);
        }
    }

    /** Whether anything is left in the rank's process group. */
    public boolean hasProcesses() {
        return alive || (!Signals.isTaken(pid) && Signals.isTaken(-pid));
    }

    /** Notes the end of the process, and serves its last requests: an abort says more than the exit that follows. */
    public void exited() {
        alive = false;
        pmi.setReading(true);
        pmi.readPending();
        pmi.close();
    }

    /** Kills what is left of the process group. Call it once. */
    public void cutLifeline() {
        Fd.close(lifeline);
    }

    private final class Requests implements Connection.Listener {
        private final PmiSession session;

        Requests(PmiWorld world, int rank) {
            session = new PmiSession(world, rank, this::reply);
        }

        private void reply(byte[] bytes) {
            if (alive) {
                pmi.write(bytes);
                pmi.setReading(!pmi.hasBacklog());
            }
        }

        @Override
        public void received(byte[] bytes) {
            session.receive(bytes);
        }

        @Override
        public void drained() {
            pmi.setReading(true);
        }

        @Override
        public void closed(int errno) {}
    }
}
