package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The settings that speed up MPI_Init are defaults only where they are safe. */
class QuickStartIT {
    private final Shell shell = new LocalShell();

    /** The start-up settings of a launch of Open MPI 4, after a script that describes the machine under ./root. */
    private List<String> settings(String script, String options) {
        Result result = shell.run("""
                rm -rf root; mkdir -p root/dev; export JLAUNCH_SYSROOT=$PWD/root
                %s
                jlaunch --explain %s -n 2 %s
                """.formatted(script, options, MpiLibrary.OPEN_MPI_4.hello()));
        return result.succeededQuietly().lines().stream()
                .filter(line -> line.matches("  (UCX_MEM\\w+|HWLOC_\\w+|OMPI_MCA_(pml|btl|mtl))=.*"))
                .map(line -> line.substring(2, line.indexOf('=')))
                .toList();
    }

    @Test
    void eachFollowsFromWhatIsAbsentAndTheSwitchTurnsAllOff() {
        assertThat(settings("", ""))
                .contains("UCX_MEM_EVENTS", "OMPI_MCA_mtl", "HWLOC_PLUGINS_PATH")
                .doesNotContain("HWLOC_XMLFILE");
        assertThat(settings("touch root/dev/nvidiactl", "")).containsExactly("OMPI_MCA_mtl", "OMPI_MCA_btl");
        assertThat(settings("", "--no-tuning")).isEmpty();
    }

    @Test
    void theUsersChoiceWinsAlsoFromAParameterFile() {
        assertThat(settings("""
                        mkdir -p .openmpi; printf 'btl = tcp,self\\r\\nmtl = psm2\\n' >.openmpi/mca-params.conf
                        echo UCX_MEM_EVENTS=yes >ucx.conf
                        export HOME=$PWD HWLOC_COMPONENTS=-x86
                        """, "")).isEmpty();
    }

    @Test
    void crowdedRanksAreToldToSleepUnlessTheirMpichYieldsByItself() {
        Result result = shell.run("""
                sleeps() { jlaunch --explain -n $(($(nproc) + 1)) "$@" >plan && grep -c HEAVY_YIELD plan; }
                five=%s mvapich=%s; sleeps %s; PATH=$five:$PATH sleeps %s
                PATH=$five:$mvapich:$PATH sleeps python3; PATH=$five:$PATH sleeps --mpi mpich python3
                PATH=$mvapich:$five:$PATH sleeps python3
                """.formatted(
                        MpiLibrary.MPICH_5.prefix().resolve("bin"),
                        MpiLibrary.MVAPICH.prefix().resolve("bin"),
                        MpiLibrary.MPICH_5.hello(),
                        MpiLibrary.MVAPICH.hello()));
        assertThat(result.succeededQuietly().lines()).containsExactly("0", "1", "0", "0", "1");
    }

    /** It ignores a variable that it does not know. */
    @Test
    void mpich5HasEachVariableThatMakesItYield() {
        Result result = shell.run("""
                jlaunch --explain -n $(($(nproc) + 1)) %s | awk '/more ranks than CPUs/ { print $1 }' | sort >ours
                env $(<ours) %s/bin/mpivars | awk '{ gsub(/ +=/, "="); print $1 }' | grep -xFf ours | sort >its
                diff ours its && wc -l <its
                """.formatted(MpiLibrary.MPICH_5.hello(), MpiLibrary.MPICH_5.prefix()));
        assertThat(result.succeededQuietly().lines()).containsExactly("3");
    }

    /** UCX names the transports that it has chosen between the ranks. */
    @ParameterizedTest
    @EnumSource(names = {"MPICH_4", "MPICH_5", "MVAPICH"})
    void aClosedWorldOpensNoTcpAndKeepsItsTransports(MpiLibrary library) {
        Result result = shell.run("""
                set -e
                for option in "" --no-tuning; do
                  UCX_LOG_LEVEL=debug jlaunch $option -n 2 %s >log
                  echo "$(grep -c ' of 2 sum 1 ' log) ranks, $(grep -q 'created interface.*tcp/' log || echo 'no ')TCP"
                  grep -o ' tag(.*' log | sort -u >"chosen$option"
                done
                grep -q sysv chosen; diff chosen chosen--no-tuning
                """.formatted(library.hello()));

        assertThat(result.succeededQuietly().lines()).containsExactly("2 ranks, no TCP", "2 ranks, TCP");
    }

    @Test
    void intelMpiLoadsLibfabricOnlyForAProgramThatMaySpawn() {
        Result result =
                shell.run("""
                set -e; export I_MPI_DEBUG=1
                jlaunch -n 2 %s >closed; jlaunch -n 2 %s spawn >open
                grep -c ' of 2 sum 1 ' closed; grep -l 'libfabric provider' closed open
                """.formatted(MpiLibrary.INTEL_MPI.hello(), MpiLibrary.INTEL_MPI.compile("mpi/dynamic.c")));

        assertThat(result.succeededQuietly().lines()).containsExactly("2", "open");
    }

    @Test
    void theSharedTopologyIsTheMachinesAndEndsWithTheLaunch() {
        Result result = shell.run("""
                mkdir plain; export JLAUNCH_SYSROOT=plain
                lstopo-no-graphics --no-io --no-icaches -.xml | grep -c '<object' >real
                set -e
                jlaunch -n 1 sh -c 'echo $HWLOC_XMLFILE >path
                  lstopo-no-graphics --no-io --no-icaches -.xml | grep -c "<object" >shared; exec "$0"' %1$s : -n 1 %1$s | sort
                cmp real shared; grep -q ^/ path; [ ! -e $(cat path) ]
                """.formatted(MpiLibrary.MPICH_4.hello()));

        assertThat(result.succeededQuietly().lines()).hasSize(2).allMatch(line -> line.contains(" of 2 "));
    }
}
