package jlaunch.control.protocol;

import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * A node as its proxy sees it from inside the job.
 *
 * @param identity equal for two proxies on one machine, whichever of its names they were started under
 * @param cpus how many CPUs the proxy may use
 * @param hasDevices whether a GPU, visible to the job or not, or a kernel module for copying between ranks is installed
 */
public record NodeReport(String hostName, String identity, int cpus, boolean hasDevices, FabricReport fabric) {
    public void write(Encoder out) {
        fabric.write(out.string(hostName).string(identity).number(cpus).flag(hasDevices));
    }

    public static NodeReport read(Decoder in) {
        return new NodeReport(in.string(), in.string(), in.number(), in.flag(), FabricReport.read(in));
    }
}
