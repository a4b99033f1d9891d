package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every MPI library runs with no option, on one node and across three, and fails in jlaunch's words. */
class MpiLibrariesIT {
    /** UCX warns on stdout about what a program has left in flight when it disconnects. */
    private static final String QUIET = "export UCX_LOG_LEVEL=error";

    private static final Shell NODE = Site.headNode();
    private static final Shell SSH = Site.SSH.after(QUIET);
    private static final Shell SLURM = Site.SLURM.after(QUIET);

    @ParameterizedTest
    @EnumSource
    void helloSeesItsWorldOnOneNode(MpiLibrary library) {
        Result result = NODE.run("jlaunch -n 4 " + library.hello()).succeeded();

        assertThat(result.lines()).containsExactlyInAnyOrderElementsOf(Hello.onNodes(4));
        assertThat(result.stderr()).doesNotContain("jlaunch:");
    }

    @ParameterizedTest
    @EnumSource
    void helloSeesWhichRanksShareANodeUnderSlurm(MpiLibrary library) {
        Result result = SLURM.run("jlaunch -n 5 -ppn 2 " + library.hello()).succeeded();

        assertThat(result.lines()).containsExactlyInAnyOrderElementsOf(Hello.onNodes(2, 2, 1));
    }

    @ParameterizedTest
    @EnumSource
    void aProgramBehindAShellScriptGetsTheSameWorldOverSsh(MpiLibrary library) {
        Result result = SSH.run("jlaunch -n 3 -ppn 2 sh -c '\"$0\"; exit $?' " + library.hello())
                .succeeded();

        assertThat(result.lines()).containsExactlyInAnyOrderElementsOf(Hello.onNodes(2, 1));
    }

    @Test
    void openMpiBehindPythonRunsTwiceInOneRank() {
        String twice = "import subprocess, sys; [subprocess.run(sys.argv[1], check=True) for _ in 'ab']";
        Result result = new LocalShell()
                .run("jlaunch -n 2 python3 -c \"" + twice + "\" " + MpiLibrary.OPEN_MPI_5.hello())
                .succeeded();

        assertThat(result.lines()).hasSize(4).allMatch(line -> line.matches("rank [01] of 2 sum 1 .* shared 2"));
    }

    @ParameterizedTest
    @EnumSource
    void anAbortAndAMissingRankEndTheJobAndLeaveNoFile(MpiLibrary library) {
        // UCX complains on stdout if it connects to a rank that has gone.
        Result result = SSH.run("""
                jlaunch -n 3 -ppn 2 %s abort 7 >&2; echo $?
                jlaunch -ppn 2 -n 2 %s : -n 1 true >&2; echo $?
                for node in node1 node2; do ssh $node 'ls -d /tmp/jlaunch.* /dev/shm/jlaunch.* 2>/dev/null'; done
                """.formatted(dynamic(library), library.hello()));

        assertThat(result.lines()).containsExactly("7", "1");
        assertThat(result.stderr())
                .contains("jlaunch: rank 2 on node2 called MPI_Abort with code 7\n")
                .contains("jlaunch: rank 2 on node2 exited without calling MPI_Init")
                .containsPattern("application called MPI_Abort|MPI_ABORT was invoked");
    }

