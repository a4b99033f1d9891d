package jlaunch.it.pmix;

import static jlaunch.it.MpiLibrary.OPEN_MPI_4;
import static jlaunch.it.MpiLibrary.OPEN_MPI_5;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import jlaunch.it.LocalShell;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Result;
import jlaunch.it.Shell;
import jlaunch.it.Site;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What PMIx's clients get, with Open MPI's own launchers as the oracle. */
class PmixIT {
    private static final Shell LOCAL = new LocalShell();

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "OPEN_MPI_5"})
    void ranksGetTheKeysThatPrrteGives(MpiLibrary library) {
        String launch = " --bind-to hwthread -n 1 %1$s keys : -n 1 %1$s keys";

        Result ours = LOCAL.run("jlaunch" + launch.formatted(client(library))).succeeded();
        Result theirs = LOCAL.run(OPEN_MPI_5.launcher() + " --oversubscribe" + launch.formatted(client(OPEN_MPI_5)))
                .succeeded();

        assertThat(theirs.lines()).hasSize(50).noneMatch(line -> line.endsWith("missing"));
        assertThat(ours.lines()).containsExactlyInAnyOrderElementsOf(theirs.lines());
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "OPEN_MPI_5"})
    void namesQueriesEventsSignalsAndGroupsWorkAcrossNodes(MpiLibrary library) {
        Result result = Site.FORK
                .run("jlaunch -n 3 -ppn 2 " + client(library) + " names query event signal group")
                .succeededQuietly();

        for (int rank = 0; rank < 3; rank++) {
            assertThat(result.lines())
                    .contains(
                            rank + " found 42 from 2",
                            rank + " then gone",
                            rank + " table of 3, last on node2, own pid right, namespace listed",
                            rank + (rank == 2 ? " signalled" : " left alone"));
        }
        assertThat(result.lines())
                .filteredOn(line -> line.contains("heard"))
                .containsExactlyInAnyOrder("1 heard hello from 0", "2 heard hello from 0");
        List<String> contexts = result.lines().stream()
                .filter(line -> line.contains("context"))
                .map(line -> line.substring(2))
                .toList();
        assertThat(contexts).hasSize(3).containsOnly(contexts.getFirst());
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "OPEN_MPI_5"})
    void mpiInfoEnvIsAsUnderTheLibrarysOwnLauncher(MpiLibrary library) {
        Result result =
                LOCAL.run("""
                cp %s .; mv mpi-* inside
                jlaunch -n 2 ./inside info 'two words' | sort >ours
                %s --oversubscribe -n 2 ./inside info 'two words' | sort >theirs
                diff ours theirs && cat ours
                """.formatted(inside(library), library.launcher())).succeeded();

        assertThat(result.lines()).hasSize(18).contains("1 of 2 argv=info two words", "1 of 2 maxprocs=2");
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "OPEN_MPI_5"})
    void workersOnAnotherNodeGetThatNodesSharedMemory(MpiLibrary library) {
        Result result = Site.SSH
                .run("jlaunch -n 1 " + inside(library)
                        + " spawn node2 'hostname; ls $OMPI_MCA_btl_sm_backing_directory | grep -c _segment'")
                .succeededQuietly();

        assertThat(result.lines()).containsExactly("node2", "2");
    }

    @Test
    void aLaunchFromInsideAnMpiProgramInheritsNothingOfIt() {
        Result result = LOCAL.run("""
                look="jlaunch -n 1 env | grep -E '^(OMPI|OPAL|ORTE|PRTE|PMI|MPI)' | cut -d= -f1 | grep -v PMIX_MCA | sort"
                sh -c "$look" >alone
                for outer in '' '%1$s -n 1' 'jlaunch -n 1'; do $outer %2$s run "$look" | diff alone -; done
                %3$s -n 1 %4$s run "$look" | diff alone -
                %2$s run 'jlaunch -n 2 %5$s'
                """.formatted(
                                OPEN_MPI_4.launcher(),
                                inside(OPEN_MPI_4),
                                OPEN_MPI_5.launcher(),
                                inside(OPEN_MPI_5),
                                OPEN_MPI_4.hello()))
                .succeeded();

        assertThat(result.lines()).hasSize(2).allMatch(line -> line.matches("rank [01] of 2 sum 1 .*"));
    }

    /** Open MPI's launcher also ends with 0 here. */
    @Test
    void survivorsShrinkAndGoOnUnderUlfm() {
        Path survive = OPEN_MPI_5.compile("mpi/survive.c");
        Result result = Site.SSH.run(
                "jlaunch --with-ft ulfm -n 4 -ppn 1 %1$s; echo $?; jlaunch -n 3 %1$s; echo $?".formatted(survive));

        assertThat(result.lines())
                .as("%s", result)
                .containsExactlyInAnyOrder(
                        "rank 0 of 4: 3 left, sum 5",
                        "rank 2 of 4: 3 left, sum 5",
                        "rank 3 of 4: 3 left, sum 5",
                        "0",
                        "137");
        assertThat(result.stderr()).contains("jlaunch: rank 1 on node2 was killed by SIGKILL; the others go on\n");
    }

    @Test
    void underUlfmAJobWithNoSurvivorOrWithAnErrorStillFails() {
        Result result = LOCAL.run("""
                jlaunch --with-ft ulfm -n 2 sh -c 'kill -KILL $$'; echo $?
                jlaunch --with-ft ulfm -n 1 true : -n 1 sh -c 'exit 3'; echo $?
                jlaunch --with-ft maybe true; echo $?
                """);

        assertThat(result.lines()).containsExactly("137", "3", "2");
    }

    /** Flux's client takes no other answer than 1.1. MPICH's sessions, also behind a script, need 1.2. */
    @Test
    void onlyMpichsClientIsOfferedPmi12() {
        Result result = LOCAL.run("""
                jlaunch -n 2 bash -c 'printf "cmd=%%s\\n" "init pmi_version=1 pmi_subversion=1" finalize >&$PMI_FD; head -2 <&$PMI_FD'
                PMI_DEBUG=1 jlaunch -n 2 sh -c '"$0" session; exit' %s
                """.formatted(MpiLibrary.MPICH_5.compile("mpi/dynamic.c")))
                .succeeded();

        assertThat(result.lines())
                .filteredOn(line -> line.contains("response_to_init"))
                .hasSize(2)
                .allMatch(line -> line.endsWith("pmi_subversion=1"));
        assertThat(result.lines()).contains("session 0 of 2 sum 1", "session 1 of 2 sum 1");
        assertThat(result.stderr()).containsPattern("response_to_init.*pmi_subversion=.?2");
    }

    private static Path client(MpiLibrary library) {
        return library.compilePmixClient("mpi/pmix-client.c");
    }

    private static Path inside(MpiLibrary library) {
        return library.compile("mpi/inside.c");
    }
}
