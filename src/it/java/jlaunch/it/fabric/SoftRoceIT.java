package jlaunch.it.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Comparators;
import java.util.ArrayList;
import java.util.List;
import jlaunch.it.EmulatedCluster;
import jlaunch.it.EmulatedCluster.Change;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Result;
import jlaunch.it.Shell;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The fabric choice on a real verbs stack, held to the device's packet counter. With {@code -Dfabric.matrix}, every
 * library meets every condition, and so does its own launcher; the rows that this prints are those of docs/tested.md.
 */
@Tag(EmulatedCluster.TAG)
@TestMethodOrder(MethodOrderer.MethodName.class)
class SoftRoceIT {
    private static final boolean WHOLE = Boolean.getBoolean("fabric.matrix");
    private static final Shell JOB = EmulatedCluster.sbatch("-N2 --ntasks-per-node=1");
    private static final String DEVICE = "/dev/infiniband/uverbs0";

    /** What is wrong, what jlaunch must say of it, and the libraries that meet it in every run. */
    enum Condition {
        HEALTHY("", "", "", MpiLibrary.MPICH_4, MpiLibrary.INTEL_MPI, MpiLibrary.OPEN_MPI_4),
        CLOSED(
                "chmod 600 " + DEVICE,
                "chmod 666 " + DEVICE,
                "node2: cannot open " + DEVICE + ": Permission denied",
                MpiLibrary.MPICH_5),
        GONE(
                "rdma link delete rxe0",
                "rdma link add rxe0 type rxe netdev eth0; chmod 666 /dev/infiniband/*",
                "node2: no fabric device",
                MpiLibrary.OPEN_MPI_5),
        LOCKED_MEMORY(
                "prlimit --pid $(pidof slurmd) --memlock=65536",
                "prlimit --pid $(pidof slurmd) --memlock=unlimited",
                "node[1-2]: the hard limit on locked memory is 64 KiB",
                MpiLibrary.INTEL_MPI);

        private final String change;
        private final String undo;
        private final String message;

        @SuppressWarnings("ImmutableEnumChecker") // List.of makes an immutable list.
        private final List<MpiLibrary> libraries;

        Condition(String change, String undo, String message, MpiLibrary... libraries) {
            this.change = change;
            this.undo = undo;
            this.message = message;
            this.libraries = List.of(WHOLE ? MpiLibrary.values() : libraries);
        }

        Change impose() {
            List<Change> changes = new ArrayList<>();
            for (String node : this == LOCKED_MEMORY ? EmulatedCluster.NODES : List.of("node2")) {
                changes.add(EmulatedCluster.change(node, change, undo));
            }
            return () -> changes.forEach(Change::close);
        }
    }

    private static Observed launch(String variables, String options, MpiLibrary library) {
        return Observed.of(JOB, variables + " jlaunch -v " + options + " " + library.hello());
    }

    private static void check(SoftAssertions softly, Observed seen, String fabric) {
        softly.assertThat(List.of(seen.outcome(), seen.said()))
                .as("what ran and what was said: %s", seen)
                .containsOnly(fabric);
    }

    private static Observed check(Observed seen, String fabric) {
        SoftAssertions.assertSoftly(softly -> check(softly, seen, fabric));
        return seen;
    }

    @ParameterizedTest
    @EnumSource(Condition.class)
    void aWorldFormsOnTheFabricThatJlaunchNames(Condition condition) {
        SoftAssertions softly = new SoftAssertions();
        try (var _ = condition.impose()) {
            for (MpiLibrary library : condition.libraries) {
                boolean rdma = condition == Condition.HEALTHY && !library.isOpenMpi();
                Observed ours = launch("", "", library);
                check(softly, ours, rdma ? "RoCE" : "TCP");
                softly.assertThat(ours.result().stderr().contains("RoCE cannot be used, so all 2 nodes use TCP"))
                        .as("a warning from %s", ours)
                        .isEqualTo(!rdma);
                softly.assertThat(ours.result().stderr()).contains(condition.message);
                if (WHOLE) {
                    // Some never end. They start no JVM, so twice as long is ample.
                    Observed peer = Observed.of(
                            JOB,
                            library.launcher() + " -n 2 " + library.hello(),
                            Comparators.min(ours.took().multipliedBy(2), Shell.LIMIT));
                    System.out.printf("| %s | %s | %s | %s |%n", condition, library, ours.outcome(), peer.outcome());
                    softly.assertThat(rdma || !peer.formedWorld() || peer.packets() == 0)
                            .as("no better a transport under %s", peer)
                            .isTrue();
                }
            }
        }
        softly.assertAll();
    }

    /** Under these libraries' own launchers it hangs. */
    @Test
    void aRankThatIsLateInMpiFinalizeStillEnds() {
        for (MpiLibrary library :
                WHOLE ? List.of(MpiLibrary.MPICH_5, MpiLibrary.MVAPICH) : List.of(MpiLibrary.MPICH_5)) {
            Observed seen = check(Observed.of(JOB, "jlaunch -v " + library.compile("fabric/hello-late.c")), "RoCE");

            assertThat(seen.result().stderr()).contains("rank 1 of 2 is late");
        }
    }

