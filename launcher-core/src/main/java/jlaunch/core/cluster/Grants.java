package jlaunch.core.cluster;

import com.google.common.net.InetAddresses;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import jlaunch.api.Allocation;
import jlaunch.api.TaskPlan;
import jlaunch.api.TaskShape;
import jlaunch.control.binding.NodeShare;
import jlaunch.control.binding.Reservation;
import jlaunch.control.protocol.NodeReport;
import jlaunch.control.protocol.RankIdentity;
import jlaunch.core.map.HostAlias;
import jlaunch.core.map.Pool;
import jlaunch.core.map.ProcessMap;

/** Puts together what the allocation, the scheduler of slots and the proxies' reports say about a launch's nodes. */
final class Grants {
    private final Resources resources;
    private final Pool pool;
    private final Roster roster;
    private final TaskPlan job;

    Grants(Resources resources, Roster roster) {
        this.resources = resources;
        this.roster = roster;
        pool = resources.pool();
        job = pool.allocation().map(Allocation::tasks).orElse(TaskPlan.PLAIN);
    }

    /** The proxies must be up. {@code port} is as in {@link RankIdentity}. */
    Grant of(ProcessMap asked, Map<String, Reservation> reserved, int port, Map<String, HostAlias> aliases) {
        ProcessMap map = resources.launcher().pretendsHosts() ? asked : oneNamePerMachine(asked);
        List<Grant.Member> members = new ArrayList<>();
        for (String host : map.hosts()) {
            Roster.Entry entry = roster.entry(host);
            members.add(new Grant.Member(
                    entry.number(),
                    host,
                    report(host),
                    share(host, reserved.getOrDefault(host, Reservation.NONE)),
                    roster.isInProcess(entry.number()),
                    entry.readyMillis(),
                    pool.listedSlots(host),
                    Optional.ofNullable(aliases.get(host))));
        }
        return new Grant(
                map,
                members,
                resources.manager(),
                resources.launcher().name(),
                pool.allocation().isPresent(),
                resources.nodeVariables(),
                new RankIdentity(job.rankVariables(), reachableName(map.hosts().getFirst()), port),
                pool.totalSlots(),
                pool.slots().size());
    }

    NodeShare share(String host, Reservation reservation) {
        if (pool.allocation().isEmpty()) {
            return new NodeShare(reservation, List.of(), List.of(), TaskShape.PLAIN);
        }
        Allocation allocation = pool.allocation().get();
        TaskShape shape = job.shapeOn(host);
        return new NodeShare(
                reservation,
                allocation.cpus().getOrDefault(host, List.of()),
                allocation.gpus().getOrDefault(host, List.of()),
                shape.cpus() > 0 ? shape : shape.withCpus(pool.grantedSlots(host)));
    }

    /** The listed name may choose a network, as node1-ib does; but it may also be "localhost" or an alias of ssh's. */
    private String reachableName(String listed) {
        String own = report(listed).hostName();
        boolean usable = resources.launcher().pretendsHosts()
                || listed.startsWith(own.substring(0, own.contains(".") ? own.indexOf('.') : own.length()))
                || (InetAddresses.isInetAddress(listed)
                        && !InetAddresses.forString(listed).isLoopbackAddress());
        return usable ? listed : own;
    }

    /** Names that no look-up could match, such as ssh's aliases, show themselves in the reports. */
    private ProcessMap oneNamePerMachine(ProcessMap map) {
        Map<String, String> firstNames = new HashMap<>();
        map.hosts().forEach(host -> firstNames.putIfAbsent(report(host).identity(), host));
        return firstNames.size() == map.hosts().size()
                ? map
                : map.renamed(host -> firstNames.getOrDefault(report(host).identity(), host));
    }

    private NodeReport report(String host) {
        return Objects.requireNonNull(roster.entry(host).report());
    }
}
