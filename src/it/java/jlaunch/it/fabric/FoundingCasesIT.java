package jlaunch.it.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jlaunch.it.Hello;
import jlaunch.it.MiniCluster;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Result;
import jlaunch.it.Shell;
import jlaunch.it.Site;
import jlaunch.it.torque.StandInTorque;
import org.junit.jupiter.api.Test;

/** The five failures that jlaunch was founded on. The schedulers are real, but Torque; the devices are made up. */
class FoundingCasesIT {
    /** A node applies new execd_params after some seconds, so this waits until jobs on node1 and node2 see them. */
    private static void setExecdParams(String value, String awaitedTest) {
        MiniCluster.get()
                .shell("root", "node1")
                .run("qconf -sconf | sed -e '/^#/d' -e 's/^execd_params .*/execd_params " + value
                        + "/' >global && qconf -Mconf global")
                .succeeded();
        String probe = "for node in node1 node2; do [ $(qrsh -inherit $node 'ulimit -Hl') " + awaitedTest
                + " ] || exit 1; done";
        for (int tries = 1; twoNodesOfGridEngine().run(probe).status() != 0; tries++) {
            assertThat(tries).as("attempts to see " + value).isLessThan(20);
        }
    }

    private static Shell twoNodesOfGridEngine() {
        return Site.qsub("-masterq all.q@node1 -q all.q@node1,all.q@node2 -pe mpi 2");
    }

    @Test
    void aPsmUnderGridEngineNamesTheLockedMemoryLimitAndFallsBackAloud() {
        Shell job = Trees.in(twoNodesOfGridEngine()).after("truescale node1; truescale node2");
        setExecdParams("S_MEMORYLOCKED=32K H_MEMORYLOCKED=64K", "= 64");
        Result result;
        try {
            result = job.run("""
                    jlaunch --mpi openmpi bash -c 'echo $(ulimit -Sl) $OMPI_MCA_pml'
                    jlaunch %s | sort
                    jlaunch --fabric psm touch started 2>/dev/null; echo "demanded: $?"
                    jlaunch --doctor --compare-ssh >&2; echo "doctor: $?"
                    [ ! -e started ]
                    """.formatted(MpiLibrary.MPICH_4.hello()));
        } finally {
            setExecdParams("none", "!= 64");
        }

        assertThat(result.succeeded().lines())
                .startsWith("64 ob1", "64 ob1")
                .containsAll(Hello.onNodes(1, 1))
                .endsWith("demanded: 125", "doctor: 1");
        assertThat(result.stderr())
                .contains("TrueScale (PSM) cannot be used, so all 2 nodes use TCP")
                .contains("node[1-2]: the hard limit on locked memory is 64 KiB")
                .contains("H_MEMORYLOCKED=infinity to execd_params")
                .containsPattern("node\\[1-2]: locked memory is 64 KiB in the job, but .* over ssh");

        List<String> cured = job.run("""
                for launch in 1 2; do jlaunch bash -c 'echo $PSM_SHAREDCONTEXTS_MAX $MPI_LOCALNRANKS \\
                  $OMPI_MCA_orte_precondition_transports $OMPI_MCA_pml'; done
                """).succeeded().lines();
        assertThat(cured).hasSize(4).allMatch(line -> line.matches("1 1 [0-9a-f]{16}-[0-9a-f]{16}"));
        assertThat(cured.get(0)).isEqualTo(cured.get(1)).isNotEqualTo(cured.get(2));
    }

    @Test
    void bNewNodesUnderIntelMpiRunTheCommandAsTypedAndFollowTheSiteRule() {
        String typed = """
                adapter $old mlx4_0 MT26428 2.9.1000 '4: ACTIVE'
                adapter $new mlx4_0 MT4099 2.10.700 '4: ACTIVE'
                export I_MPI_FABRICS=shm:dapl
                jlaunch -genv I_MPI_FABRICS shm:ofa -n 1 -host $old hostname : -n 1 -host $new hostname | sort
                jlaunch -genv I_MPI_FABRICS shm:ofa -n 1 -host $old printenv I_MPI_FABRICS \\
                  : -n 1 -host $new printenv I_MPI_FABRICS
                """;
        for (Shell place : List.of(Site.headNode(), StandInTorque.qsub(MiniCluster.NODES, 2))) {
            assertThat(Trees.in(place)
                            .run("old=node2 new=node3\n" + typed)
                            .succeededQuietly()
                            .lines())
                    .containsExactly("node2", "node3", "shm:ofa", "shm:ofa");
        }

        Result result = Trees.PRETEND.run("""
                for n in 11 12; do adapter n$n mlx4_0 MT26428 2.9.1000 '4: ACTIVE'; done
                for n in 13 14; do adapter n$n mlx4_0 MT4099 2.10.700 '4: ACTIVE'; done
                export JLAUNCH_CONFIG=%s/new-nodes-intel-mpi.yaml I_MPI_ROOT=/opt/intel/impi/4.0.3.008
                jlaunch -hosts n11,n12 -n 2 printenv I_MPI_FABRICS
                jlaunch -hosts n12,n13 -n 2 printenv I_MPI_FABRICS
                jlaunch --doctor -hosts n11,n12,n13,n14 >&2
                ! jlaunch -n 1 sh -c 'echo "[0] Abort: Got FATAL event 3" >&2; exit 1'
                """.formatted(Trees.EXAMPLES));

        assertThat(result.succeeded().lines()).containsExactly("shm:ofa", "shm:ofa", "shm:dapl", "shm:dapl");
        assertThat(result.stderr())
                .contains("n[11-12]: MT26428, firmware 2.9.1000", "n[13-14]: MT4099, firmware 2.10.700")
                .contains("\"Got FATAL event 3\": an adapter reported");
    }

