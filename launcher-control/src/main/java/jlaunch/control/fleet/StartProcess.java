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
final class StartProcess implements Outreach.Running, Connection.Listener {
    private static final int KEPT_BYTES = 2048;

    private final byte[] secret;
    private int pid;
    private int stdin;
    private byte[] words = new byte[0];
    private boolean running = true;

    private StartProcess(String secret, int stdin) {
        this.secret = ByteText.encode(secret + "\n");
        this.stdin = stdin;
    }

    /** As {@link Outreach#run}. */
    static void run(
            EventLoop loop,
            Children children,
            StartCommand command,
            String secret,
            Consumer<Outreach.Running> started,
            Consumer<String> ended) {
        String name = command.arguments().getFirst();
        ProgramSearch program = ProgramSearch.find(name, ProgramSearch.pathOf(command.environment()), ".");
        if (program.errno() != 0) {
            throw LaunchException.system("cannot run " + name + " to start the proxies: " + program.why());
        }
        Fd.Pair in = Fd.pipeToChild();
        Fd.Pair out = Fd.pipeFromChild();
        StartProcess process = new StartProcess(secret, in.ours());
        if (!command.secretOnCue()) {
            process.giveSecret();
        }
        Spawn spawn = new Spawn(Spawn.encode(command.environment().asMap()));
        spawn.give(0, in.theirs());
        spawn.give(1, out.theirs());
        spawn.give(2, out.theirs());
        Fd.hideAllFromChildren();
        int result = children.start(() -> spawn.start(program.path(), command.arguments()), pid -> {
            process.pid = pid;
            Connection output = new Connection(loop, out.ours(), process);
            children.watch(pid, exit -> {
                process.running = false;
                process.giveSecret();
                output.readPending();
                output.close();
                ended.accept(name.substring(name.lastIndexOf('/') + 1) + " " + exit.describe() + process.said());
            });
            started.accept(process);
        });
        List.of(in.theirs(), out.theirs()).forEach(Fd::close);
        if (result < 0) {
            process.giveSecret();
            Fd.close(out.ours());
            throw LaunchException.system("cannot run " + name + " to start the proxies: " + Errno.text(-result));
        }
    }

    /** Writes the secret and closes the pipe, the first time. */
    private void giveSecret() {
        if (stdin >= 0) {
            Fd.write(stdin, secret, 0, secret.length);
            Fd.close(stdin);
            stdin = -1;
        }
    }

    @Override
    public String said() {
        List<String> lines = ByteText.decode(words).strip().lines().toList();
        return lines.isEmpty() ? "" : (lines.size() == 1 ? ": " : ":\n  ") + String.join("\n  ", lines);
    }

    @Override
    public void signal(int signal) {
        if (running) {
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
