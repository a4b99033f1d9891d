package jlaunch.control.protocol;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.control.binding.BindingSpec;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * One {@code MPI_COMM_WORLD}, the same for all of its nodes. A job starts with world 0 and gains one with each spawn.
 *
 * @param name of its key-value space and PMIx namespace: unique, and short
 * @param nodes the numbers of its nodes in the fleet; {@code map} and {@code hosts} count in this list
 * @param nodeVariables the scheduler's variables that stay on their node; a trailing {@code *} matches any ending
 * @param scheduled whether a scheduler owns the nodes
 * @param preset what the key-value space holds from the start
 * @param parent who spawned it
 */
public record WorldSpec(
        int number,
        String name,
        List<Integer> nodes,
        List<String> hosts,
        RankMap map,
        List<App> apps,
        Caller caller,
        List<String> nodeVariables,
        boolean scheduled,
        BindingSpec binding,
        Map<String, String> preset,
        int universe,
        Optional<Parent> parent,
        Pmix pmix,
        Streams streams) {

    /** A rank, by its world's name. */
    public record Parent(String world, int rank) {}

    /**
     * Whether the ranks may speak PMIx.
     *
     * @param expected whether they are known to, so that the server can start while they do
     * @param library the libpmix that they use, if known; or empty
     * @param insisted whether the user named that library, so that no other will do
     * @param tolerant whether the ranks are told of a failure, and go on
     * @param firstGlobalRank how many ranks the job's earlier worlds have
     */
    public record Pmix(
            boolean offered,
            boolean expected,
            String library,
            boolean insisted,
            boolean tolerant,
            int firstGlobalRank) {
        public static final Pmix NONE = new Pmix(false, false, "", false, false, 0);
    }

    /**
     * How the ranks' streams are served.
     *
     * @param stdinRank the rank that gets stdin, or {@link #NO_RANK} or {@link #ALL_RANKS}
     * @param stdinLent whether that rank reads the caller's own descriptor, which its proxy holds
     * @param window how many bytes of one output stream may be on their way at once
     * @param wholeLines whether ranks share a stream, so that their lines must be kept apart
     * @param merged whether stdout and stderr end up in one place, and so share a pipe that keeps their order
     * @param terminal whether stdout is to be a terminal, not a pipe
     */
    public record Streams(
            int stdinRank, boolean stdinLent, int window, boolean wholeLines, boolean merged, boolean terminal) {
        public static final int NO_RANK = -1;
        public static final int ALL_RANKS = -2;
    }

    /** A rank as labels and traces name it: "3", or "1.3" in a spawned world. */
    public String label(int rank) {
        return (number == 0 ? "" : number + ".") + rank;
    }

    /** Whether {@code PMI_DEBUG} asks for a trace of the ranks' requests. */
    public boolean isTraced() {
        return !variable("PMI_DEBUG", "0").equals("0");
    }

    /** A variable by which the user tells the proxies something, set for the caller or for the first app. */
    public String variable(String name, String otherwise) {
        return apps.getFirst()
                .variables()
                .getOrDefault(name, caller.environment().get(name).orElse(otherwise));
    }

    /** What the ranks of an app get from the user. */
    public Environment variablesOf(App app) {
        Environment inherited = caller.environment();
        return app.inheritOnly()
                .map(names -> inherited.keep(names::contains))
                .orElse(inherited)
                .with(app.variables());
    }

    /** The nodes as messages are addressed. */
    public int[] risingNodes() {
        int[] rising = Ints.toArray(nodes);
        Arrays.sort(rising);
        return rising;
    }

    /** Which app a rank runs. */
    public int appOf(int rank) {
        int app = 0;
        for (int rest = rank; rest >= apps.get(app).ranks(); app++) {
            rest -= apps.get(app).ranks();
        }
        return app;
    }

    void write(Encoder out) {
        out.number(number)
                .string(name)
                .list(nodes, (node, to) -> to.number(node))
                .strings(hosts);
        map.write(out);
        out.list(apps, App::write);
        caller.write(out);
        out.strings(nodeVariables).flag(scheduled);
        binding.write(out);
        out.map(preset).number(universe).flag(parent.isPresent());
        parent.ifPresent(spawner -> out.string(spawner.world).number(spawner.rank));
        out.flag(pmix.offered).flag(pmix.expected).string(pmix.library).flag(pmix.insisted);
        out.flag(pmix.tolerant).number(pmix.firstGlobalRank);
        out.number(streams.stdinRank).flag(streams.stdinLent);
        out.number(streams.window).flag(streams.wholeLines).flag(streams.merged).flag(streams.terminal);
    }

    static WorldSpec read(Decoder in) {
        return new WorldSpec(
                in.number(),
                in.string(),
                in.list(Decoder::number),
                in.strings(),
                RankMap.read(in),
                in.list(App::read),
                Caller.read(in),
                in.strings(),
                in.flag(),
                BindingSpec.read(in),
                in.map(),
                in.number(),
                in.flag() ? Optional.of(new Parent(in.string(), in.number())) : Optional.empty(),
                new Pmix(in.flag(), in.flag(), in.string(), in.flag(), in.flag(), in.number()),
                new Streams(in.number(), in.flag(), in.number(), in.flag(), in.flag(), in.flag()));
    }
}
