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
 * @param paths more of those, whose values the node gives
 */
public record NodeSetup(
        Map<String, String> settings, Map<String, NodePath> paths, NodeShare share, RankIdentity identity) {

    public static final NodeSetup NONE = new NodeSetup(Map.of(), Map.of(), NodeShare.WHOLE, RankIdentity.NONE);

    public void write(Encoder out) {
        out.map(settings).list(paths.entrySet(), (path, to) -> path.getValue().write(to.string(path.getKey())));
        share.write(out);
        identity.write(out);
    }

    public static NodeSetup read(Decoder in) {
        Map<String, String> settings = in.map();
        Map<String, NodePath> paths = new LinkedHashMap<>();
        for (Map.Entry<String, NodePath> path : in.list(from -> Map.entry(from.string(), NodePath.read(from)))) {
            paths.put(path.getKey(), path.getValue());
        }
        return new NodeSetup(settings, paths, NodeShare.read(in), RankIdentity.read(in));
    }
}
