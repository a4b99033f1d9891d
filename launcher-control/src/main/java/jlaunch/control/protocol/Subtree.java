package jlaunch.control.protocol;

import com.google.common.collect.Maps;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jlaunch.api.Environment;
import jlaunch.api.Words;
import jlaunch.control.wire.Decoder;
import jlaunch.control.wire.Encoder;

/**
 * Proxies to start, numbered from {@code firstNode} on.
 *
 * @param users by host, a login name
 * @param ports by host, the port to log in at
 * @param environment the caller's, for the commands that start them
 */
public record Subtree(
        int firstNode,
        List<String> hosts,
        Map<String, String> users,
        Map<String, Integer> ports,
        Environment environment,
        Way way) {

    /**
     * How proxies are started, the same at every level.
     *
     * @param executable from {@code -launcher-exec}
     * @param program the path of {@code jlaunch} on the nodes
     * @param network the interface or address that proxies call back on, if not all
     * @param ports the lowest and highest port to listen on; 0 for any
     * @param fanOut the most proxies that one process stays connected to
     * @param sysroot where nodes look for {@code /sys} and {@code /dev}, or empty
     * @param withheld the variables that the user keeps from the nodes, and so from relays
     * @param kept whether the proxies are kept for launches that come one by one
     */
    public record Way(
            String launcher,
            Optional<String> executable,
            List<String> extraArguments,
            String program,
            Optional<String> network,
            List<Integer> ports,
            int fanOut,
            int startSeconds,
            int peerSeconds,
            String sysroot,
            List<String> withheld,
            boolean kept) {

        /** The same with proxies calling back on another network. */
        public Way on(Optional<String> other) {
            return new Way(
                    launcher,
                    executable,
                    extraArguments,
                    program,
                    other,
                    ports,
                    fanOut,
                    startSeconds,
                    peerSeconds,
                    sysroot,
                    withheld,
                    kept);
        }
    }

    /** The hosts from one index up to another, for a relay that is to listen on this network. */
    public Subtree part(int from, int to, Optional<String> network) {
        Map<String, String> theirs = new LinkedHashMap<>();
        Map<String, Integer> theirPorts = new LinkedHashMap<>();
        for (String host : hosts.subList(from, to)) {
            theirPorts.compute(host, (_, _) -> ports.get(host));
            String user = users.get(host);
            if (user != null) {
                theirs.put(host, user);
            }
        }
        Set<String> withheld = new HashSet<>(way.withheld);
        Environment sent = environment.keep(name -> !withheld.contains(name) || name.equals("JLAUNCH_PLUGINS"));
        return new Subtree(firstNode + from, hosts.subList(from, to), theirs, theirPorts, sent, way.on(network));
    }

    /** At a relay, whose own variables stand in for those that were withheld. */
    public Subtree over(Environment own) {
        Environment standIns = own.keep(name -> way.withheld.contains(name));
        return new Subtree(firstNode, hosts, users, ports, standIns.with(environment.asMap()), way);
    }

    void write(Encoder out) {
        out.number(firstNode)
                .strings(hosts)
                .map(users)
                .map(Maps.transformValues(ports, String::valueOf))
                .map(environment.asMap());
        out.string(way.launcher).optional(way.executable).strings(way.extraArguments);
        out.string(way.program).optional(way.network).list(way.ports, (port, to) -> to.number(port));
        out.number(way.fanOut).number(way.startSeconds).number(way.peerSeconds);
        out.string(way.sysroot).strings(way.withheld).flag(way.kept);
    }

    static Subtree read(Decoder in) {
        return new Subtree(
                in.number(),
                in.strings(),
                in.map(),
                Map.copyOf(Maps.transformValues(in.map(), port -> Words.number("a port", port, 1, 65535))),
                Environment.of(in.map()),
                new Way(
                        in.string(),
                        in.optional(),
                        in.strings(),
                        in.string(),
                        in.optional(),
                        in.list(Decoder::number),
                        in.number(),
                        in.number(),
                        in.number(),
                        in.string(),
                        in.strings(),
                        in.flag()));
    }
}
