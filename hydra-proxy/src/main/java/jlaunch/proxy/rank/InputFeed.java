package jlaunch.proxy.rank;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import jlaunch.platform.io.Connection;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Fd;

/** The job's stdin on its way into the pipes of this node's ranks. The launcher sends more only as receipts return. */
public final class InputFeed {
    private static final int BUSY_PIPE = 256 << 10;

    private final EventLoop loop;
    private final Consumer<Boolean> receipts;
    private final List<Pipe> pipes = new ArrayList<>();
    private int receiptsOwed;

    /** A receipt says whether nobody here reads any more. */
    public InputFeed(EventLoop loop, Consumer<Boolean> receipts) {
        this.loop = loop;
        this.receipts = receipts;
    }

    /** Opens a pipe, and returns the end to give to a rank. */
    public int open(int rank) {
        Fd.Pair pair = Fd.pipeToChild();
        pipes.add(new Pipe(rank, pair.ours()));
        return pair.theirs();
    }

    /** No bytes mean the end. */
    public void feed(byte[] data) {
        for (Pipe pipe : pipes) {
            if (data.length == 0) {
                pipe.connection.closeWhenSent();
                continue;
            }
            if (!pipe.grown && data.length >= BUSY_PIPE / 4 && pipes.size() == 1 && pipe.connection.isOpen()) {
                pipe.grown = true;
                Fd.growPipe(pipe.fd, BUSY_PIPE);
            }
            pipe.connection.write(data);
        }
        receiptsOwed++;
        settle();
    }

    /** A rank has ended. Its children may hold the pipe, but must not hold up the other readers. */
    public void close(int rank) {
        for (Pipe pipe : pipes) {
            if (pipe.rank == rank) {
                pipe.connection.close();
                settle();
            }
        }
    }

    private void settle() {
        boolean anyOpen = false;
        for (Pipe pipe : pipes) {
            if (pipe.connection.hasBacklog()) {
                return;
            }
            anyOpen |= pipe.connection.isOpen();
        }
        if (!anyOpen) {
            receipts.accept(true);
            receiptsOwed = 0;
        }
        for (; receiptsOwed > 0; receiptsOwed--) {
            receipts.accept(false);
        }
    }

    private final class Pipe implements Connection.Listener {
        final int rank;
        final int fd;
        final Connection connection;
        boolean grown;

        Pipe(int rank, int fd) {
            this.rank = rank;
            this.fd = fd;
            connection = new Connection(loop, fd, this);
            connection.setReading(false);
        }

        @Override
        public void received(byte[] bytes) {}

        @Override
        public void drained() {
            settle();
        }

        @Override
        public void closed(int errno) {
            settle();
        }
    }
}
