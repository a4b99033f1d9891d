package jlaunch.core.map;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * Where the user wants the ranks.
 *
 * @param hosts the hosts of the whole job; empty for the allocation's
 * @param ranksBefore for a spawn, how many slots to pass over because the job's ranks so far have them; else 0
 */
public record MapRequest(List<Program> programs, List<HostEntry> hosts, Rules rules, int ranksBefore, Needs needs) {
    public MapRequest(List<Program> programs, List<HostEntry> hosts, Rules rules, int ranksBefore) {
        this(programs, hosts, rules, ranksBefore, Needs.NONE);
    }

    /** So many ranks, or 0 for as many as there are slots; on hosts of its own, if any. */
    public record Program(int ranks, List<HostEntry> hosts) {}

    /** What a list of hosts stands for. */
    public enum Placing {
        /** A sequence of turns, as for Hydra; see {@link Mapper}. */
        TURNS,
        /** A stock of slots, as for Open MPI; see {@link SlotMapper}. */
        SLOTS,
        /** The same, but this machine comes first, and an allocation keeps its order. */
        SORTED_SLOTS
    }

    /** In which order a program's ranks are numbered, once each host has its share. */
    public enum Numbering {
        AS_PLACED,
        HOST_BY_HOST,
        ACROSS_HOSTS
    }

    /**
     * How ranks are laid out on the hosts.
     *
     * @param perNode how many ranks a host takes in its turn; 0 for its slots
     * @param byNode whether ranks are dealt out one at a time
     * @param ownSlots if no host is listed or allocated, this machine's slots, all of which a program takes unless it
     *     has a count; 0 for a slot a CPU, and one rank
     */
    public record Rules(
            Placing placing,
            Numbering numbering,
            int perNode,
            boolean byNode,
            boolean oversubscribe,
            boolean avoidLocal,
            int ownSlots) {

        public Rules dealing(int ranksPerNode, boolean oneAtATime) {
            return new Rules(placing, numbering, ranksPerNode, oneAtATime, oversubscribe, avoidLocal, ownSlots);
        }

        public Rules oversubscribing(boolean allowed) {
            return new Rules(placing, numbering, perNode, byNode, allowed, avoidLocal, ownSlots);
        }

        public Rules withPlacing(Placing other, int slots) {
            return new Rules(other, numbering, perNode, byNode, oversubscribe, avoidLocal, slots);
        }

        private void write(Encoder out) {
            out.number(placing.ordinal()).number(numbering.ordinal()).number(perNode);
            out.flag(byNode).flag(oversubscribe).flag(avoidLocal).number(ownSlots);
        }

        private static Rules read(Decoder in) {
            return new Rules(
                    in.constant(Placing.values()),
                    in.constant(Numbering.values()),
                    in.number(),
                    in.flag(),
                    in.flag(),
                    in.flag(),
                    in.number());
        }
    }

    public int perNode() {
        return rules.perNode;
    }

    public boolean byNode() {
        return rules.byNode;
    }

    /** The hosts of the whole job, on which it may also spawn: those of its programs if each names its own. */
    public List<HostEntry> allHosts() {
        List<HostEntry> all = new ArrayList<>();
        for (Program program : programs) {
            if (program.hosts.isEmpty() || !hosts.isEmpty()) {
                return hosts;
            }
            all.addAll(program.hosts);
        }
        return all;
    }

    public MapRequest withPrograms(List<Program> others, int before) {
        return new MapRequest(others, hosts, rules, before, needs);
    }

    public MapRequest withHosts(List<HostEntry> others) {
        return new MapRequest(programs, others, rules, ranksBefore, needs);
    }

    public MapRequest withRules(Rules others) {
        return new MapRequest(programs, hosts, others, ranksBefore, needs);
    }

    public MapRequest withNeeds(Needs others) {
        return new MapRequest(programs, hosts, rules, ranksBefore, others);
    }

    /** The same with every host list changed. */
    public MapRequest mapHosts(UnaryOperator<List<HostEntry>> change) {
        return mapProgramsHosts(change).withHosts(change.apply(hosts));
    }

    public MapRequest mapProgramsHosts(UnaryOperator<List<HostEntry>> change) {
        List<Program> changed = programs.stream()
                .map(program -> new Program(program.ranks, change.apply(program.hosts)))
                .toList();
        return withPrograms(changed, ranksBefore);
    }

    public void write(Encoder out) {
        out.list(programs, (program, to) -> to.number(program.ranks).list(program.hosts, HostEntry::write));
        rules.write(out.list(hosts, HostEntry::write));
        needs.write(out.number(ranksBefore));
    }

    public static MapRequest read(Decoder in) {
        return new MapRequest(
                in.list(from -> new Program(from.number(), from.list(HostEntry::read))),
                in.list(HostEntry::read),
                Rules.read(in),
                in.number(),
                Needs.read(in));
    }
}
