package jlaunch.core.keep;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.ByteText;
import jlaunch.api.Words;
import jlaunch.control.wire.ByteQueue;
import jlaunch.core.cluster.OwnCluster;
import jlaunch.core.mode.Frontend;
import jlaunch.core.plan.KnownPrograms;
import jlaunch.core.plan.Programs;
import jlaunch.platform.io.Connection;
import jlaunch.platform.io.StandardStreams;
import jlaunch.platform.linux.Fd;
import jlaunch.platform.linux.Self;

/**
 * Where start scripts hand their launches to the keeper, so that they need no JVM. A shell cannot use a local socket, so
 * this is a pipe that the scripts open through {@code /proc}. That leaves no file, and admits only this user.
 *
 * <pre>
 * script: PID launch COUNT ANSWERS IN OUT ERR FD...    the parts of a {@link Handover.Offer}
 * keeper: alone                                        the script is to start a JVM after all; or else:
 * keeper: taken
 * script: PID signal NUMBER                            any number of times, also before the keeper has answered
 * keeper: STATUS                                       or "interrupted", for the script to die of SIGINT
 * </pre>
 *
 * The other end is {@code lib/attach}. Its lines are short, so those of different scripts never mix.
 */
final class Desk implements Connection.Listener {
    /** Holds {@code PID:SIGN:PIPE}: the keeper, and its descriptors of a file with its name and of the pipe. */
    static final String VARIABLE = "JLAUNCH_KEPT_DESK";

    private final Frontend keeper;
    private final OwnCluster cluster;
    private final Programs programs;
    private final Attached.Register register;
    private final int umask;
    private final String address;
    private final ByteQueue arrived = new ByteQueue();
    private final Map<Integer, HostedLaunch> launches = new HashMap<>();

    /** {@code name} is what the scripts find in {@link KeptCluster#VARIABLE}, and {@code umask} the keeper's own. */
    Desk(Frontend keeper, OwnCluster cluster, String name, int umask, Attached.Register register) {
        this.umask = umask;
        this.keeper = keeper;
        this.cluster = cluster;
        this.register = register;
        programs = new KnownPrograms(keeper.loop());
        int sign = Fd.memoryFile("jlaunch-kept");
        byte[] line = ByteText.encode(name + "\n");
        Fd.write(sign, line, 0, line.length);
        Fd.Pair pipe = Fd.pipeFromChild(); // Its write end stays open here, so that it never ends.
        new Connection(keeper.loop(), pipe.ours(), this);
        address = Self.pid() + ":" + sign + ":" + pipe.theirs();
    }

    String address() {
        return address;
    }

    @Override
    public void received(byte[] bytes) {
        arrived.add(bytes);
        for (int end; (end = arrived.indexOf('\n', 0)) >= 0; ) {
            serve(Words.of(ByteText.decode(arrived.take(end + 1)).strip()));
        }
    }

    @Override
    public void closed(int errno) {}

    private void serve(List<String> words) {
        int pid = number(words, 0);
        if (pid > 0 && words.size() >= 7 && words.get(1).equals("launch")) {
            HostedLaunch launch =
                    new HostedLaunch(keeper, cluster, programs, register, over -> launches.remove(pid, over));
            launches.put(pid, launch);
            StandardStreams streams = new StandardStreams(number(words, 4), number(words, 5), number(words, 6));
            List<Integer> others = new ArrayList<>();
            for (int i = 7; i < words.size(); i++) {
                others.add(number(words, i));
            }
            launch.take(new Handover.Offer(pid, number(words, 2), number(words, 3), streams, others), umask);
        } else if (words.size() == 3 && words.get(1).equals("signal") && launches.containsKey(pid)) {
            launches.get(pid).signal(number(words, 2));
        }
    }

    private static int number(List<String> words, int index) {
        Integer number = index < words.size() ? Ints.tryParse(words.get(index)) : null;
        return number == null ? -1 : number;
    }
}
