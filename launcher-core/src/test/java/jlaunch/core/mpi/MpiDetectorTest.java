package jlaunch.core.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jlaunch.api.Environment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Small libraries, built here, stand for the releases that cannot be installed. The real six are in FabricIT. */
class MpiDetectorTest {
    @TempDir
    Path directory;

    private void shell(String script) throws IOException, InterruptedException {
        String prelude = """
                library() { mkdir -p "${1%/*}"; echo "int PMPI_Init; $2" | gcc -xc - -shared -o $1 -Wl,-soname,${1##*/} "${@:3}"; }
                program() { echo 'int main() {}' | gcc -xc - -xnone -o app -Wl,--no-as-needed "$@"; }
                """;
        Process process = new ProcessBuilder("bash", "-ec", prelude + script)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    private MpiLibrary detect(String... environment) {
        return MpiDetector.detect(directory + "/app", Environment.fromEntries(List.of(environment)), Optional.empty());
    }

    @Test
    void librariesOfOneNameAreToldApartAndFoundInTheLoadersOrder() throws Exception {
        shell("""
                library a/libmpi.so.12 'const char MPII_Version_string[] = "3.4.2";'
                library b/libmpi.so.12 'int mv2_enable_affinity;' -Wl,--hash-style=sysv
                library c/release/libmpi.so.12 ''; touch c/libmpi_ilp64.so c/libtmi.so
                library d/libmpi.so.12 'int ompi_mpi_comm_world; const char ompi_version_string[] = "1.10.7";'
                library e/libmpi.so.12 'int MPI_Abi_get_fortran_info;'
                program a/libmpi.so.12 -Wl,--enable-new-dtags,-rpath,'$ORIGIN/a'
                """);
        String path = "LD_LIBRARY_PATH=/nowhere:" + directory;

        assertThat(detect().label()).isEqualTo("MPICH 3");
        assertThat(detect(path + "/b").label()).isEqualTo("MVAPICH2");
        assertThat(detect(path + "/c/release").label()).isEqualTo("Intel MPI 2018 or earlier");
        assertThat(detect(path + "/d").label()).isEqualTo("Open MPI 1");
        assertThat(detect(path + "/e").label()).isEqualTo("MPICH 5");

        shell("program a/libmpi.so.12 -Wl,--disable-new-dtags,-rpath,'${ORIGIN}/a'");
        assertThat(detect(path + "/b").label()).isEqualTo("MPICH 3");
    }

    @Test
    void aProgramThatNamesOnlyAWrapperIsFollowedToItsLibrary() throws Exception {
        shell("""
                library x/libpmix.so.2 ''
                library x/libmpi.so.40 'int ompi_mpi_comm_world;' -xnone -Wl,--no-as-needed x/libpmix.so.2 -Wl,-rpath,'$ORIGIN'
                library y/libsolver.so '' -xnone -Wl,--no-as-needed x/libmpi.so.40 -Wl,-rpath,$PWD/x
                program y/libsolver.so -Wl,-rpath,$PWD/y
                """);

        assertThat(detect().is(MpiFamilies.OPEN_MPI)).isTrue();
        assertThat(detect().installation().pmix()).contains(directory.toRealPath() + "/x/libpmix.so.2");
    }

    @Test
    void anOpenMpiBuildIsReadFromItsComponentsAndItsFilesInTheirOrder() throws Exception {
        shell("""
                library o/lib/libmpi.so.40 'int ompi_mpi_comm_world;'
                library u/lib/libucp.so.0 ''; mkdir u/lib/ucx
                library o/lib/openmpi/mca_pml_ucx.so '' -xnone -Wl,--no-as-needed u/lib/libucp.so.0 -Wl,-rpath,$PWD/u/lib
                for part in pml_ob1 btl_openib; do library o/lib/openmpi/mca_$part.so ''; done
                program o/lib/libmpi.so.40 -Wl,-rpath,$PWD/o/lib
                mkdir -p o/etc u/etc/ucx home/.openmpi
                printf 'pml = ^ucx\\nbtl = self\\nmtl = psm\\n' >o/etc/openmpi-mca-params.conf
                printf 'btl = tcp\\nmtl = ofi\\n' >home/.openmpi/mca-params.conf
                echo 'mtl = psm2' >o/etc/openmpi-mca-params-override.conf
                printf 'UCX_TLS=rc\\nUCX_NET_DEVICES=a:1\\n' >u/etc/ucx/ucx.conf
                echo UCX_TLS=dc >home/ucx.conf
                echo 'btl = vader' >other.conf
                """);

        Installation found = detect("HOME=" + directory + "/home").installation();

        assertThat(found.layers()).containsExactly(Layer.UCX, Layer.OPENIB);
        assertThat(found.complete()).isTrue();
        assertThat(Stream.of("OMPI_MCA_pml", "OMPI_MCA_btl", "OMPI_MCA_mtl", "UCX_NET_DEVICES", "UCX_TLS")
                        .map(found.parameters()::get)
                        .map(line -> line.value() + " " + line.personal()))
                .containsExactly("^ucx false", "tcp true", "psm2 true", "a:1 false", "dc true");
        assertThat(detect("OMPI_MCA_mca_base_param_files=" + directory + "/other.conf")
                        .installation()
                        .parameters())
                .containsKey("OMPI_MCA_btl")
                .doesNotContainKey("OMPI_MCA_pml");
    }

    @Test
    void ucxWaitsForNothingOnlyInAProgramThatCannotHaveThreadsYet() throws Exception {
        shell("""
                library new/libucs.so.0 'int ucs_ifname_to_ndev_index;'
                library old/libucs.so.0 ''
                library m/libmpi.so.12 '' -xnone -Wl,--no-as-needed new/libucs.so.0
                library m/libblas.so ''
                program m/libmpi.so.12 -lm -Wl,-rpath,$PWD/m,-rpath-link,new
                """);
        String path = "LD_LIBRARY_PATH=" + directory;

        assertThat(detect(path + "/new").installation().idleUcxWait()).isTrue();
        assertThat(detect(path + "/old").installation().idleUcxWait()).isFalse();
        assertThat(detect(path + "/new", "LD_PRELOAD=x.so").installation().idleUcxWait())
                .isFalse();
        shell("program m/libmpi.so.12 m/libblas.so -Wl,-rpath,$PWD/m,-rpath-link,new");
        assertThat(detect(path + "/new").installation().idleUcxWait()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "MPI_Allreduce, true",
        "mpi_win_allocate_, true",
        "_ZSt20__throw_system_errori, true",
        "MPI_Comm_spawn_multiple, false",
        "PMPI_Comm_connect, false",
        "mpi_open_port_f08_, false",
        "MPI_COMM_JOIN, false",
        "MPI_Win_create_dynamic, false",
        "_ZN3MPI10COMM_WORLDE, false",
        "dlopen, false",
        "execvp, false",
        "system, false",
        "_gfortran_execute_command_line_i4, false"
    })
    void aWorldIsClosedUnlessItsProgramHasACallThatReachesOut(String call, boolean closed) throws Exception {
        shell("""
                library m/libmpi.so.12 'void %1$s(void) {}' -w
                echo 'void %1$s(void); int main() { %1$s(); }' | gcc -w -xc - -xnone -o app m/libmpi.so.12 -Wl,-rpath,$PWD/m
                """.formatted(call));

        assertThat(detect().installation().closedWorld()).isEqualTo(closed);
    }

    @Test
    void anyOtherLibraryMayReachOut() throws Exception {
        shell("""
                for name in mpi mpifort mpitools; do library m/lib$name.so ''; done
                program m/libmpi.so m/libmpifort.so -lm -Wl,-rpath,$PWD/m
                """);
        assertThat(detect().installation().closedWorld()).isTrue();
        assertThat(detect("LD_PRELOAD=x.so").installation().closedWorld()).isFalse();

        shell("program m/libmpi.so m/libmpitools.so -Wl,-rpath,$PWD/m");
        assertThat(detect().installation().closedWorld()).isFalse();
    }

    @Test
    void aScriptsLibraryIsOnlyGuessed() throws IOException {
        Files.writeString(directory.resolve("app"), "#!/bin/sh\n");

        assertThat(detect().family()).isEqualTo(MpiFamilies.UNKNOWN);
        assertThat(detect("LOADEDMODULES=gcc/12:OpenMPI/4.1").family()).isEqualTo(MpiFamilies.OPEN_MPI);
        assertThat(detect("I_MPI_ROOT=/opt/intel/impi/4.0.3.008").major()).isEqualTo(4);
        assertThat(detect("I_MPI_ROOT=/opt/intel/compilers_and_libraries_2017.1/linux/mpi"))
                .returns(2017, MpiLibrary::major)
                .returns(false, MpiLibrary::linked);
    }

    @Test
    void theOptionOverridesTheProgram() {
        Environment none = Environment.fromEntries(List.of());

        assertThat(MpiDetector.detect("/bin/true", none, Optional.of("Intel:2017.4")))
                .returns("Intel MPI 2017", MpiLibrary::label)
                .returns(true, MpiLibrary::linked);
        assertThatThrownBy(() -> MpiDetector.detect("/bin/true", none, Optional.of("lam")))
                .hasMessageStartingWith("--mpi: 'lam' is not an MPI family; the families are mpich,");
    }
}