    /** Debian's MPICH 4 cannot spawn under any launcher. */
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "MPICH_4")
    void spawnedProgramsStartWhereTheirKeysSayAndReachTheirParents(MpiLibrary library) {
        Result result = SSH.run("mkdir home away; cd home; jlaunch -n 2 " + dynamic(library)
                        + " multiple host node3 wdir $PWD/../away")
                .succeeded();

        assertThat(result.lines())
                .containsExactlyInAnyOrder(
                        "parent 0 of 2 total 5",
                        "parent 1 of 2 total 5",
                        "child 0 of 3 app 0 [two words] total 5 host node1 in home",
                        "child 1 of 3 app 1 [second] total 5 host node3 in away",
                        "child 2 of 3 app 1 [second] total 5 host node3 in away");
    }

    @Test
    void aSpawnFindsItsProgramOnItsPathKeyAndTakesTheNextFreeSlots() {
        Path program = dynamic(MpiLibrary.MPICH_5);
        Result result = SLURM.run("mkdir home; cd home; CHILD=%s jlaunch -ppn 1 -n 1 %s spawn path %s"
                        .formatted(program.getFileName(), program, program.getParent()))
                .succeeded();

        assertThat(result.lines())
                .containsExactlyInAnyOrder(
                        "parent 0 of 1 total 3",
                        "child 0 of 2 app 0 [two words] total 3 host node2 in home",
                        "child 1 of 2 app 0 [two words] total 3 host node3 in home");
    }

    @Test
    void aSpawnOutsideTheAllocationEndsTheJobAndSaysWhy() {
        Result result = SLURM.run("jlaunch -n 1 " + dynamic(MpiLibrary.OPEN_MPI_4) + " spawn host node9");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.stderr()).contains("rank 0 on node1 cannot spawn: node9 is not in the allocation");
    }

    /** UCX's addresses do not fit MPICH's port names, whatever the launcher, so those builds use libfabric here. */
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "MPICH_4")
    void twoHalvesOfAJobMeetThroughAPublishedPort(MpiLibrary library) {
        Result result = SSH.run("MPIR_CVAR_CH4_NETMOD=ofi jlaunch -n 2 -ppn 1 " + dynamic(library) + " connect")
                .succeeded();

        assertThat(result.lines()).containsExactlyInAnyOrder("server 0 of 2 total 2", "client 1 of 2 total 2");
    }

    @ParameterizedTest
    @EnumSource(names = {"MPICH_4", "INTEL_MPI", "OPEN_MPI_4"})
    void theUniverseIsThePoolsSlotsUnlessItIsGiven(MpiLibrary library) {
        Result result = SSH.run(
                        "jlaunch -n 1 %1$s universe; jlaunch -usize 40 -n 1 %1$s universe".formatted(dynamic(library)))
                .succeeded();

        assertThat(result.lines()).containsExactly("rank 0 of 1 universe 18", "rank 0 of 1 universe 40");
    }

    @Test
    void onOneMachineWithoutASchedulerMpichsUniverseIsUnlimitedAsUnderHydra() {
        Result result = new LocalShell()
                .run("jlaunch %1$s universe; jlaunch -usize system -hosts localhost:5 -n 1 %1$s universe"
                        .formatted(dynamic(MpiLibrary.MPICH_5)))
                .succeeded();

        assertThat(result.lines()).containsExactly("rank 0 of 1 universe -1", "rank 0 of 1 universe 5");
    }

    @ParameterizedTest
    @EnumSource(names = {"MPICH_5", "OPEN_MPI_5"})
    void sessionsMeetInGroupBarriers(MpiLibrary library) {
        Result result =
                SSH.run("jlaunch -n 3 -ppn 2 " + dynamic(library) + " session").succeeded();

        assertThat(result.lines())
                .containsExactlyInAnyOrder("session 0 of 3 sum 3", "session 1 of 3 sum 3", "session 2 of 3 sum 3");
    }

    @Test
    void mvapichSpeaksPmi2AndSpawnsWithIt() {
        Result result = SSH.run("MPIR_CVAR_PMI_VERSION=2 PMI_DEBUG=1 jlaunch -n 2 -ppn 1 " + dynamic(MpiLibrary.MVAPICH)
                        + " spawn")
                .succeeded();

        assertThat(result.lines()).contains("parent 0 of 2 total 4", "parent 1 of 2 total 4");
        assertThat(result.stderr()).contains("jlaunch: PMI [1] > fullinit", "jlaunch: PMI [1.0] < kvs-fence-response");
    }

    @Test
    void openMpiFetchesItsPeersDataOnDemandAndTheTraceShowsIt() {
        Result result = SSH.run(
                        "PMI_DEBUG=1 jlaunch --mca pmix_base_async_modex 1 --mca pmix_base_collect_data 0 -n 3 -ppn 1 "
                                + MpiLibrary.OPEN_MPI_4.hello())
                .succeeded();

        assertThat(result.lines()).containsExactlyInAnyOrderElementsOf(Hello.onNodes(1, 1, 1));
        assertThat(result.stderr()).contains("jlaunch: PMIx [0] init", "] fetch", "jlaunch: PMIx [2] finalize");
    }

    @Test
    void openMpiWithoutAUsableLibpmixIsAnErrorAndNotASetOfSingletons() {
        for (String command : List.of("", "sh -c ")) {
            Result result = NODE.run(
                    "JLAUNCH_PMIX_LIBRARY=/none/libpmix.so jlaunch -n 2 " + command + MpiLibrary.OPEN_MPI_5.hello());

            assertThat(result.status()).isEqualTo(125);
            assertThat(result.stdout()).isEmpty();
            assertThat(result.stderr()).contains("there is no usable libpmix (/none/libpmix.so: cannot open");
        }
    }

    @Test
    void aStrangerOnTheNodeCanNeitherEnterNorStallThePmixServer() throws Exception {
        String marker = "/tmp/pmix-ports-" + System.nanoTime();
        FutureTask<Result> job = new FutureTask<>(() -> NODE.run("""
                jlaunch -n 2 bash -c '%1$s >/dev/null
                  [ $PMI_RANK = 1 ] || ss -Hltnp | grep -E "pid=($PPID|$(pgrep -P $PPID -x java))," | grep -o "127.0.0.1:[0-9]*" | cut -d: -f2 | xargs >%2$s
                  until [ -e %2$s.tried ]; do sleep .05; done; exec %1$s'
                """.formatted(MpiLibrary.OPEN_MPI_4.hello(), marker)));
        new Thread(job).start();
        Result stranger = MiniCluster.get().shell("bob", "node1").run("""
                until [ -s %1$s ]; do sleep .05; done
                for port in $(cat %1$s); do
                  timeout 2 bash -c "exec 3<>/dev/tcp/127.0.0.1/$port; touch in.$port; cat <&3"; echo $? $(ls in.$port 2>/dev/null | wc -l)
                done; touch %1$s.tried
                """.formatted(marker));

        // The door lets it in and hangs up; the library's own port does not answer at all.
        assertThat(stranger.lines()).containsExactlyInAnyOrder("0 1", "124 0");
        assertThat(job.get().succeeded().lines()).containsExactlyInAnyOrderElementsOf(Hello.onNodes(2));
    }

    @Test
    void singletonsAreNeverSilent() {
        Result result = NODE.run("jlaunch --mpi mpich -n 2 " + MpiLibrary.OPEN_MPI_5.hello());

        assertThat(result.lines()).hasSize(2).allMatch(line -> line.startsWith("rank 0 of 1"));
        assertThat(result.stderr()).contains("jlaunch: no rank called MPI_Init through jlaunch");
    }

    @Test
    void intelsOwnBenchmarkCompletesAcrossNodes() {
        Path prefix = MpiLibrary.INTEL_MPI.prefix();
        Result result = SSH.run("LD_LIBRARY_PATH=%1$s/lib jlaunch -n 2 -ppn 1 %1$s/bin/IMB-MPI1 -msglog 2:3 -iter 5"
                        .formatted(prefix))
                .succeeded();

        assertThat(result.stdout())
                .contains("# #processes = 2", "# Benchmarking Barrier", "All processes entering MPI_Finalize");
    }

    private static Path dynamic(MpiLibrary library) {
        return library.compile("mpi/dynamic.c");
    }
}
