package jlaunch.it.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import jlaunch.it.Hello;
import jlaunch.it.LocalShell;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Result;
import jlaunch.it.Site;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The fabric choice, the site file and the doctor, as a user meets them. */
class FabricIT {
    @ParameterizedTest
    @CsvSource({
        "MPICH_4, MPICH 4",
        "MPICH_5, MPICH 5",
        "MVAPICH, MVAPICH",
        "INTEL_MPI, Intel MPI 2019 or later",
        "OPEN_MPI_4, Open MPI 4",
        "OPEN_MPI_5, Open MPI 5"
    })
    void eachRealLibraryIsRecognisedAndRunsAfterAFallBackToTcp(MpiLibrary library, String label) {
        Result result = Trees.in(Site.headNode()).run("""
                adapter node1 mlx5_0 MT4119 16.35 '4: ACTIVE'
                adapter node2 mlx5_0 MT4119 16.35 '1: DOWN'
                jlaunch -v -hosts node1,node2 -n 2 %s | sort
                """.formatted(library.hello()));

        assertThat(result.lines()).as(result.toString()).isEqualTo(Hello.onNodes(1, 1));
        assertThat(result.stderr()).contains("MPI: " + label + " (the program links", "node2: port mlx5_0:1 is down");
    }

    /** It would take tcp here by itself, so the other two launches are what show that it obeys. */
    @Test
    void intelMpiSaysThatItTookTheInjectedProvider() {
        Result result = Trees.PRETEND.run("""
                export I_MPI_DEBUG=5
                adapter n1 mlx5_0 MT4119 16.35 '4: ACTIVE'
                jlaunch -hosts n1 --fabric tcp -n 2 %1$s
                echo 'rules: [{mpi: intel, env: {FI_PROVIDER: shm}}]' >site.yaml
                JLAUNCH_CONFIG=site.yaml jlaunch -hosts n1 -n 2 %1$s
                ! jlaunch -hosts n1 --fabric infiniband -n 1 %1$s
                """.formatted(MpiLibrary.INTEL_MPI.hello()));

        assertThat(result.succeeded().stdout())
                .containsSubsequence("libfabric provider: tcp", "libfabric provider: shm");
        assertThat(result.lines())
                .filteredOn(line -> line.startsWith("rank 1 of 2"))
                .hasSize(2);
        assertThat(result.stderr()).contains("\"OFI fi_getinfo() failed\": libfabric has no provider");
    }

    @Test
    void aMachineWithoutAFabricIsHealthyAndADemandStartsNothing() {
        Result result = Trees.PRETEND.run("""
                jlaunch --doctor -hosts a1,a2 || exit
                jlaunch --fabric infiniband -hosts a1,a2 touch started; echo $?; ls
                """);

        assertThat(result.stdout()).containsPattern("a\\[1-2] .* none").endsWith("No problem found.\n125\n");
        assertThat(result.stderr()).startsWith("jlaunch: --fabric infiniband cannot be used:\n  a[1-2]: no fabric");
    }

    @Test
    void theDoctorFoldsLikeNodesAndHasAJsonForm() {
        Result result = Trees.PRETEND.run("""
                for n in 1 2; do adapter n$n mlx5_0 MT4119 16.35 '4: ACTIVE'; done
                adapter n3 mlx5_0 MT4119 16.35 '2: INIT'
                jlaunch --doctor=json -hosts 'n[1-3]'
                """);

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.stdout())
                .startsWith("{\"version\": 1, \"healthy\": false, \"fabric\": \"tcp\"")
                .contains("{\"hosts\": [\"n1\", \"n2\"]", "{\"kind\": \"no_subnet_manager\", \"hosts\": [\"n3\"]");
    }

    @Test
    void theDoctorExaminesTheOtherNodesWhenOneCannotBeReached() {
        Result result = Site.headNode().run("jlaunch --doctor -hosts node1,node2,absent");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.stdout()).contains("node[1-2]").containsPattern("Problem: .*absent");
    }

    @Test
    void theSiteFileNamesTheLauncherAndAMistakeInItStartsNothing() {
        Result result = new LocalShell().run("""
                export XDG_CONFIG_HOME=$PWD; mkdir jlaunch
                printf 'launcher: fork\\nrules: [{hosts: b, node-env: {WHO: b}}]\\n' >jlaunch/site.yaml
                jlaunch -l -hosts a,b -n 2 bash -c 'echo "$WHO."' | sort
                echo 'fabrik: tcp' >>jlaunch/site.yaml
                jlaunch echo started; echo $?
                """);

        assertThat(result.lines()).containsExactly("[0] .", "[1] b.", "2");
        assertThat(result.stderr()).contains("site.yaml:3: unknown key 'fabrik'; the nearest is 'fabrics'");
    }
}
