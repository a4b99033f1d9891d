package jlaunch.it.dropin;

import static org.assertj.core.api.Assertions.assertThat;

import jlaunch.it.Hello;
import jlaunch.it.MpiLibrary;
import jlaunch.it.Place;
import jlaunch.it.Result;
import jlaunch.it.Shell;
import jlaunch.it.Site;
import jlaunch.it.Stage;
import jlaunch.it.binding.Cpus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What job scripts for other launchers rely on, beyond the placement that {@link DifferentialIT} compares. */
class OtherLaunchersIT {
    private static final String COMPAT = "PATH=" + Stage.DISTRIBUTION.resolve("compat") + ":$PATH";
    private static final int CORES = Integer.parseInt(Place.ONE_NODE
            .run("lscpu -p=socket,core | grep -v '#' | sort -u | wc -l")
            .stdout()
            .strip());

    private final Shell here = Place.ONE_NODE.after(COMPAT);

    @ParameterizedTest
    @CsvSource({
        "MPICH_4, false, HYDRA",
        "MVAPICH, false, HYDRA",
        "INTEL_MPI, true, Intel(R) MPI",
        "OPEN_MPI_4, true, (Open MPI) 4.1.",
        "OPEN_MPI_5, true, (Open MPI) 5.0."
    })
    void theProgramOrElseThePathTellsWhoseDefaultsHold(MpiLibrary library, boolean fills, String words) {
        Result result = here.after("app=" + library.hello()).run("""
                mpirun $app | wc -l; mpiexec env A=1 $app | wc -l; jlaunch $app | wc -l
                mkdir bin; ln -s %s bin/mpiexec; PATH=${PATH/:/:$PWD/bin:}
                mpirun echo | wc -l; jlaunch --keep mpirun echo | wc -l; mpirun --version
                """.formatted(library.launcher()));

        String ranks = Integer.toString(fills ? CORES : 1);
        assertThat(result.succeeded().lines()).startsWith(ranks, ranks, "1", ranks, ranks);
        assertThat(result.lines().get(5)).startsWith("jlaunch ");
        assertThat(result.lines().get(6)).contains(words);
    }

    @Test
    void eachLauncherGoesByItsOwnFilesAndVariables() {
        Result result = here.run("""
                export HOME=$PWD I_MPI_PERHOST=3; mkdir .openmpi .prte
                echo 'orte_tag_output = 1' >.openmpi/mca-params.conf
                echo 'rmaps_default_mapping_policy = ppr:1:node' >.prte/mca-params.conf
                echo '-l -genv WORD hydra' >.mpiexec.hydra.conf
                mpirun --mpi openmpi:5 echo five; mpirun --mpi mpich printenv WORD; jlaunch -n 1 echo own
                echo 'orte_fork_agent = nice' >.openmpi/mca-params.conf; mpirun --mpi openmpi:4 true
                """);

        assertThat(result.lines()).containsExactly("[1,0]<stdout>:five", "[0] hydra", "own");
        assertThat(result.stderr()).contains("mca-params.conf: OMPI_MCA_orte_fork_agent is not supported");
    }

    @Test
    void outputDirectoriesExitCodesAndThePrefixAreAsOpenMpis() {
        String script = """
                $launcher -n 2 --oversubscribe --output-filename out sh -c 'echo o$OMPI_COMM_WORLD_RANK; echo e >&2' 2>&1 | sort
                $launcher -n 10 --oversubscribe --output-filename quiet:nocopy echo q; grep -r . out quiet/1/rank.09 | sort
                $launcher -n 2 --oversubscribe --mca orte_abort_on_non_zero_status 0 \\
                  sh -c '[ $OMPI_COMM_WORLD_RANK = 0 ] && exit 3; sleep .3; echo went on' 2>/dev/null; echo $?
                $launcher -n 1 --prefix /usr sh -c 'echo ${PATH%%:*} ${LD_LIBRARY_PATH%%:*}'
                """;

        String inItsPlace =
                "mkdir bin; ln -s " + MpiLibrary.OPEN_MPI_4.launcher() + " bin/mpiexec; PATH=${PATH/:/:$PWD/bin:}";
        assertThat(here.after(inItsPlace).run("launcher=mpirun\n" + script).lines())
                .contains("out/1/rank.1/stdout:o1", "went on")
                .isEqualTo(here.run("launcher=" + MpiLibrary.OPEN_MPI_4.launcher() + "\n" + script)
                        .lines());
    }

    @Test
    void aDeathByASignalStillEndsAJobThatIgnoresExitCodes() {
        Result result = here.run("jlaunch --ignore-exit-codes -n 1 sh -c 'kill -KILL $$' : -n 1 sleep 600");

        assertThat(result.status()).isEqualTo(137);
    }

