package jlaunch.control.protocol;

import java.util.LinkedHashMap;
import java.util.Map;
import jlaunch.control.binding.NodeShare;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * The part of a world that differs between its nodes.
 *
 * @param settings variables that jlaunch fills in where the ranks would have none
 * @param keys more of those, whose values are new for each job
 * @param paths more of those, whose values the node gives
 * @param oneSession whether the ranks share the proxy's session, as they take turns at the CPUs
 * @param series the same for worlds that start in a row, after one look at their program, and differ only in their names, keys,
 *     slots, arguments and the values of their own variables; empty for a world that is not known to be one of those
 */
public record NodeSetup(
        Map<String, String> settings,
        Map<String, String> keys,
        Map<String, NodePath> paths,
        NodeShare share,
        RankIdentity identity,
        boolean oneSession,
        String series) {

    public static final NodeSetup NONE =
            new NodeSetup(Map.of(), Map.of(), Map.of(), NodeShare.WHOLE, RankIdentity.NONE, false, "");

    public void write(Encoder out) {
        out.map(settings)
                .map(keys)
                .list(paths.entrySet(), (path, to) -> path.getValue().write(to.string(path.getKey())));
        share.write(out);
        identity.write(out);
        out.flag(oneSession).string(series);
    }

    public static NodeSetup read(Decoder in) {
        Map<String, String> settings = in.map();
        Map<String, String> keys = in.map();
        Map<String, NodePath> paths = new LinkedHashMap<>();
        for (Map.Entry<String, NodePath> path : in.list(from -> Map.entry(from.string(), NodePath.read(from)))) {
            paths.put(path.getKey(), path.getValue());
        }
        return new NodeSetup(settings, keys, paths, NodeShare.read(in), RankIdentity.read(in), in.flag(), in.string());
    }
}
