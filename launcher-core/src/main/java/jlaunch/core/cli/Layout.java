package jlaunch.core.cli;

import java.util.List;
import java.util.Optional;
import jlaunch.control.binding.BindingSpec;
import jlaunch.control.binding.PerObject;
import jlaunch.core.map.HostEntry;
import jlaunch.core.map.MapRequest;

/** Reads the options that say where ranks run: on which hosts, and on which of their CPUs. */
public record Layout(MapRequest map, BindingSpec binding) {
    /** The hosts for all the launches of a mode, from {@code -hosts} or a host file; else none. */
    public static List<HostEntry> hosts(Options options) {
        return Conventions.sized(HostOptions.forAll(options));
    }

    static Layout read(Options options, List<CommandLine.Segment> segments) {
        HostOptions hosts = new HostOptions(options);
        Pinning pinning = Pinning.read(options, segments, hosts);
        Optional<PerObject> perObject = pinning.needs().perObject();
        MapRequest map = hosts.request(segments, perObject.map(PerObject::ranks).orElse(0));
        // Each node's own objects will say how many ranks it takes.
        map = perObject.isPresent() ? map.withRules(map.rules().dealing(0, map.byNode())) : map;
        return new Layout(map.withNeeds(pinning.needs()), pinning.spec());
    }
}
