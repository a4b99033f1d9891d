package jlaunch.slurm;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jlaunch.api.Environment;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.api.ProxyLauncher;
import jlaunch.api.ProxyRequest;
import jlaunch.api.StartCommand;

/**
 * Starts the proxies as one overlapping step, with one unbound task a node that holds all of the job's CPUs, memory and
 * GPUs there. Needs Slurm 22.05 or later: before that, an overlapping step does not share GPUs.
 *
 * <p>A heterogeneous job gets a step for each component, because one srun gives its stdin, and so the secret, to only
 * one of them.
 */
public final class SrunLauncher implements ProxyLauncher {
    private static final List<String> OPTIONS = List.of(
            "--ntasks-per-node=1",
            "--overlap",
            "--mem=0", // all of the job's
            "--cpu-bind=none",
            "--mpi=none",
            "--propagate=NONE", // The proxy sets the ranks' limits, and needs room for itself.
            "--kill-on-bad-exit=1", // srun then ends, and says why, as soon as one proxy cannot start.
            "--wait=0",
            "--input=all",
            // Slurm sends these in the clear, with its own. They are for the proxy and a site's task prolog.
            "--export=HOME,USER,LOGNAME,PATH,TMPDIR,TMP," + ProxyRequest.KILLED_AS_A_TREE,
            "--chdir=/",
            "--job-name=jlaunch");

    /** The caller's environment may be too large to start a proxy with. Ranks get it over the control channel. */
    private static final int MAX_VALUE_LENGTH = 2048;

    /**
     * srun reads about a hundred SLURM_ and SRUN_ variables as options, and each release adds some. These are the ones
     * that say which job and cluster this is, or that do not shape a step; all others are withheld.
     */
    private static final List<String> KEPT_PREFIXES = List.of(
            "SLURM_ACCTG_FREQ",
            "SLURM_ARRAY_",
            "SLURM_CLUSTER_NAME",
            "SLURM_CONF",
            "SLURM_CPU_FREQ_REQ",
            "SLURM_GPU_FREQ",
            "SLURM_HET_SIZE",
            "SLURM_JOBID",
            "SLURM_JOB_ID",
            "SLURM_JWT",
            "SLURM_NETWORK",
            "SLURM_NODE_ALIASES",
            "SLURM_PROFILE",
            "SLURM_SACK_",
            "SLURM_SPANK_",
            "SLURM_STEPMGR",
            "SLURM_SUBMIT_",
            "SLURM_WORKING_CLUSTER");

    @Override
    public String name() {
        return "slurm";
    }

    @Override
    public List<String> aliases() {
        return List.of("srun");
    }

    @Override
    public List<String> argumentVariables() {
        return List.of("OMPI_MCA_plm_slurm_args", "PRTE_MCA_plm_slurm_args");
    }

    /** From 23.11 on. */
    @Override
    public Map<String, String> presets() {
        String external = "--external-launcher";
        return Map.of(
                "HYDRA_BOOTSTRAP", "slurm",
                "HYDRA_LAUNCHER_EXTRA_ARGS", external,
                "I_MPI_HYDRA_BOOTSTRAP", "slurm",
                "I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS", external,
                "OMPI_MCA_plm_slurm_args", external,
                "PRTE_MCA_plm_slurm_args", external);
    }

    /** Outside a step, ranks would get no warning signal, Slingshot VNI or IMEX channel. */
    @Override
    public boolean startsOwnHost() {
        return true;
    }

    @Override
    public List<StartCommand> commands(ProxyRequest request) {
        if (JobComponent.jobId(request.environment()).isEmpty()) {
            throw LaunchException.input("-launcher slurm works only inside a Slurm job, and SLURM_JOB_ID is not set");
        }
        // From 23.11 on, this makes a step that is meant for launchers. Older releases would refuse it as an option.
        Environment environment = request.environment()
                .keep(name -> reachesSrun(name, request.environment().get(name).orElse("")))
                .with("SLURM_EXTERNAL_LAUNCHER", "1")
                .with(ProxyRequest.KILLED_AS_A_TREE, "1");
        List<JobComponent> components = JobComponent.all(request.environment());
        Set<String> waiting = new HashSet<>(request.hosts());
        List<StartCommand> commands = new ArrayList<>();
        for (int group = 0; group < components.size(); group++) {
            JobComponent component = components.get(group);
            List<String> hosts =
                    component.nodes().stream().filter(waiting::remove).toList();
            if (hosts.isEmpty()) {
                continue;
            }
            List<String> srun = new ArrayList<>(List.of(request.executable().orElse("srun")));
            if (components.size() > 1) {
                srun.add("--het-group=" + group);
            }
            srun.addAll(List.of(
                    "--nodes=" + hosts.size(), "--ntasks=" + hosts.size(), "--nodelist=" + Hostlist.fold(hosts)));
            srun.addAll(OPTIONS);
            if (component.countsGpusByTaskOrJob()) {
                // Before 23.11 a step inherits the job's count, and gets one task's GPUs or is refused. A count by
                // socket replaces it, and is not applied to steps: each node gives all the GPUs that the job has there.
                srun.add("--gpus-per-socket=1");
            }
            srun.addAll(request.extraArguments());
            srun.addAll(request.proxyNamedBy("SLURMD_NODENAME"));
            commands.add(new StartCommand(hosts, srun, environment, true));
        }
        if (!waiting.isEmpty()) {
            throw LaunchException.input("srun cannot reach hosts outside the job: "
                    + Hostlist.fold(
                            request.hosts().stream().filter(waiting::contains).toList()));
        }
        return commands;
    }

    /**
     * What srun is given reaches the proxy, which takes it for its node's own, so this node's values stay here. TMPDIR
     * goes, because Slurm creates it on each node or replaces it.
     */
    private static boolean reachesSrun(String name, String value) {
        if (name.startsWith("SLURM") || name.startsWith("SRUN_")) {
            return KEPT_PREFIXES.stream().anyMatch(name::startsWith);
        }
        return (value.length() <= MAX_VALUE_LENGTH || name.endsWith("PATH"))
                && !name.endsWith("_VISIBLE_DEVICES")
                && !name.startsWith("SLINGSHOT_")
                && !List.of("GPU_DEVICE_ORDINAL", "HOSTNAME", "ZE_AFFINITY_MASK")
                        .contains(name);
    }

    @Override
    public List<String> nodeVariables() {
        return SlurmManager.NODE_VARIABLES;
    }
}