    @Test
    void forOpenMpiEachHostWithoutACountHasItsOwnCores() {
        Result result = here.after(Cpus.DESCRIBE).run("""
                describe a 1 1 3; describe b 2 1 2; printf 'a\\nb\\n' >hosts
                JLAUNCH_SYSROOT=%h mpirun --mpi openmpi -launcher fork --hostfile hosts --display-map true
                """);

        assertThat(result.succeeded().stderr()).contains("a: ranks 0-2", "b: ranks 3-6");
    }

    @Test
    void anAgentGetsTheHostAndTheCommand() {
        Result result = here.run("""
                mkdir bin; PATH=$PWD/bin:$PATH
                printf '#!/bin/sh\\necho "${0##*/} $*" | sed "s, /.*,," >>%s/calls; exit 1\\n' "$PWD" >agent
                chmod +x agent; cp agent bin/rsh; cp agent bin/ssh
                echo 'far port=2200 user=al' >hosts
                {
                  jlaunch -H far --mca plm_rsh_agent ./agent true
                  jlaunch -H far --mca plm_rsh_agent 'absent : rsh' --mca plm_rsh_args -n true
                  I_MPI_HYDRA_BOOTSTRAP=rsh jlaunch -f hosts true
                  jlaunch -H far --prtemca plm_ssh_agent 'ssh -p 2222' true
                  jlaunch -f hosts true
                } 2>/dev/null
                sed 's/ -x .*=[^ ]*//' calls
                """);

        assertThat(result.lines())
                .containsExactly(
                        "agent far", "rsh -n far", "rsh -p 2200 -l al far", "ssh -p 2222 far", "ssh -p 2200 al@far");
    }

    @Test
    void inASlurmJobTheScriptsChoiceWinsAndBareHostsKeepTheirSlots() {
        Result result = Site.sbatch("-N3 --ntasks-per-node=2").run("""
                export HYDRA_BOOTSTRAP=slurm HYDRA_LAUNCHER_EXTRA_ARGS=--external-launcher
                export I_MPI_HYDRA_BOOTSTRAP=slurm I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS=--external-launcher
                way() { jlaunch -host node3 "$@" sh -c 'echo ${SSH_CLIENT:+ssh}${SLURM_STEPID:+srun}'; }
                way --mca plm_rsh_agent false --mca plm_rsh_args -x; way -launcher ssh; way --mca plm rsh
                I_MPI_HYDRA_BOOTSTRAP=ssh way
                printf 'node1\\nnode2\\nnode3\\n' >hosts
                jlaunch -f hosts %s | sort
                """.formatted(MpiLibrary.OPEN_MPI_5.hello()));

        assertThat(result.succeeded().lines()).startsWith("srun", "ssh", "ssh", "ssh");
        assertThat(result.lines().subList(4, result.lines().size())).isEqualTo(Hello.onNodes(2, 2, 2));
    }

    @Test
    void aGridEngineScriptThatUnsetsTheHostFileChoosesItsOwn() {
        Result result = Site.SGE.run("unset PE_HOSTFILE; echo node2:2 >hosts; jlaunch -f hosts hostname");

        assertThat(result.succeededQuietly().lines()).containsExactly("node2", "node2");
    }

    @Test
    void aLocalRankInheritsOpenDescriptorsAndIgnoredWarnings() {
        Result result = here.run("""
                exec 3>three 7>seven; trap '' USR2
                jlaunch bash -c 'cat $1; echo 3 >&3; echo 7 >&7; kill -USR2 $$; echo alive' rank <(echo piped)
                cat three seven
                """);

        assertThat(result.succeededQuietly().lines()).containsExactly("piped", "alive", "3", "7");
        assertThat(Site.sbatch("-n1").run("jlaunch cat <(echo piped)").lines()).containsExactly("piped");
    }

    @Test
    void aWrapperThatCutsTheRanksOffIsNamed() {
        Result result = here.after("app=" + MpiLibrary.MPICH_5.hello()).run("""
                jlaunch -n 2 env -i $app 2>&1 | grep jlaunch:
                printf '#!/bin/bash\\nexec {PMI_FD}>&-; exec "$@"\\n' >closing; chmod +x closing
                jlaunch -n 2 ./closing $app 2>&1 | grep -c 'jlaunch: .*closed the descriptor PMI_FD'
                jlaunch -n 2 env $app 2>&1 | grep -c jlaunch:
                """);

        assertThat(result.lines()).hasSize(3).endsWith("1", "0");
        assertThat(result.lines().getFirst()).contains("no rank called MPI_Init", "if env has run");
    }
}
