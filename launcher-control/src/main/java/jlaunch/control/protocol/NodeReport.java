package jlaunch.control.protocol;

import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * A node as its proxy sees it from inside the job.
 *
 * @param identity equal for two proxies on one machine, whichever of its names they were started under
 * @param cpus how many CPUs the proxy may use
 * @param hasGpu whether a GPU, visible to the job or not, is installed
 */
public record NodeReport(
        String hostName, String identity, int cpus, boolean hasGpu, FabricReport fabric, Findings findings) {
    public NodeReport(String hostName, String identity, int cpus, boolean hasGpu, FabricReport fabric) {
        this(hostName, identity, cpus, hasGpu, fabric, Findings.NONE);
    }

    public NodeReport withFindings(Findings found) {
        return new NodeReport(hostName, identity, cpus, hasGpu, fabric, found);
    }

    public void write(Encoder out) {
        fabric.write(out.string(hostName).string(identity).number(cpus).flag(hasGpu));
        findings.write(out);
    }

    public static NodeReport read(Decoder in) {
        return new NodeReport(
                in.string(), in.string(), in.number(), in.flag(), FabricReport.read(in), Findings.read(in));
    }
}
