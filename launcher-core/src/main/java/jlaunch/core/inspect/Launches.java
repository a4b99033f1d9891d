package jlaunch.core.inspect;

import com.google.common.primitives.Ints;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import jlaunch.api.ByteText;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.control.protocol.Standings;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Proc;
import jlaunch.platform.linux.Self;
import jlaunch.platform.linux.Sockets;

/** This user's running launches on this node, found by their {@link Endpoint}s. Everything here blocks. */
public final class Launches {
    /** Longer than a launch waits for its nodes. */
    private static final int ANSWER_MILLIS = Standings.STACK_MILLIS + 10_000;

    private static final int LONGEST_COMMAND = 160;

    private final SortedSet<Integer> pids = new TreeSet<>();

    public Launches() {
        String prefix = " @" + Endpoint.prefix();
        for (String line : Proc.text("/proc/net/unix").lines().toList()) {
            int at = line.indexOf(prefix);
            Integer pid = at < 0 ? null : Ints.tryParse(line.substring(at + prefix.length()));
            if (pid != null && !pids.contains(pid)) {
                connect(pid).ifPresent(socket -> {
                    pids.add(pid);
                    Fd.close(socket);
                });
            }
        }
    }

    /** Those that do not run inside another, as the launches under a {@code --keep} do. */
    public List<Integer> outermost() {
        return pids.stream()
                .filter(pid -> pids.stream().noneMatch(other -> isBelow(pid, other)))
                .toList();
    }

    /** The launch with this pid and those inside it; or those inside a script with this pid. */
    public List<Integer> within(int top) {
        return pids.stream()
                .filter(pid -> pid == top || isBelow(pid, top))
                .sorted((first, second) -> Boolean.compare(second == top, first == top))
                .toList();
    }

    private static boolean isBelow(int pid, int ancestor) {
        int parent = pid;
        do {
            parent = Proc.stat(parent).map(Proc.Stat::parent).orElse(0);
        } while (parent > 0 && parent != ancestor);
        return parent > 0;
    }

    /** A launch's command line as the user typed it, cut short. It follows the JVM's main class, or the start script. */
    public static String command(int pid) {
        List<String> words = Proc.strings(Proc.read("/proc/" + pid + "/cmdline"));
        int start = Math.min(words.size(), 3); // bash -p SCRIPT
        if (!words.isEmpty() && words.getFirst().endsWith("/java")) {
            start = words.indexOf("-m") + 2;
        }
        String line = ("jlaunch " + Words.forShell(words.subList(start, words.size()))).replace('\n', ' ');
        return line.length() <= LONGEST_COMMAND ? line : line.substring(0, LONGEST_COMMAND) + "...";
    }

    /** A launch's answer; nothing if it has ended meanwhile. */
    public static Optional<String> ask(int pid, boolean json) {
        if (Proc.statFields(pid).indexOf("T") == 0) {
            throw LaunchException.system("the launch with pid " + pid + " is stopped, and cannot answer");
        }
        return connect(pid).map(socket -> exchange(pid, socket, json)).filter(answer -> answer.endsWith("\n"));
    }

    private static String exchange(int pid, int socket, boolean json) {
        try {
            Fd.write(socket, new byte[] {json ? Endpoint.JSON : Endpoint.TEXT}, 0, 1);
            ByteArrayOutputStream answer = new ByteArrayOutputStream();
            byte[] chunk = new byte[64 << 10];
            int count;
            do {
                if (!Fd.awaitReadable(socket, ANSWER_MILLIS)) {
                    throw LaunchException.system(
                            "the launch with pid " + pid + " did not answer within " + ANSWER_MILLIS / 1000 + " s");
                }
                count = Fd.read(socket, chunk);
                answer.write(chunk, 0, Math.max(0, count));
            } while (count > 0);
            return ByteText.decode(answer.toByteArray());
        } finally {
            Fd.close(socket);
        }
    }

    /** Anybody can take a name in the abstract namespace, so the one who listens is checked too. */
    private static Optional<Integer> connect(int pid) {
        int socket = Sockets.connectLocal(Endpoint.prefix() + pid);
        if (socket >= 0 && Sockets.peerUid(socket) != Self.uid()) {
            Fd.close(socket);
            return Optional.empty();
        }
        return socket < 0 ? Optional.empty() : Optional.of(socket);
    }
}
