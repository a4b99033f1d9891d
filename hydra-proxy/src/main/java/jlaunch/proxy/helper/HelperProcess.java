package jlaunch.proxy.helper;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.Connection;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Limit;
import jlaunch.platform.linux.Signals;
import jlaunch.platform.linux.Spawn;

/**
 * A process that runs a library of the user's for the proxy. It has none of the user's streams, dumps no core, sits out
 * the signals that a scheduler sends to a whole job, and is killed by the kernel when the proxy dies.
 */
public final class HelperProcess {
    /** The descriptor on which a helper does its work. A library that prints cannot disturb it. */
    public static final int WORK_FD = 4;

    /** High, because growing a table of descriptors takes some 20 ms once a process has threads, and nothing before. */
    private static final int LIFELINE_FD = 250;

    private static final int MOST_KEPT_CHARS = 8 << 10;
    private static final List<Integer> IGNORED =
            List.of(Signals.HUP, Signals.INT, Signals.QUIT, Signals.USR1, Signals.USR2, Signals.PIPE, Signals.TERM);

    /** A program, by its path, with its arguments; and all of its variables. */
    public record Command(List<String> words, Map<String, String> variables) {}

    /**
     * How a helper ended.
     *
     * @param how continues "the helper ..."
     * @param output the last that it printed
     */
    public record End(boolean succeeded, String how, String output) {
        /** How, with what the JVM said of a crash, or else the last line printed. */
        public String describe() {
            List<String> lines = output.lines().filter(line -> !line.isBlank()).toList();
            for (String line : lines) {
                if (line.startsWith("#  SIG")) {
                    return "crashed with " + Words.of(line).get(1);
                }
            }
            return lines.isEmpty() ? how : how + ": " + lines.getLast().strip();
        }
    }

    private final Consumer<End> onEnd;
    private final int lifeline;
    private final Connection output;
    private final StringBuilder printed = new StringBuilder();
    private int pid;
    private boolean killed;
    private boolean ended;

    /** Starts it. The command is worked out off the loop. {@code work} becomes its {@link #WORK_FD}, and is closed here. */
    HelperProcess(EventLoop loop, Children children, Supplier<Command> command, int work, Consumer<End> onEnd) {
        this.onEnd = onEnd;
        Fd.Pair line = Fd.pipeToChild();
        Fd.Pair out = Fd.pipeFromChild();
        lifeline = line.ours();
        output = new Connection(loop, out.ours(), new Printed());
        loop.offload(
                () -> children.start(
                        () -> spawn(command, work, line.theirs(), out.theirs()), child -> started(children, child)),
                _ -> {},
                error -> end(false, "cannot be started: " + error.reason()));
    }

    private void started(Children children, int child) {
        pid = child;
        children.watch(pid, exit -> end(exit.status() == 0, exit.describe()));
        if (killed) {
            kill();
        }
    }

    /** Its end is reported as any other. */
    public void kill() {
        killed = true;
        if (pid != 0 && !ended) {
            Signals.sendToGroup(pid, Signals.KILL);
        }
    }

    private static int spawn(Supplier<Command> plan, int work, int lifeline, int output) {
        try {
            Command command = plan.get();
            Spawn spawn = new Spawn(Spawn.encode(command.variables));
            long ignored = 0;
            for (int signal : IGNORED) {
                ignored |= 1L << (signal - 1);
            }
            spawn.limit(Map.of(Limit.CORE, 0L));
            spawn.ignore(ignored);
            spawn.directory("/");
            spawn.give(0, lifeline);
            spawn.give(1, output);
            spawn.give(2, output);
            spawn.give(WORK_FD, work);
            if (Long.compareUnsigned(Limit.NOFILE.soft(), LIFELINE_FD) > 0) {
                spawn.give(LIFELINE_FD, lifeline);
            }
            Fd.hideAllFromChildren();
            int pid = spawn.start(command.words.getFirst(), command.words);
            if (pid < 0) {
                throw LaunchException.system(command.words.getFirst() + ": " + Errno.text(-pid));
            }
            Fd.killOnHangUp(lifeline, -pid);
            return pid;
        } finally {
            Fd.close(work);
            Fd.close(lifeline);
            Fd.close(output);
        }
    }

    private void end(boolean succeeded, String how) {
        ended = true;
        output.readPending();
        output.close();
        Fd.close(lifeline);
        onEnd.accept(new End(succeeded, how, printed.toString()));
    }

    private final class Printed implements Connection.Listener {
        @Override
        public void received(byte[] bytes) {
            printed.append(ByteText.decode(bytes));
            printed.delete(0, Math.max(0, printed.length() - MOST_KEPT_CHARS));
        }

        @Override
        public void closed(int errno) {}
    }
}
