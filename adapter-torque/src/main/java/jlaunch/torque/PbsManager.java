package jlaunch.torque;

import java.io.File;
import java.util.List;
import java.util.Optional;
import jlaunch.api.Allocation;
import jlaunch.api.Environment;
import jlaunch.api.PrologContext;
import jlaunch.api.ResourceManager;

/**
 * Reads a Torque, OpenPBS or PBS Pro job: the hosts from whatever file {@code PBS_NODEFILE} names, so that a job script
 * can narrow them, and the GPUs from {@code PBS_GPUFILE}.
 *
 * <p>Other schedulers export these names for the sake of old job scripts. They are asked first, and where none of them
 * claims the job and there is no MOM to talk to, proxies start through ssh.
 */
public final class PbsManager implements ResourceManager {
    @Override
    public String lockedMemoryFix() {
        return "give pbs_mom LimitMEMLOCK=infinity, or 'ulimit -l unlimited' in its init script, and restart it";
    }

    @Override
    public String name() {
        return "pbs";
    }

    @Override
    public List<String> aliases() {
        return List.of("torque");
    }

    @Override
    public Optional<Allocation> detect(Environment environment, String hostName) {
        Optional<String> id = environment.get("PBS_JOBID");
        Optional<String> path = environment.get("PBS_NODEFILE");
        if (id.isEmpty() || path.isEmpty()) {
            return Optional.empty();
        }
        // A rank inherits the variable, but Torque writes the file on the job's first node only.
        if (!PbsJob.onFirstNode(environment) && !new File(path.get()).exists()) {
            return Optional.empty();
        }
        NodeFile nodes = NodeFile.read(path.get());
        boolean hasMom = PbsJob.hasMom(environment);
        Allocation allocation = Allocation.of(
                "PBS_JOBID=" + id.get() + " and PBS_NODEFILE are set",
                nodes.slots(),
                hasMom ? PbsLauncher.NAME : "ssh");
        // Torque names this file in every job, and writes it only for a job with GPUs.
        Optional<String> gpus = environment.get("PBS_GPUFILE").filter(file -> new File(file).exists());
        if (gpus.isPresent()) {
            allocation = allocation.withGpus(GpuFile.read(gpus.get(), nodes));
        }
        // By name, not by position: a filtered file, or a first chunk with mpiprocs=0, leaves this host out.
        return Optional.of(nodes.find(hostName).map(allocation::withLocalHost).orElse(allocation));
    }

    /** Not NCPUS and OMP_NUM_THREADS: OpenPBS sets them for each task, but job scripts set them too, and must win. */
    @Override
    public List<String> nodeVariables() {
        return List.of("PBS_NODENUM", "PBS_VNODENUM", "PBS_TASKNUM", "PBS_MOMPORT", "PBS_JOBDIR");
    }

    @Override
    public Optional<PrologContext> prologContext(Environment environment) {
        return environment.get("PBS_JOBID").map(PrologContext::of);
    }
}
