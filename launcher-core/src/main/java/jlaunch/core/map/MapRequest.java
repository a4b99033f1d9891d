package jlaunch.core.map;

import java.util.List;
import java.util.function.UnaryOperator;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * Where the user wants the ranks.
 *
 * @param hosts the hosts of the whole job; empty for the allocation's
 * @param perNode how many ranks a host takes in its turn; 0 for its slots
 * @param byNode whether ranks are dealt out one at a time
 * @param ranksBefore for a spawn, how many slots to pass over because the job's ranks so far have them; else 0
 */
public record MapRequest(
        List<Program> programs,
        List<HostEntry> hosts,
        int perNode,
        boolean byNode,
        boolean oversubscribe,
        boolean avoidLocal,
        int ranksBefore) {

    /** So many ranks, or 0 for as many as there are slots; on hosts of its own, if any. */
    public record Program(int ranks, List<HostEntry> hosts) {}

    /** The hosts of the whole job, on which it may also spawn: those of its programs if each names its own. */
    public List<HostEntry> allHosts() {
        boolean ownLists = hosts.isEmpty() && programs.stream().noneMatch(program -> program.hosts.isEmpty());
        return ownLists
                ? programs.stream().flatMap(program -> program.hosts.stream()).toList()
                : hosts;
    }

    public MapRequest withPrograms(List<Program> others, int before) {
        return new MapRequest(others, hosts, perNode, byNode, oversubscribe, avoidLocal, before);
    }

    /** The same with every host list changed. */
    MapRequest mapHosts(UnaryOperator<List<HostEntry>> change) {
        List<Program> changed = programs.stream()
                .map(program -> new Program(program.ranks, change.apply(program.hosts)))
                .toList();
        return new MapRequest(changed, change.apply(hosts), perNode, byNode, oversubscribe, avoidLocal, ranksBefore);
    }

    public void write(Encoder out) {
        out.list(programs, (program, to) -> to.number(program.ranks).list(program.hosts, HostEntry::write));
        out.list(hosts, HostEntry::write).number(perNode).flag(byNode);
        out.flag(oversubscribe).flag(avoidLocal).number(ranksBefore);
    }

    public static MapRequest read(Decoder in) {
        return new MapRequest(
                in.list(from -> new Program(from.number(), from.list(HostEntry::read))),
                in.list(HostEntry::read),
                in.number(),
                in.flag(),
                in.flag(),
                in.flag(),
                in.number());
    }
}
