package jlaunch.api;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The hosts that a resource manager has granted.
 *
 * @param reason why this manager is taken to own the job, for {@code --explain}: "SLURM_JOB_ID=14 is set"
 * @param hosts in the manager's order; a host may come more than once
 * @param launcher the name of the {@link ProxyLauncher} that suits this allocation
 * @param ranks the task count that was asked for, where it may differ from the sum of the slots
 * @param localHost the host whose whole share of the job this very process holds, if any. Its proxy runs inside the
 *     launcher, unless {@link ProxyLauncher#startsOwnHost}; every other host's goes through the {@code ProxyLauncher}.
 * @param cpus by host, the CPU numbers granted, where the manager names them without enforcing them
 * @param gpus by host, the GPUs granted, where the manager names them without setting a variable on the node
 * @param tasks what the job has asked for beyond its slots
 */
public record Allocation(
        String reason,
        List<HostSlots> hosts,
        String launcher,
        OptionalInt ranks,
        Optional<String> localHost,
        Map<String, List<Integer>> cpus,
        Map<String, List<String>> gpus,
        TaskPlan tasks) {

    public Allocation {
        if (hosts.isEmpty()) {
            throw LaunchException.input("the allocation has no hosts (" + reason + ")");
        }
        hosts = List.copyOf(hosts);
        cpus = Map.copyOf(cpus);
        gpus = Map.copyOf(gpus);
    }

    /** With no {@link TaskPlan}. */
    public Allocation(
            String reason,
            List<HostSlots> hosts,
            String launcher,
            OptionalInt ranks,
            Optional<String> localHost,
            Map<String, List<Integer>> cpus,
            Map<String, List<String>> gpus) {
        this(reason, hosts, launcher, ranks, localHost, cpus, gpus, TaskPlan.PLAIN);
    }

    public static Allocation of(String reason, List<HostSlots> hosts, String launcher) {
        return new Allocation(reason, hosts, launcher, OptionalInt.empty(), Optional.empty(), Map.of(), Map.of());
    }

    public Allocation withRanks(int count) {
        return new Allocation(reason, hosts, launcher, OptionalInt.of(count), localHost, cpus, gpus, tasks);
    }

    public Allocation withLocalHost(String host) {
        return new Allocation(reason, hosts, launcher, ranks, Optional.of(host), cpus, gpus, tasks);
    }

    public Allocation withCpus(Map<String, List<Integer>> byHost) {
        return new Allocation(reason, hosts, launcher, ranks, localHost, byHost, gpus, tasks);
    }

    public Allocation withGpus(Map<String, List<String>> byHost) {
        return new Allocation(reason, hosts, launcher, ranks, localHost, cpus, byHost, tasks);
    }

    public Allocation withTasks(TaskPlan plan) {
        return new Allocation(reason, hosts, launcher, ranks, localHost, cpus, gpus, plan);
    }
}
