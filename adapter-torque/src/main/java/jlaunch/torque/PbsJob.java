package jlaunch.torque;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;

/** A job that runs under a MOM, the node daemon of Torque and OpenPBS, as its environment describes it. */
final class PbsJob {
    static final String COOKIE = "PBS_JOBCOOKIE";

    private static final List<String> MOM_VARIABLES = List.of("PBS_JOBID", COOKIE, "PBS_MOMPORT", "PBS_TASKNUM");
    private static final String TORQUE_PREFIX = "TORQUE-";

    private final Environment environment;

    PbsJob(Environment environment) {
        for (String name : MOM_VARIABLES) {
            if (environment.get(name).isEmpty()) {
                throw LaunchException.input("the pbs launcher works only inside a Torque or PBS job, and " + name
                        + " is not set; start the job with qsub, or use -launcher ssh");
            }
        }
        this.environment = environment;
    }

    static boolean hasMom(Environment environment) {
        return MOM_VARIABLES.stream().allMatch(name -> environment.get(name).isPresent());
    }

    static boolean onFirstNode(Environment environment) {
        return environment.get("PBS_NODENUM").orElse("0").equals("0");
    }

    String id() {
        return variable("PBS_JOBID");
    }

    /** One of the variables that every MOM sets. */
    String variable(String name) {
        return environment.get(name).orElseThrow();
    }

    /** Such as "6.1.2", or nothing under OpenPBS and PBS Pro, whose MOM names no version. */
    Optional<String> torqueVersion() {
        return environment
                .get("PBS_VERSION")
                .filter(version -> version.startsWith(TORQUE_PREFIX))
                .map(version -> version.substring(TORQUE_PREFIX.length()));
    }

    /**
     * The node file that the MOM wrote, {@code aux/JOBID} in its home. A MOM knows a host only by its line in that
     * file, so a job script's filtered copy would send proxies to the wrong hosts.
     */
    NodeFile originalNodeFile() {
        Optional<String> named = environment.get("PBS_NODEFILE").filter(this::isOriginal);
        if (named.isPresent()) {
            return NodeFile.read(named.get());
        }
        List<String> candidates = new ArrayList<>();
        if (torqueVersion().isPresent()) {
            // Torque names these two after it, in the same folder.
            for (String sibling : List.of("PBS_MICFILE", "PBS_GPUFILE")) {
                environment
                        .get(sibling)
                        .map(path -> new File(new File(path).getParent(), id()).getPath())
                        .filter(this::isOriginal)
                        .ifPresent(candidates::add);
            }
            candidates.add("/var/spool/torque/aux/" + id());
        } else {
            candidates.add(PbsConf.read(environment).momHome() + "/aux/" + id());
        }
        for (String candidate : candidates) {
            if (new File(candidate).isFile()) {
                return NodeFile.read(candidate);
            }
        }
        throw LaunchException.input("PBS_NODEFILE does not name the job's own node file, and " + candidates.getFirst()
                + " is not there; leave PBS_NODEFILE as it was set, and give your own list of hosts with -f");
    }

    private boolean isOriginal(String path) {
        return new File(path).getPath().endsWith("/aux/" + id());
    }
}
