package jlaunch.control.protocol;

import java.util.Map;
import jlaunch.control.binding.NodeShare;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * The part of a world that differs between its nodes.
 *
 * @param settings variables that jlaunch fills in where the ranks would have none
 * @param files by name, what to write into the node's {@link #PRIVATE_DIRECTORY}
 */
public record NodeSetup(
        Map<String, String> settings, Map<String, String> files, NodeShare share, RankIdentity identity) {

    /** In a setting's value, stands for a directory on the node that lasts as long as the job. */
    public static final String PRIVATE_DIRECTORY = "<private directory>";

    /** Likewise in shared memory. It exists once a rank has called the PMIx server. */
    public static final String SHARED_MEMORY = "<private shared memory>";

    /** Followed by the path of a libhwloc, a value that stands for a file with the node's topology. */
    public static final String TOPOLOGY_BY = "<topology> by ";

    public static final NodeSetup NONE = new NodeSetup(Map.of(), Map.of(), NodeShare.WHOLE, RankIdentity.NONE);

    public void write(Encoder out) {
        share.write(out.map(settings).map(files));
        identity.write(out);
    }

    public static NodeSetup read(Decoder in) {
        return new NodeSetup(in.map(), in.map(), NodeShare.read(in), RankIdentity.read(in));
    }
}
