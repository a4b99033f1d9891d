package jlaunch.core.site;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jlaunch.api.HostSlots;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.api.TextFile;
import jlaunch.api.Words;
import jlaunch.control.protocol.Fabric;
import jlaunch.core.mpi.MpiFamilies;
import jlaunch.core.mpi.MpiFamily;
import jlaunch.core.site.Site.MpiRange;
import jlaunch.core.site.Site.Rule;

/** Reads one site file on top of those before it. The format is described in docs/site-file.md. */
final class SiteYaml {
    private static final int VERSION = 1;
    private static final int MAX_RULES = 1000;
    private static final int MAX_MPI_VERSION = 9999;
    private static final List<String> FILE_KEYS = List.of(
            "version",
            "launcher",
            "control-interface",
            "fabrics",
            "require",
            "ports",
            "env",
            "groups",
            "rules",
            "defaults");
    private static final List<String> RULE_KEYS =
            List.of("group", "hosts", "mpi", "fabrics", "require", "ports", "env", "node-env", "reason");
    private static final CharMatcher NAME = CharMatcher.inRange('a', 'z')
            .or(CharMatcher.inRange('A', 'Z'))
            .or(CharMatcher.inRange('0', '9'))
            .or(CharMatcher.is('_'));

    private final Map<String, Set<String>> groups;
    private long hostCount;

    private SiteYaml(Site before) {
        groups = new HashMap<>(before.groups());
    }

    static Site parse(TextFile file, Site before) {
        return new SiteYaml(before).read(file, before);
    }

    private Site read(TextFile file, Site before) {
        List<String> files = new ArrayList<>(before.files());
        files.add(file.name());
        Optional<YamlValue> root = YamlValue.parse(file);
        if (root.isEmpty()) {
            return new Site(
                    files, before.launcher(), before.controlInterface(), groups, before.rules(), before.defaults());
        }
        // The version comes first: a later format's keys are not mistakes.
        field(root.get().entries(Ascii::toLowerCase), "version").ifPresent(SiteYaml::checkVersion);
        Map<String, YamlValue> fields = root.get().fields(FILE_KEYS);
        field(fields, "groups")
                .ifPresent(value ->
                        value.entries(Ascii::toLowerCase).forEach((name, list) -> groups.put(name, hosts(list))));
        List<Rule> rules = new ArrayList<>(before.rules());
        if (Stream.of("fabrics", "require", "ports", "env").anyMatch(fields::containsKey)) {
            rules.add(rule(file.name(), fields));
        }
        for (YamlValue item : field(fields, "rules").map(YamlValue::items).orElse(List.of())) {
            if (rules.size() >= MAX_RULES) {
                throw item.error("there are more than " + MAX_RULES + " rules");
            }
            rules.add(rule(item.position(), item.fields(RULE_KEYS)));
        }
        List<Site.Defaults> defaults = new ArrayList<>(before.defaults());
        for (YamlValue item : field(fields, "defaults").map(YamlValue::items).orElse(List.of())) {
            defaults.add(new Site.Defaults(
                    item.position(), String.join(" ", item.text().lines().toList())));
        }
        return new Site(
                files,
                word(fields, "launcher").or(before::launcher),
                word(fields, "control-interface").or(before::controlInterface),
                groups,
                rules,
                defaults);
    }

    private static void checkVersion(YamlValue value) {
        int version = value.as(text -> Words.number("'version'", text, 1, Integer.MAX_VALUE));
        if (version > VERSION) {
            throw value.error("this is format version " + version + ", and this jlaunch reads up to " + VERSION
                    + "; use a later release");
        }
    }

    private Rule rule(String position, Map<String, YamlValue> fields) {
        Map<String, YamlValue> ports = field(fields, "ports")
                .map(value -> value.fields(List.of("use", "avoid")))
                .orElse(Map.of());
        String reason = field(fields, "reason")
                .map(value -> ": " + String.join(" ", Words.of(value.text())))
                .orElse("");
        return new Rule(
                position + reason,
                ruleHosts(fields),
                field(fields, "mpi")
                        .map(value -> some(value, "mpi", value.words(SiteYaml::mpiRange)))
                        .orElse(List.of()),
                field(fields, "fabrics").map(value -> some(value, "fabrics", value.words(Fabric::named))),
                field(fields, "require").map(value -> value.words(Fabric::named)),
                field(ports, "use").map(value -> value.words(SiteYaml::port)),
                field(ports, "avoid").map(value -> value.words(SiteYaml::port)),
                variables(fields, "env"),
                variables(fields, "node-env"));
    }

