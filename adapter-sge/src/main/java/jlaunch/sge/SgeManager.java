package jlaunch.sge;

import com.google.common.base.Splitter;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Allocation;
import jlaunch.api.Environment;
import jlaunch.api.HostSlots;
import jlaunch.api.PrologContext;
import jlaunch.api.ResourceManager;
import jlaunch.api.TextFile;
import jlaunch.api.Words;

/**
 * Reads a Grid Engine job. A parallel one has a host file; a serial one, like a task started by qrsh, has only this
 * host.
 */
public final class SgeManager implements ResourceManager {
    /** What Grid Engine sets for one host or task. The job's own values, such as NSLOTS, are the caller's. */
    static final List<String> NODE_VARIABLES = List.of(
            "ARC",
            "PE_HOSTFILE",
            "QRSH_*",
            "QUEUE",
            "SGE_ARCH",
            "SGE_BINARY_PATH",
            "SGE_BINDING",
            "SGE_HGR_*",
            "SGE_JOB_SPOOL_DIR");

    private final String cpuDirectory;

    public SgeManager() {
        this("/sys/devices/system/cpu");
    }

    SgeManager(String cpuDirectory) {
        this.cpuDirectory = cpuDirectory;
    }

    @Override
    public String lockedMemoryFix() {
        return "add H_MEMORYLOCKED=infinity to execd_params (qconf -mconf)";
    }

    @Override
    public String name() {
        return "sge";
    }

    @Override
    public Optional<Allocation> detect(Environment environment, String hostName) {
        Optional<String> hostFile = environment.get("PE_HOSTFILE");
        if (hostFile.isPresent()) {
            return Optional.of(parallel(environment, hostFile.get(), hostName));
        }
        // A script that has unset the variable in a parallel job means to choose its hosts itself.
        if (environment.has("PE") && !environment.has("QRSH_PORT")) {
            return Optional.empty();
        }
        // JOB_ID alone is too common a name.
        return environment
                .get("JOB_ID")
                .filter(_ -> environment.has("SGE_JOB_SPOOL_DIR"))
                .map(job -> {
                    int slots = Words.number("NSLOTS", environment.get("NSLOTS").orElse("1"), 1, HostSlots.MAX_RANKS);
                    String reason = "JOB_ID=" + job + " is set, with no PE_HOSTFILE";
                    return Allocation.of(reason, List.of(new HostSlots(hostName, slots)), "sge")
                            .withLocalHost(hostName);
                });
    }

    private Allocation parallel(Environment environment, String path, String hostName) {
        PeHostfile file = PeHostfile.parse(TextFile.read("PE_HOSTFILE", path));
        // The execution daemon sets this variable exactly when the parallel environment has control_slaves TRUE.
        boolean tight = environment.has("SGE_RSH_COMMAND");
        String reason = "PE_HOSTFILE=" + path + " is set" + (tight ? "" : "; the parallel environment is loose");
        Allocation allocation =
                Allocation.of(reason, file.hosts(), tight ? "sge" : "ssh").withCpus(grantedCpus(file));
        return localHost(environment, path, file, hostName)
                .map(allocation::withLocalHost)
                .orElse(allocation);
    }

    /** Grid Engine may know this host by another interface's name, but its own file always lists it first. */
    private static Optional<String> localHost(Environment environment, String path, PeHostfile file, String hostName) {
        if (environment.get("SGE_JOB_SPOOL_DIR").equals(Optional.ofNullable(new File(path).getParent()))) {
            return Optional.of(file.hosts().getFirst().host());
        }
        return file.hosts().stream()
                .map(HostSlots::host)
                .filter(host -> host.equalsIgnoreCase(hostName)
                        || shortName(host).equalsIgnoreCase(hostName)
                        || host.equalsIgnoreCase(shortName(hostName)))
                .findFirst();
    }

    private static String shortName(String host) {
        return Splitter.on('.').splitToList(host).getFirst();
    }

    private Map<String, List<Integer>> grantedCpus(PeHostfile file) {
        Map<String, List<Integer>> cpus = new HashMap<>();
        if (!file.cores().isEmpty()) {
            CoreNumbering numbering = new CoreNumbering(new File(cpuDirectory));
            file.cores().forEach((host, cores) -> cpus.put(host, numbering.cpus(cores)));
            cpus.values().removeIf(List::isEmpty);
        }
        return cpus;
    }

    @Override
    public List<String> nodeVariables() {
        return NODE_VARIABLES;
    }

    /** A task that qrsh starts is told of no host but its own, though the job has others. */
    @Override
    public Optional<PrologContext> prologContext(Environment environment) {
        return environment
                .get("JOB_ID")
                .map(job -> PrologContext.of(
                                job + "/" + environment.get("SGE_TASK_ID").orElse(""))
                        .withHostsHidden(environment.has("QRSH_PORT")));
    }
}
