package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What must hold under every resource manager and launcher. A subclass names the {@link Site}. */
public abstract class AdapterContract {
    /** A shell like a {@link Site}: node1 to node3, with six slots each. */
    protected abstract Shell site();

    /** A word of the command that {@code --explain} shows for starting proxies. */
    protected abstract String startCommand();

    /** What {@code hostname} prints on the three hosts. */
    protected List<String> hostNames() {
        return MiniCluster.NODES;
    }

    @AfterEach
    public void nothingIsLeftRunning() {
        Leftovers.assertNone();
    }

    @Test
    public void sixteenMpiRanksOnThreeNodesFormOneWorld() {
        assertThat(site().run("jlaunch -n 16 " + MpiLibrary.MPICH_4.hello())
                        .succeededQuietly()
                        .lines())
                .containsExactlyInAnyOrderElementsOf(Hello.lines(hostNames(), 6, 6, 4));
    }

    @Test
    public void withoutACountEverySlotGetsARank() {
        assertThat(site().run("jlaunch printenv PMI_SIZE").succeededQuietly().stdout())
                .isEqualTo("18\n".repeat(18));
    }

    @Test
    public void ranksWrapAroundTheHostsAndTheirLinesAreLabelled() {
        Result result = site().run("jlaunch -l -ppn 1 -n 4 sh -c 'echo $(hostname) $MPI_LOCALRANKID/$MPI_LOCALNRANKS;"
                + " echo $PMI_RANK >&2'");
        List<String> hosts = hostNames();
        assertThat(result.succeeded().lines())
                .containsExactlyInAnyOrder(
                        "[0] " + hosts.get(0) + " 0/2",
                        "[1] " + hosts.get(1) + " 0/1",
                        "[2] " + hosts.get(2) + " 0/1",
                        "[3] " + hosts.get(0) + " 1/2");
        assertThat(result.stderr().lines()).containsExactlyInAnyOrder("[0] 0", "[1] 1", "[2] 2", "[3] 3");
    }

    @Test
    public void eachSegmentRunsOnTheHostThatItNames() {
        assertThat(site().run("jlaunch -l -n 1 -host node3 hostname : -n 1 -host node2 hostname")
                        .succeededQuietly()
                        .lines())
                .containsExactlyInAnyOrder(
                        "[0] " + hostNames().get(2), "[1] " + hostNames().get(1));
    }

    @Test
    public void stdinReachesARemoteRankZeroAndNoOtherRank() {
        Result result = site().run("""
                seq 300000 >in
                echo "[0] $(cksum <in)" >expected
                echo "[1] $(cksum </dev/null)" >>expected
                jlaunch -l -hosts node2,node3 -ppn 1 -n 2 cksum <in | sort | diff - expected
                """);
        assertThat(result).isEqualTo(new Result(0, "", ""));
    }

    @Test
    public void aRemoteRanksExitCodeEndsTheJobAndItsChildrenAndBecomesTheStatus() {
        Result result = site().run("""
                jlaunch -ppn 1 -n 3 bash -c 'SLEEP & touch up.$PMI_RANK; [ $PMI_RANK = 2 ] || wait
                  until [ -e up.0 -a -e up.1 ]; do sleep .01; done; exit 7'
                echo status $?
                jlaunch -ppn 1 -n 3 sh -c 'pgrep -cxf "SLEEP"; true'
                """.replace("SLEEP", Leftovers.SLEEP));
        assertThat(result.lines()).as("%s", result).containsExactly("status 7", "0", "0", "0");
        assertThat(result.stderr()).contains("rank 2", "node3");
    }

    @Test
    public void aCrashFailsOneLaunchAndTheNextOneWorks() {
        Result result = site().run("""
                ulimit -c 0
                jlaunch -ppn 1 -n 3 bash -c '[ $PMI_RANK != 1 ] || kill -SEGV $$; exec %s'
                echo status $?
                jlaunch -ppn 1 -n 3 %s | sort
                """.formatted(Leftovers.SLEEP, MpiLibrary.MPICH_4.hello()));
        assertThat(result.succeeded().lines()).startsWith("status 139").containsAll(Hello.lines(hostNames(), 1, 1, 1));
        assertThat(result.stderr()).contains("rank 1", "node2", "SEGV");
    }

    @Test
    public void aMissingProgramIsNamedWithItsNode() {
        Result result = site().run("jlaunch -hosts node3 -n 1 ./absent");
        assertThat(result.status()).as("%s", result).isEqualTo(127);
        assertThat(result.stderr()).contains("./absent", "node3");
    }

    @Test
    public void anEnvironmentTooLargeForOneCommandLineArrivesWhole() {
        Result result = site().run("""
                for i in {1..200}; do printf -v "BIG_$i" '%4096s' $i; export "BIG_$i"; done
                sum='env | grep ^BIG_ | sort | cksum'
                eval "$sum"; jlaunch -hosts node2 -n 1 bash -c "$sum"
                """);
        assertThat(result.succeededQuietly().lines())
                .hasSize(2)
                .containsOnly(result.lines().getFirst());
    }

    @Test
    public void explainShowsTheHostsAndTheStartCommandAndStartsNoRank() {
        Result result = site().run("jlaunch --explain -n 16 touch started && [ ! -e started ]");
        assertThat(result.succeededQuietly().stdout()).contains("node1", "node2", "node3", startCommand());
    }
}
