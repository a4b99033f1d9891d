package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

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