    /** The founding case of the new nodes. Intel MPI 2021 has no ofa or dapl, so the rule takes it to another provider. */
    @Test
    void aSiteRuleForANodeWithAnotherAdapterMovesTheWholeJob() {
        String typed = "jlaunch -v -genv I_MPI_FABRICS shm:ofi -n 1 -host node1 %1$s : -n 1 -host node2 %1$s"
                .formatted(MpiLibrary.INTEL_MPI.hello());
        Shell inherited = JOB.after("export I_MPI_FABRICS=shm");
        Shell ruled = inherited.after("""
                echo 'rules: [{hosts: node2, mpi: intel, fabrics: tcp}]' >site.yaml; export JLAUNCH_CONFIG=site.yaml""");
        try (var _ = EmulatedCluster.change("node2", "rdma dev set rxe0 name new0", "rdma dev set new0 name rxe0")) {
            check(Observed.of(ruled, typed), "TCP");
            if (WHOLE) {
                check(Observed.of(inherited, typed), "RoCE");
            }
        }
    }

    @Test
    void openMpiTakesTheDeviceOnDemandAndIsQuietOnOneNode() {
        check(launch("", "--fabric roce", MpiLibrary.OPEN_MPI_5), "RoCE");
        if (WHOLE) {
            check(launch("", "--fabric roce", MpiLibrary.OPEN_MPI_4), "RoCE");
            check(launch("", "--fabric roce", MpiLibrary.INTEL_MPI), "RoCE");
        }

        Result result = EmulatedCluster.shell().run("jlaunch -n 2 " + MpiLibrary.OPEN_MPI_4.hello());
        assertThat(result.succeededQuietly().lines()).hasSize(2).allMatch(line -> line.contains(" of 2 "));
    }

    @Test
    void aUcxThatTheUsersFileChoosesSurvivesAFallBack() {
        Shell job = JOB.after("export HOME=$PWD; mkdir .openmpi; echo 'pml = ucx' >.openmpi/mca-params.conf");
        try (var _ = Condition.CLOSED.impose()) {
            Observed seen = check(Observed.of(job, "jlaunch -v " + MpiLibrary.OPEN_MPI_5.hello()), "TCP");

            assertThat(seen.result().stderr()).doesNotContain("OMPI_MCA_pml=");
        }
    }

    /** The variable makes Open MPI treat the device as it does Mellanox's. The other libraries run so in the matrix. */
    @Test
    void theStartUpSettingsLeaveTheTransportAsItWas() {
        String anyDevice = "OMPI_MCA_pml_ucx_devices=any";

        assertThat(check(launch(anyDevice, "", MpiLibrary.OPEN_MPI_5), "RoCE")
                        .result()
                        .stderr())
                .contains("OMPI_MCA_mtl=", "usnic,ofi", "HWLOC_XMLFILE=", "UCX_MEM_BISTRO_GRACE_DURATION=");
        for (MpiLibrary library : WHOLE ? List.of(MpiLibrary.values()) : List.<MpiLibrary>of()) {
            check(launch(anyDevice, "--no-tuning", library), library == MpiLibrary.OPEN_MPI_4 ? "TCP" : "RoCE");
        }
    }

    /** Beside a device too, UCX names the same transports between the ranks as when it has TCP to choose from. */
    @Test
    void aClosedWorldKeepsItsTransports() {
        Result result = EmulatedCluster.sbatch("-N1 -n2").run("""
                set -e
                for settings in -v '-genv UCX_TLS all'; do
                  UCX_LOG_LEVEL=info jlaunch $settings %s >log 2>>said
                  grep -c ' of 2 sum 1 ' log
                  grep -o 'intra-node.*' log | sed 's/cfg#[0-9]*//' | sort -u >"chosen${settings%%%% *}"
                done
                grep -q 'UCX_TLS=.^tcp' said; grep -q sysv chosen-v; diff chosen-v chosen-genv
                """.formatted(MpiLibrary.MPICH_5.hello()));

        assertThat(result.succeeded().lines()).containsExactly("2", "2");
    }

    /** The second device lies on the network that does not join the nodes, and its name begins with the first's. */
    @Test
    void theSiteFileKeepsMpiOffAStoragePort() {
        String add = "rdma link add rxe00 type rxe netdev eth1; chmod 666 /dev/infiniband/*";
        Shell job = JOB.after("echo 'ports: {avoid: eth1}' >site.yaml; export JLAUNCH_CONFIG=site.yaml");
        try (var _ = EmulatedCluster.change("node1", add, "rdma link delete rxe00");
                var _ = EmulatedCluster.change("node2", add, "rdma link delete rxe00")) {
            for (MpiLibrary library :
                    WHOLE ? List.of(MpiLibrary.MPICH_5, MpiLibrary.INTEL_MPI) : List.of(MpiLibrary.MPICH_5)) {
                check(Observed.of(job, "jlaunch -v " + library.hello()), "RoCE");
            }

            assertThat(EmulatedCluster.shell()
                            .run("cat /sys/class/infiniband/rxe00/ports/1/hw_counters/sent_pkts")
                            .lines())
                    .containsExactly("0");
        }
    }

    @Test
    void mvapich2sAdapterAndAddressFileComeFromTheKernel() {
        Result result = JOB.run("""
                MV2_USE_RDMA_CM=1 jlaunch --mpi mvapich2 sh -c 'echo $MV2_IBA_HCA $MV2_USE_RoCE $("$0")' \\
                  "$RESOURCES/fabric/rdma-cm-client" | sort
                """);

        assertThat(result.succeededQuietly().lines())
                .containsExactly(
                        "rxe0 1 rank 0 of 2: 10.213.2.1 10.213.2.2", "rxe0 1 rank 1 of 2: 10.213.2.1 10.213.2.2");
    }
}
