package jlaunch.core.fabric;

import java.util.List;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport.Adapter;
import jlaunch.control.protocol.FabricReport.Port;

/** One port of one adapter. */
public record Link(Adapter adapter, Port port) {
    /** As most libraries spell it: {@code mlx5_0:1}. */
    public String name() {
        return adapter.name() + ":" + port.number();
    }

    /** Whether one of these names is this port's, its adapter's or its interface's, or is {@code *:N}. */
    boolean isAmong(List<String> names) {
        return names.contains(name())
                || names.contains(adapter.name())
                || names.contains(port.netdev())
                || names.contains("*:" + port.number())
                || names.contains("*");
    }

    /** TrueScale is also plain InfiniBand, if a slow one. Omni-Path is not. */
    boolean carries(Fabric fabric) {
        return port.fabric() == fabric || (fabric == Fabric.INFINIBAND && port.fabric() == Fabric.PSM);
    }
}
