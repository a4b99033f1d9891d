package jlaunch.core.cluster;

import java.util.List;
import java.util.Optional;
import jlaunch.control.binding.NodeShare;
import jlaunch.control.binding.Reservation;
import jlaunch.control.protocol.NodeReport;
import jlaunch.control.protocol.RankIdentity;
import jlaunch.control.protocol.RankMap;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import jlaunch.core.map.HostAlias;
import jlaunch.core.map.ProcessMap;

/**
 * Where a world is to run: its map, on nodes whose proxies are up.
 *
 * @param members one for each host of the map
 * @param manager the resource manager's name, or "none"
 * @param launcher the name of the way in which proxies were started
 * @param slots of the whole pool
 * @param poolHosts how many hosts the pool has, on any of which the job may yet spawn
 */
public record Grant(
        ProcessMap map,
        List<Member> members,
        String manager,
        String launcher,
        boolean scheduled,
        List<String> nodeVariables,
        RankIdentity identity,
        int slots,
        int poolHosts) {

    /**
     * One node.
     *
     * @param number in the fleet
     * @param share the slots, CPUs and GPUs of the node that go with this world
     * @param takesStdin whether its proxy can be lent the caller's stdin
     * @param readyMillis how long its proxy took to call back
     * @param slots the node's in the pool
     * @param alias the name under which this launch listed it, if that was looked up
     */
    public record Member(
            int number,
            String host,
            NodeReport report,
            NodeShare share,
            boolean takesStdin,
            int readyMillis,
            int slots,
            Optional<HostAlias> alias) {
        /** How many CPUs the scheduler has named for the job, or else its proxy may use. */
        public int usableCpus() {
            return share.cpus().isEmpty() ? report.cpus() : share.cpus().size();
        }

        /** How many of so many CPUs of the node go with this world's slots. */
        public int partOf(int cpus) {
            Reservation own = share.reservation();
            return own.narrows() ? (int) Math.max(1, (long) cpus * own.slots().length / own.slotCount()) : cpus;
        }
    }

    /** For each node, whether the world's ranks there must take turns at their CPUs, with those that the job has already. */
    public boolean[] crowding(int ranksBefore) {
        int[] ranks = map.ranks().counts(members.size());
        boolean[] crowded = new boolean[ranks.length];
        for (int node = 0; node < ranks.length; node++) {
            Member member = members.get(node);
            crowded[node] = ranks[node] + ranksBefore / ranks.length > member.partOf(member.usableCpus());
        }
        return crowded;
    }

    public void write(Encoder out) {
        map.ranks().write(out.strings(map.hosts()));
        out.list(map.programSizes(), (size, to) -> to.number(size));
        out.list(members, (member, to) -> {
            member.report.write(to.number(member.number).string(member.host));
            member.share.write(to);
            to.flag(member.takesStdin).number(member.readyMillis).number(member.slots);
            to.flag(member.alias.isPresent());
            member.alias.ifPresent(alias -> alias.write(to));
        });
        out.string(manager).string(launcher).flag(scheduled).strings(nodeVariables);
        identity.write(out);
        out.number(slots).number(poolHosts);
    }

    public static Grant read(Decoder in) {
        return new Grant(
                new ProcessMap(in.strings(), RankMap.read(in), in.list(Decoder::number)),
                in.list(from -> new Member(
                        from.number(),
                        from.string(),
                        NodeReport.read(from),
                        NodeShare.read(from),
                        from.flag(),
                        from.number(),
                        from.number(),
                        from.flag() ? Optional.of(HostAlias.read(from)) : Optional.empty())),
                in.string(),
                in.string(),
                in.flag(),
                in.strings(),
                RankIdentity.read(in),
                in.number(),
                in.number());
    }
}
