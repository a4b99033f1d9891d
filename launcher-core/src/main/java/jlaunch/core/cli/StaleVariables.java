package jlaunch.core.cli;

import java.util.List;
import jlaunch.api.Environment;
import jlaunch.control.protocol.FilledVariables;
import jlaunch.control.protocol.RankEnvironment;

/** What an outer launch, or the MPI library of the program that calls jlaunch, has set, and would mislead new ranks. */
final class StaleVariables {
    private static final List<String> ALWAYS = List.of(
            "PMI_*",
            "PMIX_*",
            "OMPI_COMM_WORLD_*",
            "OMPI_UNIVERSE_SIZE",
            "OMPI_APP_CTX_NUM_PROCS",
            "MPI_LOCALRANKID",
            "MPI_LOCALNRANKS",
            "HYDI_CONTROL_FD",
            "I_MPI_PMI_LIBRARY", // It would take Intel MPI to the scheduler's PMI server.
            "JLAUNCH_JOB",
            "JLAUNCH_KEPT*",
            FilledVariables.MARK);

    /** Among those, the user's own choices. */
    private static final List<String> CHOSEN = List.of("PMI_DEBUG", "PMIX_MCA_*", "PMIX_INSTALL_PREFIX", "PMIX_DEBUG");

    /** One of these shows that the caller is a rank, or below an MPI program that runs alone. */
    private static final List<String> SIGNS_OF_A_RANK =
            List.of("PMI_RANK", "PMIX_RANK", "OMPI_MCA_orte_ess_num_procs", "OMPI_COMMAND");

    /** Stale only there: anywhere else, whoever sets one of them means it. */
    private static final List<String> INSIDE_A_RANK = List.of(
            // From Open MPI's launchers, and its MPI_Init.
            "OMPI_ARGV",
            "OMPI_COMMAND",
            "OMPI_FILE_LOCATION",
            "OMPI_FIRST_RANKS",
            "OMPI_LIBDIR_LOC",
            "OMPI_NUM_APP_CTX",
            "OMPI_PARENT_PORT",
            "OMPI_TOOL_NAME",
            "OMPI_VERSION",
            "OMPI_WORLD_*",
            "OMPI_MCA_PREFIXES",
            "OMPI_MCA_cpu_type",
            "OMPI_MCA_ess",
            "OMPI_MCA_ess_base_jobid",
            "OMPI_MCA_ess_base_vpid",
            "OMPI_MCA_initial_wdir",
            "OMPI_MCA_mpi_oversubscribe",
            "OMPI_MCA_num_procs",
            "OMPI_MCA_num_restarts",
            "OMPI_MCA_orte_app_num",
            "OMPI_MCA_orte_bound_at_launch",
            "OMPI_MCA_orte_cpu_*",
            "OMPI_MCA_orte_ess_*",
            "OMPI_MCA_orte_hnp_uri",
            "OMPI_MCA_orte_jobfam_session_dir",
            "OMPI_MCA_orte_launch",
            "OMPI_MCA_orte_local_daemon_uri",
            "OMPI_MCA_orte_num_nodes",
            "OMPI_MCA_orte_precondition_transports",
            "OMPI_MCA_orte_tmpdir_base",
            "OMPI_MCA_orte_top_session_dir",
            "OMPI_MCA_pmix",
            "OMPI_MCA_shmem_RUNTIME_QUERY_hint",
            "OPAL_USER_PARAMS_GIVEN", // The new ranks would not read their parameter files.
            "ORTE_SCHIZO_DETECTION",
            "PRTE_LAUNCHED",
            "PRTE_SHARED_FS",
            // From Hydra and Intel's launcher, about the outer rank's node and CPUs.
            "MPIR_CVAR_CH3_INTERFACE_HOSTNAME",
            "I_MPI_HYDRA_UUID",
            "I_MPI_INFO_*",
            "I_MPI_PIN_INFO",
            "I_MPI_PIN_MAPPING");

    private StaleVariables() {}

    static Environment without(Environment environment) {
        List<String> filled = FilledVariables.names(environment);
        boolean inside = SIGNS_OF_A_RANK.stream().anyMatch(environment::has);
        return environment.keep(name -> !filled.contains(name)
                && !(inside && RankEnvironment.matches(INSIDE_A_RANK, name))
                && (!RankEnvironment.matches(ALWAYS, name) || RankEnvironment.matches(CHOSEN, name)));
    }
}
