package jlaunch.core.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import jlaunch.control.protocol.Event;
import jlaunch.core.cli.Typed;
import jlaunch.core.cluster.Cluster;
import jlaunch.core.cluster.OwnCluster;
import jlaunch.platform.io.EventLoop;
import org.junit.jupiter.api.Test;

/** The cluster, its roster and its fleets, in the cases that the simulation leaves to chance. */
class OwnClusterTest {
    private final Random random = new Random(1);
    private final SimulatedKernel kernel = new SimulatedKernel(random);
    private final EventLoop loop = new EventLoop(kernel);
    private final SimulatedCluster nodes = new SimulatedCluster(
            loop,
            kernel,
            random,
            new Scenario(
                    List.of("a", "b", "c", "d"),
                    1,
                    EnumSet.of(Scenario.Feature.SWEEP, Scenario.Feature.TREE),
                    List.of(),
                    List.of(),
                    List.of()));
    private final OwnCluster cluster = nodes.open();
    private final List<String> seen = new ArrayList<>();

    @Test
    void onlyTheHeadOfEachBranchIsStartedFromHereAndThePortClosesOnceAllHaveCalled() {
        place("-n 4");
        kernel.run(loop, 1000);

        assertThat(seen).containsExactly("granted [a, b, c, d]");
        assertThat(nodes.logins).hasSize(2);
        assertThat(nodes.isListening()).isFalse();
    }

    @Test
    void aHostThatNeverCallsIsNamedAfterAMinute() {
        nodes.starts.put("c", SimulatedCluster.Start.MUTE);
        place("-n 4");
        kernel.run(loop, 59_000);
        assertThat(seen).isEmpty();

        kernel.run(loop, 2000);

        assertThat(seen)
                .filteredOn(line -> line.startsWith("refused"))
                .singleElement()
                .asString()
                .startsWith("refused: c did not call back within 60 s");
    }

    @Test
    void aNodeThatDiesWhileOthersAreAwaitedRefusesTheLaunchAtOnce() {
        nodes.starts.put("c", SimulatedCluster.Start.MUTE);
        place("-n 4");
        kernel.after(500, nodes.node("a")::die);
        kernel.run(loop, 1000);

        assertThat(seen).containsExactly("lost 0", "refused: lost the proxy on a (the connection closed)", "lost 1");
    }

    @Test
    void slotsThatAreReleasedGoToTheNextLaunchBeforeTheFirstHasLeft() {
        int first = place("-n 4");
        place("-n 1");
        kernel.run(loop, 1000);
        assertThat(seen).hasSize(1);

        cluster.release(first);
        kernel.run(loop, 100);

        assertThat(seen).endsWith("granted [a]");
    }

    @Test
    void aStartCommandThatClingsIsKilledAfterFiveSeconds() {
        nodes.starts.put("a", SimulatedCluster.Start.CLINGING);
        place("-n 1");
        kernel.run(loop, 1000);

        cluster.close(() -> seen.add("closed after " + (kernel.millis() - 1000) / 1000 + " s"));
        kernel.run(loop, 10_000);

        assertThat(seen).endsWith("closed after 5 s");
        assertThat(nodes.logins).allMatch(login -> login.over);
    }

    private int place(String options) {
        int job = cluster.enter(new Cluster.Tenant() {
            @Override
            public void accept(int node, Event.OfJob event) {}

            @Override
            public void lost(int node, Event.Lost event) {
                seen.add("lost " + node);
            }

            @Override
            public void signalled(int node, Event.Signalled event) {}
        });
        cluster.place(
                job,
                Typed.request(options + " app").map(),
                grant -> seen.add("granted " + grant.map().hosts()),
                error -> seen.add("refused: " + error.reason()));
        return job;
    }
}
