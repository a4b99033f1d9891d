package jlaunch.it.pmix;

import static jlaunch.it.MpiLibrary.MPICH_5;
import static jlaunch.it.MpiLibrary.OPEN_MPI_4;
import static jlaunch.it.MpiLibrary.OPEN_MPI_5;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jlaunch.it.Leftovers;
import jlaunch.it.LocalShell;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Result;
import jlaunch.it.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** libpmix and hwloc run in helpers, where nothing that they do reaches the proxy or another task. */
class IsolationIT {
    private static final Duration LONG = Duration.ofMinutes(4);
    private static final String OF_TWO = "rank [01] of 2 sum 1 .* shared 2";

    /** {@code helpers PID} lists a proxy's PMIx helpers; {@code bad FILE FLAG} builds a library that misbehaves. */
    private static final Shell LOCAL = new LocalShell().after("""
            export OMPI_MCA_btl_tcp_if_include=lo # Open MPI 5 complains of a machine whose interfaces it cannot pair.
            helpers() { pgrep -P "$1" -f 'helper[.]options PMIX'; }; export -f helpers
            bad() { mkdir -p "${1%/*}"; gcc -shared -fPIC "$2" "$RESOURCES/mpi/bad-library.c" -o "$1"; }
            """);

    @Test
    void overlappingOpenMpiTasksEndAndShareOneHelper() {
        Result result = LOCAL.run("""
                yes -- '-n 2 %s' | head -40 >tasks
                echo "bash -c 'helpers \\$PPID | wc -l >count'" >>tasks
                jlaunch -hosts localhost:8 --tasks tasks && cat count >&2
                """.formatted(OPEN_MPI_4.hello()), LONG).succeeded();

        assertThat(result.lines()).hasSize(80).allMatch(line -> line.matches(".*" + OF_TWO));
        assertThat(result.stderr()).endsWith("\n1\n");
    }

    @Test
    void overlappingOpenMpiLaunchesEndUnderKeep() {
        Result result = LOCAL.run(
                        "jlaunch -hosts localhost:8 --keep bash -c 'seq 16 | xargs -P4 -I. jlaunch -n 2 $0' "
                                + OPEN_MPI_5.hello(),
                        LONG)
                .succeeded();

        assertThat(result.lines()).hasSize(32).allMatch(line -> line.matches(OF_TWO));
    }

    @Test
    void oneProxyRunsEveryLibraryAndLoadsNoneOfTheirs() {
        String tasks = Stream.of(MpiLibrary.values())
                .map(library -> "-n 2 " + library.hello() + "\n")
                .collect(Collectors.joining());
        Result result = LOCAL.run("""
                cat >tasks <<'END'
                %s-n 2 bash -c '[ $PMI_RANK = 1 ] || { grep -cE "lib(pmix|hwloc)" /proc/$PPID/maps; helpers $PPID | wc -l; } >seen'
                END
                jlaunch -hosts localhost:2 --tasks tasks && xargs <seen >&2
                """.formatted(tasks), LONG).succeeded();

        assertThat(result.lines()).hasSize(12).allMatch(line -> line.matches(".*" + OF_TWO));
        assertThat(result.stderr()).endsWith("\n0 2\n");
    }

    @Test
    void aSessionMakesItsCommunicatorOnOneNode() {
        Result result = LOCAL.run("jlaunch -n 2 " + OPEN_MPI_5.compile("mpi/dynamic.c") + " session")
                .succeeded();

        assertThat(result.lines()).containsExactlyInAnyOrder("session 0 of 2 sum 1", "session 1 of 2 sum 1");
    }

    @Test
    void aProxyWithOverAThousandDescriptorsServesLibpmix4() {
        Result result = LOCAL.run("jlaunch -n 300 " + Leftovers.SLEEP + " : -n 1 sh -c '$0 && exit 7' "
                + OPEN_MPI_4.compilePmixClient("mpi/pmix-client.c"));

        assertThat(result.status()).as("%s", result).isEqualTo(7);
    }