    @Test
    void cTwoPortsUnderTorqueGiveEveryFamilyTheMpiPortAndASilentNodeIsNamed() {
        Result result =
                Trees.in(StandInTorque.qsub(List.of("node1", "node2"), 1)).run("""
                for node in node1 node2; do adapter $node mlx4_0 MT4099 2.42.5000 '4: ACTIVE' '4: ACTIVE'; done
                echo 'ports: {avoid: ib0}' >site.yaml
                JLAUNCH_CONFIG=site.yaml jlaunch bash -c 'echo $HOSTNAME $OMPI_MCA_btl_openib_if_include \\
                  $UCX_NET_DEVICES $MV2_IBA_HCA $MV2_DEFAULT_PORT $FI_VERBS_IFACE' | sort
                JLAUNCH_CONFIG=site.yaml jlaunch --explain true >&2
                printf '#!/bin/sh\\nexec sleep 60\\n' >silent; chmod +x silent
                ! jlaunch -launcher ssh -launcher-exec ./silent --start-timeout 1 true
                """);

        assertThat(result.succeeded().lines())
                .containsExactly("node1 mlx4_0:2 mlx4_0:2 mlx4_0 2 ib1", "node2 mlx4_0:2 mlx4_0:2 mlx4_0 2 ib1");
        assertThat(result.stderr())
                .containsPattern("UCX_NET_DEVICES=mlx4_0:2.*the site file allows")
                .contains("node2 did not call back within 1 s");
    }

    @Test
    void dCannotQueryHcaIsToldApartByCauseAndTheLivePortIsPassed() {
        Result result = Trees.PRETEND.run("""
                for n in 1 2 3; do adapter n$n mthca0 MT25208 4.8.200 '1: DOWN' '4: ACTIVE'; done
                rm trees/n2/dev/infiniband/uverbs0
                chmod 0 trees/n3/dev/infiniband/uverbs0
                adapter n4 mthca0 MT25208 4.8.200 '1: DOWN' '1: DOWN'
                adapter n5 mthca0 MT25208 4.8.200 '1: DOWN' '2: INIT'
                for fact in class=0x0c0600 vendor=0x15b3 device=0x6278; do
                  put trees/n6/sys/bus/pci/devices/0000:03:00.0/${fact%=*} ${fact#*=}
                done
                echo n1 >machines
                jlaunch --mpi mvapich2 -machinefile machines -n 3 bash -c 'echo $MV2_IBA_HCA $MV2_DEFAULT_PORT'
                jlaunch --doctor -hosts n1,n2,n3,n4,n5,n6 >&2; echo "doctor: $?"
                ! jlaunch -machinefile machines -n 3 bash -c '((PMI_RANK == 1)) || exec sleep 60
                  echo cannot query HCA >&2; exit 1'
                """);

        assertThat(result.succeeded().lines()).containsExactly("mthca0 2", "mthca0 2", "mthca0 2", "doctor: 1");
        assertThat(result.stderr())
                .contains("n2: the device file /dev/infiniband/uverbs0 is missing")
                .contains("n3: cannot open /dev/infiniband/uverbs0: Permission denied")
                .contains("n4: port mthca0:1 is down", "n5: port mthca0:2 has a link, but no subnet manager")
                .contains("n6: no driver serves the adapter at PCI 0000:03:00.0 [15b3:6278]", "40 Gb/sec")
                .containsPattern("rank 1 .*n1")
                .contains("\"cannot query HCA\": MVAPICH found no adapter");
    }

    @Test
    void ePmiLookupUnderSlurmTakesTheKeyWithItsBlankAndEachNodeGetsItsMv2Conf() {
        Result result = Trees.in(Site.sbatch("-N2 -n2 -w node1,node2")).run("""
                for node in node1 node2; do adapter $node mlx4_0 MT4099 2.42.5000 '4: ACTIVE'; done
                export MV2_USE_RDMA_CM=1
                jlaunch "$RESOURCES/fabric/rdma-cm-client" | sort
                PMI_DEBUG=1 jlaunch "$RESOURCES/fabric/rdma-cm-client" both | sort
                ! KEY=iq jlaunch "$RESOURCES/fabric/rdma-cm-client"
                """);

        String first = "rank 0 of 2: 10.1.0.1 10.1.0.2";
        String second = "rank 1 of 2: 10.1.0.1 10.1.0.2";
        assertThat(result.succeeded().lines()).containsExactly(first, second, first, second);
        assertThat(result.stderr())
                .containsPattern("ip1 ?['\"]")
                .containsPattern("iq0.*ip0")
                .contains("\"PMI Lookup name failed\": MVAPICH2 asked");
    }
}
