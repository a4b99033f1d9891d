package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The settings that speed up MPI_Init are defaults only where they are safe. */
class QuickStartIT {
    private static final String NAMES = " | grep -oE '^  (UCX_MEM\\w+|HWLOC_\\w+|OMPI_MCA_(pml|btl|mtl)\\b)' | xargs";
    private static final String OPEN_MPI = " --explain -n 2 " + MpiLibrary.OPEN_MPI_4.hello();

    private final Shell shell = new LocalShell();

    @Test
    void theyAreOnWithoutHardwareAndOffWithAGpuOrTheSwitch() {
        Result result = shell.run("""
                mkdir -p plain gpu/dev; touch gpu/dev/nvidiactl
                JLAUNCH_SYSROOT=plain jlaunch %1$s %2$s
                JLAUNCH_SYSROOT=gpu jlaunch %1$s %2$s
                JLAUNCH_SYSROOT=plain jlaunch --no-tuning %1$s %2$s
                """.formatted(OPEN_MPI, NAMES));

        assertThat(result.lines().getFirst().split(" ", -1))
                .containsExactlyInAnyOrder(
                        "UCX_MEM_EVENTS",
                        "OMPI_MCA_pml",
                        "OMPI_MCA_btl",
                        "OMPI_MCA_mtl",
                        "HWLOC_XMLFILE",
                        "HWLOC_THISSYSTEM",
                        "HWLOC_PLUGINS_PATH");
        assertThat(result.lines()).endsWith("", "");
    }

    @Test
    void theUsersChoiceWinsAlsoFromAParameterFile() {
        Result result = shell.run("""
                mkdir -p plain .openmpi; echo 'btl = tcp,self' >.openmpi/mca-params.conf
                HOME=$PWD JLAUNCH_SYSROOT=plain UCX_MEM_EVENTS=yes HWLOC_COMPONENTS=-x86 jlaunch %s %s
                """.formatted(OPEN_MPI, NAMES));

        assertThat(result.lines()).containsExactly("");
    }

    @Test
    void theSharedTopologyIsTheMachinesAndEndsWithTheLaunch() {
        Result result = shell.run("""
                mkdir plain; export JLAUNCH_SYSROOT=plain
                lstopo-no-graphics --no-io --no-icaches -.xml | grep -c '<object' >real
                jlaunch -n 1 sh -c 'echo $HWLOC_XMLFILE >path; lstopo-no-graphics --no-io --no-icaches -.xml | grep -c "<object" >shared' : -n 1 %s 2>/dev/null
                cmp real shared && grep -c ^/proc/ path; ls $(cat path)
                """.formatted(MpiLibrary.MPICH_4.hello()));

        assertThat(result.lines()).containsExactly("1");
    }
}
