package jlaunch.platform.io;

import java.io.ByteArrayOutputStream;
import java.util.List;
import jlaunch.api.ByteText;
import jlaunch.platform.linux.Errno;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Spawn;

/**
 * What a short-lived helper program printed, on stdout and stderr.
 *
 * @param finished whether it started and ended in time
 */
public record Errand(String output, boolean finished) {
    private static final int LIFELINE_FD = 9;
    private static final int MOST_BYTES = 4 << 20;

    /** Runs the program and blocks until it has closed its output. It is killed at the time limit, or if this process dies. */
    public static Errand run(Children children, Spawn spawn, List<String> command, long millis) {
        long deadline = System.nanoTime() + millis * 1_000_000;
        Fd.Pair output = Fd.pipeFromChild();
        Fd.Pair lifeline = Fd.pipeToChild();
        int nothing = Fd.open("/dev/null", Fd.O_RDONLY);
        spawn.give(0, nothing);
        spawn.give(1, output.theirs());
        spawn.give(2, output.theirs());
        spawn.give(LIFELINE_FD, lifeline.theirs());
        int pid = children.start(
                () -> spawn.startProgramOrScript(command.getFirst(), command), child -> children.watch(child, _ -> {}));
        Fd.close(nothing);
        Fd.close(output.theirs());
        try {
            if (pid < 0) {
                return new Errand(Errno.text(-pid), false);
            }
            Fd.killOnHangUp(lifeline.theirs(), -pid);
            return collect(output.ours(), deadline);
        } finally {
            Fd.close(lifeline.ours());
            Fd.close(lifeline.theirs());
            Fd.close(output.ours());
        }
    }

    private static Errand collect(int fd, long deadline) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        byte[] chunk = new byte[8192];
        int count = -1;
        while (count != 0 && text.size() < MOST_BYTES && awaitReadable(fd, deadline)) {
            count = Fd.read(fd, chunk);
            text.write(chunk, 0, Math.max(0, count));
        }
        return new Errand(ByteText.decode(text.toByteArray()), count == 0);
    }

    private static boolean awaitReadable(int fd, long deadline) {
        long millis = (deadline - System.nanoTime()) / 1_000_000;
        return millis > 0 && Fd.awaitReadable(fd, (int) millis);
    }
}
