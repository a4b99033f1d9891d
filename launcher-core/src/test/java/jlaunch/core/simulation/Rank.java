package jlaunch.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import jlaunch.api.ByteText;
import jlaunch.control.protocol.Event;
import jlaunch.platform.linux.Signals;

/** A simulated process, which goes through its steps, and the two pipes in which its output waits for receipts. */
final class Rank {
    static final int ALIVE = -1;

    /** How many writes a pipe holds. */
    private static final int PIPE_WRITES = 4;

    /** So many writes to a stream never block: what the pipe and the window hold. */
    static final int UNHINDERED = PIPE_WRITES + 3;

    /** A rank's stdout or stderr. Each write is a token {@code <NAME:COUNT>}, so that any output can be traced back. */
    final class Stream {
        final boolean stderr;
        final String name;
        int written;
        int readByLauncher;
        boolean midLine;

        private final Queue<String> pipe = new ArrayDeque<>();
        private int receiptsDue;
        private boolean closed;

        Stream(boolean stderr) {
            this.stderr = stderr;
            name = part.run.job + "." + world + "." + number + (stderr ? "e" : "o");
        }

        void taken() {
            assertThat(receiptsDue--).as("receipts that are due").isPositive();
            pump();
            if (blocked) {
                blocked = false;
                go();
            }
        }

        /** Sends what the window allows. Every second write asks for a receipt, and two may be due. */
        private void pump() {
            while (!pipe.isEmpty() && receiptsDue < 2) {
                boolean wantsReceipt = (written - pipe.size()) % 2 == 1;
                receiptsDue += wantsReceipt ? 1 : 0;
                send(pipe.remove(), wantsReceipt, () -> readByLauncher++);
            }
            if (pipe.isEmpty() && status != ALIVE && !closed) {
                closed = true;
                if (midLine) {
                    send("", false, () -> {});
                }
            }
        }

        private void send(String text, boolean wantsReceipt, Runnable onRead) {
            part.send(
                    new Event.Output(part.run.job, world, number, stderr, wantsReceipt, ByteText.encode(text)), onRead);
        }
    }

    final int world;
    final int number;
    final List<Stream> streams;
    final List<Integer> signals = new ArrayList<>();
    final Part part;
    final Program.OnSignal onSignal;

    int status = ALIVE;
    long endedAt;
    boolean saving;
    boolean killedWhileSaving;

    private final Queue<Program.Step> steps;
    private boolean blocked;

    Rank(Part part, int world, int number, Program program) {
        this.part = part;
        this.world = world;
        this.number = number;
        onSignal = program.onSignal();
        steps = new ArrayDeque<>(program.ranks().get(number));
        streams = List.of(new Stream(false), new Stream(true));
    }

    /** Takes steps until one has to wait. */
    void go() {
        while (status == ALIVE && !saving) {
            switch (steps.peek()) {
                case null -> exit(0);
                case Program.Exit exit -> exit(exit.status());
                case Program.Write write -> {
                    Stream stream = streams.get(write.stderr() ? 1 : 0);
                    blocked = stream.pipe.size() == PIPE_WRITES;
                    if (blocked) {
                        return;
                    }
                    stream.pipe.add("<" + stream.name + ":" + stream.written++ + (write.endsLine() ? ">\n" : ">"));
                    stream.midLine = !write.endsLine();
                    stream.pump();
                    steps.remove();
                }
                case Program.Compute compute -> {
                    part.node.after(compute.millis(), this::goOn);
                    return;
                }
                case Program.Barrier _ -> {
                    part.enterBarrier(this);
                    return;
                }
                case Program.Spawn spawn -> {
                    part.spawn(this, spawn.child());
                    return;
                }
            }
        }
    }

    /** What it was waiting for has come. */
    void goOn() {
        steps.remove();
        go();
    }

    void signal(int signal) {
        if (status != ALIVE) {
            return;
        }
        signals.add(signal);
        if (signal == Signals.KILL || (Signals.endsJobs(signal) && onSignal == Program.OnSignal.DIE)) {
            killedWhileSaving = saving;
            exit(128 + signal);
        } else if (Signals.endsJobs(signal) && onSignal == Program.OnSignal.SAVE && !saving) {
            saving = true;
            part.node.after(Program.SAVING_MILLIS, () -> exit(0));
        }
    }

    void discardOutput() {
        streams.forEach(stream -> stream.pipe.clear());
    }

    boolean isDrained() {
        return streams.stream().allMatch(stream -> stream.pipe.isEmpty());
    }

    private void exit(int exitStatus) {
        if (status == ALIVE) {
            status = exitStatus;
            endedAt = part.node.millis();
            streams.forEach(Stream::pump);
            part.exited(this);
        }
    }
}
