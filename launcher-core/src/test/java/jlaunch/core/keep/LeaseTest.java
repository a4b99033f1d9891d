package jlaunch.core.keep;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Command;
import jlaunch.control.protocol.Event;
import jlaunch.control.protocol.Worlds;
import jlaunch.core.cluster.Cluster;
import jlaunch.core.cluster.Grant;
import jlaunch.core.map.MapRequest;
import jlaunch.platform.linux.Signals;
import org.junit.jupiter.api.Test;

class LeaseTest {
    private static final int JOB = 7;

    private final List<String> log = new ArrayList<>();
    private final Lease lease = new Lease(new Recorder(), () -> log.add("over"));
    private Runnable onLost = () -> {};

    @Test
    void slotsAreHeldUntilTheRanksOfALaunchThatLeftAreGone() {
        startOnTwoNodes();
        lease.end();
        lease.lost(0, new Event.Lost("gone"));
        assertThat(log).containsExactly("Start to 2", "Abandon to 2");

        lease.lost(1, new Event.Lost("gone"));
        lease.end();
        assertThat(log).containsExactly("Start to 2", "Abandon to 2", "left", "over");
    }

    @Test
    void aLaunchThatLeavesAsItHearsOfItsLastNodeLeavesOnce() {
        startOnTwoNodes();
        lease.lost(0, new Event.Lost("gone"));
        onLost = () -> lease.leave(JOB);
        lease.lost(1, new Event.Lost("gone"));

        assertThat(log).containsExactly("Start to 2", "left", "over");
    }

    @Test
    void onlyALaunchWithRanksThatIsNotEndingYetGetsTheSignal() {
        lease.enter(new Launch());
        assertThat(lease.dismiss(Signals.TERM)).isFalse();

        lease.send(new int[] {0, 1}, new Command.Start(JOB, Worlds.of(1, 1)));
        assertThat(lease.dismiss(Signals.HUP)).isTrue();
        lease.send(new int[] {0}, new Command.Signal(JOB, Signals.HUP));
        assertThat(lease.dismiss(Signals.TERM)).isTrue();

        assertThat(log).containsExactly("Start to 2", "signal 1", "Signal to 1");
    }

    private void startOnTwoNodes() {
        lease.enter(new Launch());
        lease.send(new int[] {0, 1}, new Command.Start(JOB, Worlds.of(1, 1)));
    }

    private final class Launch implements Cluster.Tenant {
        @Override
        public void accept(int node, Event.OfJob event) {}

        @Override
        public void lost(int node, Event.Lost event) {
            onLost.run();
        }

        @Override
        public void signalled(int node, Event.Signalled event) {
            log.add("signal " + event.signal());
        }
    }

    private final class Recorder implements Cluster {
        @Override
        public int enter(Tenant job) {
            return JOB;
        }

        @Override
        public void place(int job, MapRequest request, Consumer<Grant> granted, Consumer<LaunchException> refused) {}

        @Override
        public void lendStdin(int job, int fd) {}

        @Override
        public void send(int[] nodes, Command.ForProxy command) {
            log.add(command.getClass().getSimpleName() + " to " + nodes.length);
        }

        @Override
        public void release(int job) {}

        @Override
        public void leave(int job) {
            log.add("left");
        }

        @Override
        public void close(Runnable action) {}
    }
}
