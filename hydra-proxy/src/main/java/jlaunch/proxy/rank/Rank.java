package jlaunch.proxy.rank;

import java.util.function.Function;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.platform.io.Connection;
import jlaunch.platform.io.Deadline;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Proc;
import jlaunch.platform.linux.Signals;
import jlaunch.proxy.pmi.PmiSession;
import jlaunch.proxy.pmi.PmiWorld;

/**
 * One rank's process and the descriptors that tie it to its proxy: stdout, stderr, the PMI socket, and a lifeline whose
 * closing has the kernel kill the rank's process group, so that ranks die with their proxy.
 */
public final class Rank {
    /**
     * For so long a rank's descriptors are not watched. No MPI library has loaded by then, and a rank that has ended has
     * not woken the loop for each of them.
     */
    private static final int UNWATCHED_MILLIS = 3;

    private final int number;
    private final int pid;
    private final int lifeline;
    private final OutputPipe stdout;
    private final OutputPipe stderr;
    private final Connection pmi;
    private final Requests requests;
    private final Deadline unwatched;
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
        requests = new Requests(loop, world);
        pmi = new Connection(loop, wiring.take(Wiring.PMI_FD), requests, false);
        unwatched = new Deadline(loop);
        unwatched.set(UNWATCHED_MILLIS, this::watch);
    }

    /** Has its descriptors watched from now on. */
    public void watch() {
        unwatched.clear();
        stdout.begin();
        stderr.begin();
        pmi.begin();
    }

    /** Leaves its requests unread, and returns what ends that. */
    public Runnable holdRequests() {
        pmi.setReading(false);
        return () -> pmi.setReading(true);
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

    public long lifelineInode() {
        return Fd.inode(lifeline);
    }

    /** Notes the end of the process, and serves its last requests: an abort says more than the exit that follows. */
    public void exited() {
        alive = false;
        if (unwatched.isSet()) {
            unwatched.clear();
            stdout.catchUp();
            stderr.catchUp();
        }
        requests.release();
        pmi.readPending();
        pmi.close();
    }

    /** Kills what is left of the process group. Call it once. */
    public void cutLifeline() {
        Fd.close(lifeline);
    }

    /** Whether a process or one below it has loaded {@code libmpi} or {@code libmpich}. Blocks. */
    private static boolean hasMpiLibrary(int process) {
        return Proc.text("/proc/" + process + "/maps").contains("/libmpi")
                || Proc.children(process).stream().anyMatch(Rank::hasMpiLibrary);
    }

    private final class Requests implements Connection.Listener {
        private final PmiSession session;
        private final EventLoop loop;
        private final PmiWorld world;
        private byte[] held = {};

        Requests(EventLoop loop, PmiWorld world) {
            this.loop = loop;
            this.world = world;
            session = new PmiSession(world, number, this::reply);
        }

        void release() {
            byte[] bytes = held;
            held = new byte[0];
            pmi.setReading(true);
            session.receive(bytes);
        }

        /** The first request of a program that hides its library waits while its processes are looked at. */
        private void hold(byte[] bytes) {
            held = bytes;
            pmi.setReading(false);
            loop.offload(
                    () -> hasMpiLibrary(pid),
                    mpich -> {
                        if (alive) {
                            world.clientsAre(mpich);
                            release();
                        }
                    },
                    _ -> release());
        }

        private void reply(byte[] bytes) {
            if (alive) {
                pmi.write(bytes);
                pmi.setReading(!pmi.hasBacklog());
            }
        }

        @Override
        public void received(byte[] bytes) {
            if (world.knowsItsClients() || !alive) {
                session.receive(bytes);
            } else {
                hold(bytes);
            }
        }

        @Override
        public void drained() {
            pmi.setReading(true);
        }

        @Override
        public void closed(int errno) {}
    }
}