    /** Each limit lets the ranks start, and then runs out at another step on their way to the library. */
    @Test
    void aProxyThatRunsOutOfDescriptorsForItsClientsSaysSo() {
        Result result = LOCAL.run("for limit in 115 116 117; do (ulimit -n $limit; jlaunch -n 20 %s; echo $?); done"
                .formatted(OPEN_MPI_4.compilePmixClient("mpi/pmix-client.c")));

        assertThat(result.lines()).as("%s", result).containsExactly("125", "125", "125");
        assertThat(result.stderr().lines()).hasSize(3).allMatch(line -> line.contains("Too many open files"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -DCRASH | the process that hosts the PMIx library LIBRARY crashed with SIGSEGV
            -DEXIT  | the process that hosts the PMIx library LIBRARY exited with status 3: noise from the library
            -DHANG  | the PMIx library LIBRARY has not answered for 2 s
            -DOLD   | there is no usable libpmix (LIBRARY is OpenPMIx 3.2.3)
            """)
    void aBadLibpmixFailsItsOwnTaskWithOneLineAndLeavesNothing(String flag, String cause) {
        Result result = LOCAL.run("""
                bad ../lib/libpmix.so %s; library=$(realpath ../lib/libpmix.so)
                cat >../tasks <<END
                sh -c 'until [ -e ../done ]; do sleep .1; done; echo bystander'
                -n 2 -env JLAUNCH_PMIX_LIBRARY $library -env JLAUNCH_PMIX_TIMEOUT %d %3$s
                -n 2 sh -c '%3$s && touch ../done'
                END
                ulimit -c unlimited 2>/dev/null
                jlaunch -hosts localhost:3 --tasks ../tasks 2>../errors; ls -A; sed "s,$library,LIBRARY,g" ../errors >&2
                """.formatted(flag, flag.equals("-DHANG") ? 2 : 60, OPEN_MPI_5.hello()));

        assertThat(result.lines())
                .hasSize(3)
                .filteredOn(line -> line.matches(".*" + OF_TWO))
                .hasSize(2);
        assertThat(result.stdout()).contains("bystander");
        assertThat(result.stderr().lines()).allMatch(line -> line.startsWith("jlaunch: "));
        assertThat(result.stderr()).containsOnlyOnce(cause);
        Leftovers.assertNone();
    }

    @Test
    void aLibpmixThatBlocksHoldsUpNeitherATimeLimitNorASignal() {
        Result result = LOCAL.run("""
                bad lib/libpmix.so -DHANG; export JLAUNCH_PMIX_LIBRARY=$PWD/lib/libpmix.so
                jlaunch --timeout 1 -n 2 %1$s; echo $?
                jlaunch -n 2 %1$s & until helpers $! >/dev/null; do sleep .05; done
                kill $!; wait $!; echo $?
                """.formatted(OPEN_MPI_4.hello()));

        assertThat(result.lines()).containsExactly("124", "143");
        Leftovers.assertNone();
    }

    @ParameterizedTest
    @CsvSource({"KILL, was killed by SIGKILL", "STOP, has not answered for 2 s"})
    void aHelperThatIsLostInMidRunFailsItsLaunchAndTheNextGetsAFreshOne(String signal, String cause) {
        Result result = LOCAL.run("""
                cat >script <<'END'
                export KEEPER=$PPID
                jlaunch -n 1 %1$s run true
                JLAUNCH_PMIX_TIMEOUT=2 jlaunch -n 2 %1$s run 'kill -%2$s $(pgrep -P $KEEPER -f "helper[.]options")'; echo $?
                jlaunch -n 2 %3$s
                END
                jlaunch -hosts localhost:2 --keep bash script
                """.formatted(OPEN_MPI_5.compile("mpi/inside.c"), signal, OPEN_MPI_5.hello()))
                .succeeded();

        assertThat(result.lines().getFirst()).isEqualTo("125");
        assertThat(result.lines().subList(1, 3)).allMatch(line -> line.matches(OF_TWO));
        assertThat(result.stderr()).hasLineCount(1).contains(cause);
    }

    @Test
    void aHelperSitsOutASchedulersSignalsAndDiesWithItsProxy() {
        Result result =
                LOCAL.run("""
                jlaunch -n 1 sh -c '%1$s; touch ready; until [ -e go ]; do sleep .05; done; %1$s; touch again; exec %2$s' &
                until [ -e ready ]; do sleep .05; done
                helper=$(helpers $!)
                for signal in HUP INT QUIT USR1 USR2 TERM; do kill -$signal $helper; done
                touch go; until [ -e again ]; do sleep .05; done
                [ "$(helpers $!)" = $helper ] && echo same
                kill -STOP $helper; kill -KILL $!
                """.formatted(OPEN_MPI_5.hello(), Leftovers.SLEEP)).succeeded();

        assertThat(result.lines()).hasSize(3).endsWith("same");
        Leftovers.assertNone();
    }

    /** The copy needs a library that only the path has, and that path may be set as late as in a rank's own script. */
    @Test
    void theRanksOwnLibpmixIsLoadedUnderTheirLibraryPath() {
        Result result =
                LOCAL.run("""
                mkdir own extra
                system=$(ldconfig -p | awk '$1 == "libpmix.so.2" { print $NF }')
                LC_ALL=C sed 's/libmunge[.]so[.]2/libmungX.so.2/' "$system" >own/libpmix.so.2
                cp "${system%%/*}/libmunge.so.2" extra/libmungX.so.2
                check='grep -c -m1 $PWD/own/libpmix /proc/$(pgrep -P $PROXY -f "helper[.]options")/maps'
                (export PROXY=$BASHPID; LD_LIBRARY_PATH=own:extra exec jlaunch -n 2 %1$s run "$check")
                (export PROXY=$BASHPID; exec jlaunch -n 2 sh -c 'LD_LIBRARY_PATH=own:extra "$@"; exit' - %1$s run "$check")
                """.formatted(OPEN_MPI_4.compile("mpi/inside.c"))).succeeded();

        assertThat(result.lines()).containsExactly("1", "1");
    }

    /** In these installations the ranks find the real hwloc, as it is preloaded, and the proxy finds the one beside. */
    @ParameterizedTest
    @CsvSource({
        "'cp $real lib', 1",
        "'bad lib/libhwloc.so.15 -DCRASH', 0",
        "'cp $real lib; mkdir bin; ln -s /bin/false bin/lstopo-no-graphics', 0"
    })
    void anHwlocWithoutItsToolStillWritesTheTopologyAndABrokenOneOnlyCostsTime(String installation, int withFile) {
        Result result = LOCAL.run("""
                real=$(ldconfig -p | awk '$1 == "libhwloc.so.15" { print $NF }'); mkdir lib; %s
                jlaunch -genv LD_LIBRARY_PATH $PWD/lib -genv LD_PRELOAD $real -n 2 %s run \\
                  'grep -s -m1 "<topology" "$HWLOC_XMLFILE"; true'
                ls | grep -vx 'lib\\|bin' >&2; true
                """.formatted(installation, MpiLibrary.MPICH_4.compile("mpi/inside.c")))
                .succeededQuietly();

        assertThat(result.lines()).hasSize(withFile);
    }

    @Test
    void launchesThatSpeakNoPmixStartNoJvmBesideTheLauncher() {
        Result result =
                LOCAL.run("""
                jlaunch -n 2 bash -c 'helpers $PPID; true'
                (export PROXY=$BASHPID; exec jlaunch -n 2 %s run 'pgrep -P $PROXY -x java; grep -c lstopo $HWLOC_XMLFILE')
                """.formatted(MPICH_5.compile("mpi/inside.c"))).succeededQuietly();

        assertThat(result.lines()).containsExactly("1");
    }
}
