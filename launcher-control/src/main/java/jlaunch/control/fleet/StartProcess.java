package jlaunch.control.fleet;

import com.google.common.primitives.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.api.StartCommand;
import jlaunch.platform.io.Children;
import jlaunch.platform.io.Connection;
import jlaunch.platform.io.EventLoop;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.ProgramSearch;
import jlaunch.platform.linux.Signals;
import jlaunch.platform.linux.Spawn;

/** A running {@link StartCommand}, such as one {@code ssh}, and the last words that it printed. */
final class StartProcess implements Connection.Listener {
    private static final int KEPT_BYTES = 2048;

    private final StartCommand command;
    private final Connection output;
    private final int pid;
    private final byte[] secret;
    private int stdin;
    private byte[] words = new byte[0];
    private boolean running = true;

    /** {@code onEnd} gets a sentence on how it ended and what it said. */
    StartProcess(EventLoop loop, Children children, StartCommand command, String secret, Consumer<String> onEnd) {
        this.command = command;
        String name = command.arguments().getFirst();
        ProgramSearch program = ProgramSearch.find(name, ProgramSearch.pathOf(command.environment()), ".");
        if (program.errno() != 0) {
            throw LaunchException.system("cannot run " + name + " to start the proxies: " + program.why());
        }
        Fd.Pair in = Fd.pipeToChild();
        Fd.Pair out = Fd.pipeFromChild();
        this.secret = ByteText.encode(secret + "\n");
        stdin = in.ours();
        if (!command.secretOnCue()) {
            giveSecret();
        }
        Spawn spawn = new Spawn(Spawn.encode(command.environment().asMap()));
        spawn.give(0, in.theirs());
        spawn.give(1, out.theirs());
        spawn.give(2, out.theirs());
        Fd.hideAllFromChildren();
        pid = spawn.start(program.path(), command.arguments());
        List.of(in.theirs(), out.theirs()).forEach(Fd::close);
        output = new Connection(loop, out.ours(), this);
        if (pid < 0) {
            giveSecret();
            output.close();
            throw LaunchException.system("cannot run " + name + " to start the proxies: " + Errno.text(-pid));
        }
        children.watch(pid, exit -> {
            running = false;
            giveSecret();
            output.readPending();
            output.close();
            onEnd.accept(name.substring(name.lastIndexOf('/') + 1) + " " + exit.describe() + said());
        });
    }

    /** Writes the secret and closes the pipe, the first time. */
    private void giveSecret() {
        if (stdin >= 0) {
            Fd.write(stdin, secret, 0, secret.length);
            Fd.close(stdin);
            stdin = -1;
        }
    }

    boolean isRunning() {
        return running;
    }

    List<String> hosts() {
        return command.hosts();
    }

    /** What it has printed, ready to follow a sentence. */
    String said() {
        List<String> lines = ByteText.decode(words).strip().lines().toList();
        return lines.isEmpty() ? "" : (lines.size() == 1 ? ": " : ":\n  ") + String.join("\n  ", lines);
    }

    /** Signals it, unless that would end the user's whole job. */
    void signal(int signal) {
        if (running && command.killable()) {
            Signals.sendToGroup(pid, signal);
        }
    }

    @Override
    public void received(byte[] bytes) {
        giveSecret();
        byte[] all = Bytes.concat(words, bytes);
        words = Arrays.copyOfRange(all, Math.max(0, all.length - KEPT_BYTES), all.length);
    }

    @Override
    public void closed(int errno) {}
}