    private Optional<Set<String>> ruleHosts(Map<String, YamlValue> fields) {
        Optional<YamlValue> listed = field(fields, "hosts");
        Optional<YamlValue> named = field(fields, "group");
        if (listed.isEmpty() && named.isEmpty()) {
            return Optional.empty();
        }
        Set<String> hosts = new HashSet<>(listed.map(this::hosts).orElse(Set.of()));
        named.ifPresent(value -> some(value, "group", value.words(this::group)).forEach(hosts::addAll));
        return Optional.of(hosts);
    }

    private Set<String> group(String name) {
        Set<String> hosts = groups.get(Ascii.toLowerCase(name));
        if (hosts == null) {
            throw LaunchException.input("there is no group " + Words.excerpt(name)
                    + (groups.isEmpty()
                            ? "; define it under 'groups'"
                            : "; the nearest is " + Words.excerpt(Words.nearest(name, groups.keySet()))));
        }
        count(hosts.size());
        return hosts;
    }

    private Set<String> hosts(YamlValue value) {
        Set<String> hosts = new HashSet<>();
        for (YamlValue item : some(value, "hosts", value.items())) {
            hosts.addAll(item.as(text -> {
                List<String> names = Hostlist.expand(Ascii.toLowerCase(text));
                count(names.size());
                names.forEach(name -> HostSlots.checkName("host", name));
                return names;
            }));
        }
        return hosts;
    }

    private void count(int hosts) {
        hostCount += hosts;
        if (hostCount > HostSlots.MAX_HOSTS) {
            throw LaunchException.input("the groups and rules name more than " + HostSlots.MAX_HOSTS + " hosts in all");
        }
    }

    /** {@code intel}, {@code openmpi:4}, {@code intel:4-2018}, {@code intel:-2018} or {@code intel:2019-}. */
    private static MpiRange mpiRange(String text) {
        int colon = text.indexOf(':');
        MpiFamily family = MpiFamilies.named(colon < 0 ? text : text.substring(0, colon));
        String versions = colon < 0 ? "-" : text.substring(colon + 1);
        int dash = versions.indexOf('-');
        if (dash < 0) {
            int major = version(versions, 1);
            return new MpiRange(family, major, major);
        }
        int oldest = dash == 0 ? 1 : version(versions.substring(0, dash), 1);
        return new MpiRange(
                family,
                oldest,
                versions.endsWith("-") ? MAX_MPI_VERSION : version(versions.substring(dash + 1), oldest));
    }

    private static int version(String text, int least) {
        return Words.number("an MPI version", text, least, MAX_MPI_VERSION);
    }

    private static String port(String text) {
        int colon = text.indexOf(':');
        String device = colon < 0 ? text : text.substring(0, colon);
        if (device.isEmpty()
                || !(device.equals("*") || NAME.or(CharMatcher.anyOf(".-")).matchesAllOf(device))) {
            throw LaunchException.input(Words.excerpt(text) + " is not a port; write mlx5_0:1, mlx5_0, '*:1' or ib0");
        }
        return colon < 0 ? text : device + ":" + Words.number("a port's number", text.substring(colon + 1), 1, 255);
    }

    private static Map<String, String> variables(Map<String, YamlValue> fields, String key) {
        Map<String, String> variables = new LinkedHashMap<>();
        field(fields, key)
                .ifPresent(map -> map.entries(SiteYaml::variableName).forEach((name, value) -> {
                    if (value.text().indexOf('\0') >= 0) {
                        throw value.error("a variable cannot hold a NUL");
                    }
                    variables.put(name, value.text());
                }));
        return variables;
    }

    private static String variableName(String name) {
        if (!NAME.matchesAllOf(name) || Character.isDigit(name.charAt(0))) {
            throw LaunchException.input(Words.excerpt(name) + " is not a variable's name");
        }
        return name;
    }

    private static <T> List<T> some(YamlValue value, String key, List<T> items) {
        if (items.isEmpty()) {
            throw value.error("'" + key + "' is empty");
        }
        return items;
    }

    private static Optional<String> word(Map<String, YamlValue> fields, String key) {
        return field(fields, key).map(value -> value.as(text -> text));
    }

    private static Optional<YamlValue> field(Map<String, YamlValue> fields, String key) {
        return Optional.ofNullable(fields.get(key));
    }
}
