package jlaunch.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bindings as ranks see them on this machine, which needs two CPUs, and as reported for described ones. */
class BindingIT {
    private static final String TWO_CPUS = """
            read -r first second _ < <(python3 -c 'import os; print(*sorted(os.sched_getaffinity(0)))')
            [ -n "$second" ] || fail "this test needs two CPUs"
            cpus='echo $PMI_RANK $(awk "/Cpus_allowed_list/ { print \\$2 }" /proc/self/status)'
            """;

    /** describe ROOT SOCKETS CORES: a NUMA node for each socket, and two threads for each of a socket's cores. */
    private static final String DESCRIBE = """
            describe() {
              local system=$1/sys/devices/system all=$(($2 * $3)) socket core
              mkdir -p $(seq -f "$system/cpu/cpu%g/topology" 0 $((all - 1))) $(seq -f "$system/node/node%g" 0 $(($2 - 1)))
              echo 0-$((2 * all - 1)) >$system/cpu/online
              echo 0-$(($2 - 1)) >$system/node/online
              for ((core = 0; core < all; core++)); do
                local low=$((core / $3 * $3)) high=$((core / $3 * $3 + $3 - 1)) topology=$system/cpu/cpu$core/topology
                echo $core,$((core + all)) >$topology/thread_siblings_list
                echo $low-$high,$((low + all))-$((high + all)) | tee $topology/core_siblings_list >$system/node/node$((core / $3))/cpulist
              done
            }
            """;

    @Test
    void byDefaultRanksDivideTheCpusUnlessTheyOrTheirThreadsAreTooMany() {
        Result result = Place.ONE_NODE.run(TWO_CPUS + """
                taskset -pc $first,$second $$ >/dev/null; both=$(sh -c "$cpus")
                show() { "$@" sh -c "$cpus" | sort | cut -d' ' -f2 | sed "s/^$both$/both/; s/^$first$/first/; s/^$second$/second/" | xargs; }
                show jlaunch -n 2; show jlaunch -n 1; show jlaunch -n 3; show jlaunch -n 2 -bind-to none
                show env OMP_NUM_THREADS=2 jlaunch -n 2; show env I_MPI_PIN=off jlaunch -n 2
                show jlaunch -n 1 sh -c "$cpus" : -n 1 -env OMP_NUM_THREADS 2
                show jlaunch --keep jlaunch -n 2; show jlaunch -n 1 --cpus-per-rank 1
                """);
        assertThat(result.succeededQuietly().lines())
                .containsExactly(
                        "first second",
                        "both",
                        "both both both",
                        "both both",
                        "both both",
                        "both both",
                        "both both",
                        "first second",
                        "first");
    }

    @Test
    void ranksThatOutnumberTheCpusStartAsFewThreadsAsUnderIntelsLauncher() {
        MpiLibrary intel = MpiLibrary.INTEL_MPI;
        Result result = Place.ONE_NODE.run(TWO_CPUS + """
                taskset -pc $first,$second $$ >/dev/null; unset ${!OMP_*}
                threads() { "$@" nproc | xargs; } # It counts as OpenMP does.
                threads env PATH=%s/bin:$PATH %s -n 4; threads jlaunch -n 4; threads jlaunch --keep jlaunch -n 4
                threads jlaunch -n 4 -bind-to none; OMP_NUM_THREADS=3 threads jlaunch -n 4
                """.formatted(intel.prefix(), intel.launcher()));
        String peers = result.succeededQuietly().lines().getFirst();
        assertThat(result.lines()).containsExactly(peers, peers, peers, "2 2 2 2", "3 3 3 3");
    }

    @Test
    void cpusPerRankFillsInTheThreadsAndRefusesTooMany() {
        Result result = Place.ONE_NODE.run("""
                jlaunch -n 1 --cpus-per-rank 2 printenv OMP_NUM_THREADS
                OMP_NUM_THREADS=1 jlaunch -n 1 --cpus-per-rank 2 printenv OMP_NUM_THREADS
                jlaunch -n 1 --cpus-per-rank 5000 -bind-to none printenv OMP_NUM_THREADS
                jlaunch -n 2 --cpus-per-rank 5000 echo started
                """);
        assertThat(result.lines()).containsExactly("2", "1", "5000");
        FailureIT.assertFailed(result, 2, "needs 10000 CPUs");
    }

    @Test
    void aJobThatWasGrantedPartOfWhatItCanUseGetsAThreadCount() {
        Result result = Site.qsub("-pe mpi 2").run(DESCRIBE + """
                describe big 2 4; export JLAUNCH_SYSROOT=big
                threads() { jlaunch "$@" sh -c 'echo ${OMP_NUM_THREADS:-unset}' | sort -u; }
                threads; threads -bind-to none; OMP_NUM_THREADS=3 threads
                """);
        assertThat(result.succeededQuietly().lines()).containsExactly("1", "unset", "3");
    }

