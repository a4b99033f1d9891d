package jlaunch.control.protocol;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;
import org.jspecify.annotations.Nullable;

/** Where the ranks of some nodes stand. On the wire, a stack that several ranks share is written once. */
public record Standings(List<Integer> nodes, List<Standing> ranks) {
    /** How long a node may take for its stacks. */
    public static final int STACK_MILLIS = 20_000;

    /** One rank. */
    public record Standing(int world, int rank, Phase phase, Activity activity, Stack stack) {}

    /**
     * The process that a rank stands for.
     *
     * @param state such as "running" or "stopped"
     * @param cpus those that it may use, as "0-3,8"
     */
    public record Activity(int pid, String state, String cpus, long residentKib, long peakKib, long cpuMillis) {
        public static final String STOPPED = "stopped";

        /** It has ended, or has not been looked at. */
        public static final Activity NONE = new Activity(0, "", "", 0, 0, 0);

        private void write(Encoder out) {
            out.number(pid).string(state).string(cpus);
            out.number(residentKib).number(peakKib).number(cpuMillis);
        }

        private static Activity read(Decoder in) {
            return new Activity(
                    in.number(), in.string(), in.string(), in.longNumber(), in.longNumber(), in.longNumber());
        }
    }

    /**
     * Calls, innermost first.
     *
     * @param whyNone if there are none though they were asked for, the reason
     */
    public record Stack(List<String> frames, String whyNone) {
        public static final Stack NONE = missing("");

        public static Stack missing(String why) {
            return new Stack(List.of(), why);
        }

        /** A record's own methods would be generated on every node, which takes as long as ten stacks. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Stack that && frames.equals(that.frames) && whyNone.equals(that.whyNone);
        }

        @Override
        public int hashCode() {
            return frames.hashCode() ^ whyNone.hashCode();
        }
    }

    public static Standings merge(List<Standings> parts) {
        Standings all = new Standings(new ArrayList<>(), new ArrayList<>());
        for (Standings part : parts) {
            all.nodes.addAll(part.nodes);
            all.ranks.addAll(part.ranks);
        }
        return all;
    }

    public void write(Encoder out) {
        Map<Stack, Integer> stacks = new LinkedHashMap<>();
        ranks.forEach(rank -> stacks.putIfAbsent(rank.stack, stacks.size()));
        out.list(nodes, (node, to) -> to.number(node));
        out.list(stacks.keySet(), (stack, to) -> to.strings(stack.frames).string(stack.whyNone));
        out.list(ranks, (rank, to) -> {
            rank.activity.write(to.number(rank.world).number(rank.rank).number(rank.phase.ordinal()));
            to.number(stacks.getOrDefault(rank.stack, 0));
        });
    }

    public static Standings read(Decoder in) {
        List<Integer> nodes = in.list(Decoder::number);
        List<Stack> stacks = in.list(from -> new Stack(from.strings(), from.string()));
        return new Standings(
                nodes,
                in.list(from -> new Standing(
                        from.number(),
                        from.number(),
                        from.constant(Phase.values()),
                        Activity.read(from),
                        stacks.get(from.number(0, stacks.size() - 1)))));
    }
}
