package jlaunch.torque;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jlaunch.api.HostSlots;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.api.Words;

/**
 * A PBS node file: one host name a line, one line a slot. A host may come again further down, and ranks follow the
 * lines. In the file that the MOM wrote, a line's index is the node id that the MOM takes.
 */
final class NodeFile {
    private final String path;
    private final List<HostSlots> slots = new ArrayList<>();
    private final Map<String, Host> byName = new LinkedHashMap<>();
    private final Map<String, Host> byShortName = new HashMap<>();
    private final Set<String> sharedShortNames = new HashSet<>();
    private int lines;

    private record Host(String name, int firstLine) {}

    NodeFile(TextFile file) {
        path = file.name();
        file.forEachLine(this::add);
        if (lines == 0) {
            throw LaunchException.input("the node file " + path + " names no host");
        }
    }

    static NodeFile read(String path) {
        return new NodeFile(TextFile.read("node file", path));
    }

    private void add(String line) {
        // A colon would pass for part of an IPv6 address, and fail much later.
        if (Words.of(line).size() > 1 || (line.indexOf(':') >= 0 && line.indexOf(':') == line.lastIndexOf(':'))) {
            throw LaunchException.input(Words.excerpt(line)
                    + " is more than a host name; a node file has one line a slot. Give a file with counts to -f");
        }
        String key = Ascii.toLowerCase(HostSlots.checkName("host", line));
        Host host = byName.get(key);
        if (host == null) {
            host = new Host(line, lines);
            byName.put(key, host);
            if (byShortName.put(shortName(key), host) != null) {
                sharedShortNames.add(shortName(key));
            }
        }
        boolean continues = !slots.isEmpty() && slots.getLast().host().equals(host.name);
        slots.add(new HostSlots(host.name, continues ? slots.removeLast().slots() + 1 : 1));
        if (slots.size() > HostSlots.MAX_HOSTS) {
            throw LaunchException.input("a node file may name at most " + HostSlots.MAX_HOSTS + " hosts");
        }
        lines++;
    }

    String path() {
        return path;
    }

    int lines() {
        return lines;
    }

    /** The runs of equal lines. */
    List<HostSlots> slots() {
        return slots;
    }

    /** This file's spelling of a host, which may differ in letter case and in having a domain. */
    Optional<String> find(String name) {
        return lookUp(name).map(Host::name);
    }

    /** As {@link #find}, for a host that must be there. */
    String spelling(String name) {
        return require(name).name();
    }

    /** The index of the host's first line. */
    int nodeId(String name) {
        return require(name).firstLine();
    }

    private Host require(String name) {
        return lookUp(name)
                .orElseThrow(() -> LaunchException.input(name + " is not one of this job's hosts, which are "
                        + Hostlist.fold(byName.values().stream().map(Host::name).toList()) + " (" + path
                        + "); name it as that file does, or use -launcher ssh"));
    }

    private Optional<Host> lookUp(String name) {
        String key = Ascii.toLowerCase(name);
        Host host = byName.getOrDefault(key, byName.get(shortName(key)));
        return Optional.ofNullable(host != null || sharedShortNames.contains(key) ? host : byShortName.get(key));
    }

    private static String shortName(String name) {
        int dot = name.indexOf('.');
        return dot < 0 ? name : name.substring(0, dot);
    }
}