    @Test
    void inAJobANodeTakesOnlyTheRanksThatItHasCpusFor() {
        Result result = Site.sbatch("-N2 --ntasks-per-node=4")
                .run("jlaunch --cpus-per-rank 2 sh -c 'echo $(hostname) $OMP_NUM_THREADS $PMI_SIZE' | sort");
        assertThat(result.succeededQuietly().lines())
                .containsExactly("node1 2 4", "node1 2 4", "node2 2 4", "node2 2 4");
    }

    /** Each launch waits until the other runs too, so both must fit at once. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "printf '%s\\n' \"$line\" \"$line\" >tasks; jlaunch --tasks tasks",
                "jlaunch --keep bash -c \"jlaunch $line & jlaunch $line; wait\""
            })
    void launchesSideBySideReserveTheirCpusAndGpus(String command) {
        Result result = Place.ONE_NODE.run(DESCRIBE + """
                describe big 2 2; echo localhost:8 >hosts
                export JLAUNCH_SYSROOT=big CUDA_VISIBLE_DEVICES=4,5,6,7 HYDRA_HOST_FILE=hosts
                echo 'touch up.$$; until [ $(ls up.* | wc -l) = 2 ]; do sleep .05; done' >rank
                line='-n 1 --cpus-per-rank 4 -gpus-per-proc 2 -report-bindings sh rank'
                %s 2>&1 | grep -o 'CPUs.*' | sort
                """.formatted(command));
        assertThat(result.succeededQuietly().lines())
                .containsExactly(
                        "CPUs 0-1,4-5 (core 0-1, socket 0, NUMA node 0); GPUs 4,5",
                        "CPUs 2-3,6-7 (core 2-3, socket 1, NUMA node 1); GPUs 6,7");
    }

    @Test
    void tasksTakeTurnsAtTooFewGpus() {
        Result result = Place.ONE_NODE.run("""
                echo 'mkdir gpu$CUDA_VISIBLE_DEVICES && sleep .1 && rmdir gpu$CUDA_VISIBLE_DEVICES' >rank
                yes 'sh rank' | head -6 >tasks
                CUDA_VISIBLE_DEVICES=4,5 jlaunch -hosts localhost:6 -gpus-per-proc 1 --tasks tasks
                """);
        assertThat(result.succeeded().stderr()).doesNotContain("mkdir");
    }

    @Test
    void aRankGetsTheGpuBesideItsCpus() {
        Result result = Place.ONE_NODE.run(DESCRIBE + """
                describe big 2 2; mkdir big/dev
                gpu() {
                  mkdir -p big/{proc/driver/nvidia/gpus,sys/bus/pci/devices}/$2; touch big/dev/nvidia$1
                  echo "Device Minor: $1" >big/proc/driver/nvidia/gpus/$2/information
                  echo $3 >big/sys/bus/pci/devices/$2/local_cpulist
                }
                gpu 0 0000:17:00.0 2-3,6-7; gpu 1 0000:ca:00.0 0-1,4-5
                JLAUNCH_SYSROOT=big jlaunch -l -n 2 -gpus-per-proc 1 printenv CUDA_VISIBLE_DEVICES | sort
                """);
        assertThat(result.succeededQuietly().lines()).containsExactly("[0] 1", "[1] 0");
    }

    @Test
    void ranksPerSocketCountEachNodesOwnSockets() {
        Result result = Place.ONE_NODE.run(DESCRIBE + """
                describe a 2 2; describe b 3 2
                JLAUNCH_SYSROOT=%h jlaunch -launcher fork -hosts a,b -map-by ppr:2:socket printenv JLAUNCH_NODE | sort | uniq -c | xargs
                """);
        assertThat(result.succeededQuietly().lines()).containsExactly("4 0 6 1");
    }

    @Test
    void aRankFileGivesEachRankItsCores() {
        Result result = Place.ONE_NODE.run(DESCRIBE + """
                describe big 2 4; export JLAUNCH_SYSROOT=big
                printf 'rank %s\\n' '0=a slot=1:0-1' '1=b slot=2' '2=a slot=0:*' >ranks
                jlaunch -launcher fork --rankfile ranks -report-bindings true 2>&1 | sort | cut -d' ' -f5,7
                echo 'rank 3=a slot=0:x' >>ranks; jlaunch -launcher fork --rankfile ranks true
                """);
        assertThat(result.lines()).containsExactly("a: 4-5,12-13", "b: 2,10", "a: 0-3,8-11");
        FailureIT.assertFailed(result, 2, "ranks:4", "a core must be");
    }

    @Everywhere
    void underTorchEnvTheRanksMeetAtRankZerosPort(Place place) {
        Result result = place.run("jlaunch -n 3 --torch-env " + Stage.compile("binding/meet.c") + " | sort");
        assertThat(result.succeededQuietly().lines())
                .containsExactly("rank 0 of 3 met rank 1", "rank 0 of 3 met rank 2");
    }

    @Everywhere
    void ranksRunOnTheCpusThatTheyAreBoundTo(Place place) {
        place.run(TWO_CPUS + """
                diff <(jlaunch -ppn 2 -n 4 -bind-to user:$second,$first sh -c "$cpus" | sort | head -2) <(printf '%s\\n' "0 $second" "1 $first") &&
                diff <(jlaunch -ppn 2 -n 4 -bind-to rr sh -c "$cpus" | sort | head -2) <(printf '%s\\n' "0 $first" "1 $second") &&
                jlaunch -ppn 1 -n 3 -bind-to list:$second sh -c "$cpus" | grep -c " $second$" | grep -qx 3
                """).succeededQuietly();
    }

    @Test
    void aBindingStaysInsideTheCallersCpus() {
        Result result = Place.ONE_NODE.run(TWO_CPUS + """
                diff <(taskset -c $second jlaunch -n 2 -bind-to core sh -c "$cpus" | sort) <(printf "%s $second\\n" 0 1) &&
                taskset -c $second jlaunch -bind-to user:$first -n 1 touch started
                """);
        FailureIT.assertFailed(result, 2, "the job may use only");
    }

    @Test
    void aRanksMemoryHasItsPolicy() {
        Result result = Place.ONE_NODE.run("""
                for policy in none bind interleave firsttouch; do
                  jlaunch -n 1 -bind-to core -membind $policy awk '{ sub(/:.*/, "", $2); print $2; exit }' /proc/self/numa_maps
                done
                """);
        assertThat(result.succeededQuietly().lines()).containsExactly("default", "bind", "interleave", "local");
    }

    @Test
    void ranksShareOutTheGpusThatTheUserChose() {
        Result result = Place.ONE_NODE.run("""
                export CUDA_VISIBLE_DEVICES=4,5
                jlaunch -l -n 2 -gpus-per-proc 1 printenv CUDA_VISIBLE_DEVICES | sort
                jlaunch -n 3 -gpus-per-proc 1 echo started
                """);
        assertThat(result.lines()).containsExactly("[0] 4", "[1] 5");
        FailureIT.assertFailed(result, 2, "needs 3 GPUs", "(4,5)");
    }

    @Test
    void ranksShareOutTheGpusThatSlurmGrantedOnEachNode() {
        Result result = Site.sbatch("-N2 --ntasks-per-node=2 --gres=gpu:2")
                .run("jlaunch -l -gpus-per-proc 1 printenv CUDA_VISIBLE_DEVICES | sort");
        assertThat(result.succeededQuietly().lines()).containsExactly("[0] 0", "[1] 1", "[2] 0", "[3] 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        jlaunch -n 4 -bind-to core -map-by socket                        | 0,96 48,144 1,97 49,145
        jlaunch --map-by ppr:2:socket:PE=4                               | 0-3,96-99 4-7,100-103 48-51,144-147 52-55,148-151
        jlaunch -n 2 --map-by slot:PE=2 --bind-to core                   | 0-1,96-97 2-3,98-99
        jlaunch -bind-to core -n 1 true : -n 2                           | 0,96 1,97 2,98
        HYDRA_BINDING=numa jlaunch -n 2                                  | 0-47,96-143 48-95,144-191
        jlaunch -n 3                                                     | 0-31,96-127 32-63,128-159 64-95,160-191
        jlaunch -n 2 --cpu-list 1,50                                     | 1,50,97,146 1,50,97,146
        jlaunch -n 2 --map-by pe-list=1,50:ordered                       | 1,97 50,146
        jlaunch -n 2 -binding 'domain=core;order=compact'                | 0,96 1,97
        I_MPI_PIN_PROCESSOR_LIST=8,0-1 jlaunch -n 4                      | 8 0 1 8
        """)
    void onTwoSocketsOf48CoresEachLaunchersSpellingGives(String command, String cpus) {
        Result result = Place.ONE_NODE.run(DESCRIBE + """
                describe big 2 48; export JLAUNCH_SYSROOT=big
                %s -report-bindings true 2>&1 | cut -d' ' -f7 | paste -sd' '
                """.formatted(command));
        assertThat(result.succeededQuietly().lines()).containsExactly(cpus);
    }

    @Test
    void eachNodeIsBoundByItsOwnTopology() {
        Result result = Place.PRETEND_NODES.run(DESCRIBE + """
                describe node1 2 4; describe node2 1 2
                JLAUNCH_SYSROOT=%h jlaunch -n 4 -ppn 2 -bind-to core -map-by socket -membind bind -report-bindings true 2>&1 | sort
                """);
        assertThat(result.succeededQuietly().lines())
                .containsExactly(
                        "jlaunch: rank 0 on node1: CPUs 0,8 (core 0, socket 0, NUMA node 0); memory on NUMA node 0",
                        "jlaunch: rank 1 on node1: CPUs 4,12 (core 4, socket 1, NUMA node 1); memory on NUMA node 1",
                        "jlaunch: rank 2 on node2: CPUs 0,2 (core 0, socket 0, NUMA node 0); memory on NUMA node 0",
                        "jlaunch: rank 3 on node2: CPUs 1,3 (core 1, socket 0, NUMA node 0); memory on NUMA node 0");
    }
}
