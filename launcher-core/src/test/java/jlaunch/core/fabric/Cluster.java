package jlaunch.core.fabric;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jlaunch.api.Environment;
import jlaunch.api.Hostlist;
import jlaunch.api.TextFile;
import jlaunch.control.protocol.Fabric;
import jlaunch.control.protocol.FabricReport;
import jlaunch.control.protocol.FabricReport.Adapter;
import jlaunch.control.protocol.FabricReport.DeviceFile;
import jlaunch.control.protocol.FabricReport.Port;
import jlaunch.control.protocol.FabricReport.PortState;
import jlaunch.core.mpi.Installation;
import jlaunch.core.mpi.Installation.Parameter;
import jlaunch.core.mpi.Layer;
import jlaunch.core.mpi.MpiFamilies;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.site.Site;
import jlaunch.core.site.SiteFiles;
import jlaunch.platform.linux.Limit;

/** Describes a job's nodes, library and settings for a test. */
public final class Cluster {
    /** Each of two threads. */
    private static final int CORES = 48;

    private final List<FabricRequest.Node> nodes = new ArrayList<>();
    private MpiLibrary mpi = MpiLibrary.unknown("a script");
    private final Map<String, Parameter> parameters = new LinkedHashMap<>();
    private Environment user = Environment.of(Map.of());
    private Site site = Site.NONE;
    private Optional<Fabric> demanded = Optional.empty();
    private long memlock = Limit.UNLIMITED;
    private List<String> otherDevices = List.of();
    private int ranks = 4;
    private double share = 1;

    /** An adapter whose files open, with a port in each of these states. */
    public static Adapter adapter(String name, Fabric fabric, PortState... states) {
        List<Port> ports = new ArrayList<>();
        for (PortState state : states) {
            int index = ports.size();
            ports.add(new Port(index + 1, fabric, state, "40 Gb/sec (4X QDR)", "ib" + index, "10." + index + ".0.1"));
        }
        DeviceFile file = new DeviceFile("/dev/" + name, 0);
        int contexts = fabric.isPsm() ? 16 : -1;
        return new Adapter(name, "M1", "1.0", ports, file, file, contexts, contexts);
    }

    public static Adapter softRoce() {
        Adapter any = adapter("rxe0", Fabric.ROCE, PortState.ACTIVE);
        return new Adapter(any.name(), Adapter.SOFT_ROCE, "", any.ports(), any.file(), any.verbs(), -1, -1);
    }

    public static Adapter failing(Adapter good, int errno) {
        DeviceFile file = new DeviceFile(good.file().path(), errno);
        return new Adapter(good.name(), good.model(), good.firmware(), good.ports(), file, file, -1, -1);
    }

    public Cluster nodes(String hosts, Adapter... adapters) {
        FabricReport report = new FabricReport(
                List.of(adapters),
                otherDevices,
                memlock,
                memlock,
                List.of(),
                false,
                false,
                CORES,
                2 * CORES,
                List.of());
        Hostlist.expand(hosts).forEach(host -> nodes.add(new FabricRequest.Node(host, report, ranks, share)));
        return this;
    }

    /** For the nodes added after this. */
    public Cluster memlock(long bytes) {
        memlock = bytes;
        return this;
    }

    /** For the nodes added after this. */
    public Cluster otherDevice(String name) {
        otherDevices = List.of(name);
        return this;
    }

    public Cluster load(int ranksOnEach, double shareOfEach) {
        ranks = ranksOnEach;
        share = shareOfEach;
        return this;
    }

    /** With layers, the library's file is known, and Open MPI has no others. */
    public Cluster mpi(MpiFamily family, int major, Layer... layers) {
        Optional<String> path = layers.length > 0 ? Optional.of("/lib/libmpi.so") : Optional.empty();
        boolean complete = family.equals(MpiFamilies.OPEN_MPI) && layers.length > 0;
        mpi = new MpiLibrary(
                family, major, "linked", path, true, List.of(), Installation.of(Set.of(layers), complete, parameters));
        return this;
    }

    public Cluster guess(MpiFamily family, int major) {
        mpi = new MpiLibrary(family, major, "guessed", false).with(Installation.of(Set.of(), false, parameters));
        return this;
    }

    /** A line in the installation's parameter file. */
    public Cluster installed(String name, String value) {
        parameters.put(name, new Parameter(value, "/etc/lib.conf", false));
        return this;
    }

    /** A line in the user's. */
    public Cluster personal(String name, String value) {
        parameters.put(name, new Parameter(value, "/home/u/lib.conf", true));
        return this;
    }

    public Cluster user(String... entries) {
        user = Environment.fromEntries(List.of(entries));
        return this;
    }

    public Cluster site(String yaml) {
        site = SiteFiles.read(new TextFile("s.yaml", yaml), Site.NONE);
        return this;
    }

    public Cluster demand(Fabric fabric) {
        demanded = Optional.of(fabric);
        return this;
    }

    public FabricRequest request() {
        return new FabricRequest(nodes, mpi, user, site, demanded, "0123456789abcdef0011223344556677", "raise it");
    }

    public FabricPlan plan() {
        return FabricChoice.choose(request());
    }

    public Map<String, String> variables(int node) {
        Map<String, String> values = new LinkedHashMap<>();
        plan().nodes().get(node).variables().forEach((name, variable) -> values.put(name, variable.value()));
        return values;
    }
}
