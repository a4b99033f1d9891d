package jlaunch.core.fabric;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.control.protocol.Fabric;
import jlaunch.core.mpi.MpiFamilies;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.mpi.Setting;
import jlaunch.core.mpi.Variables;
import jlaunch.core.site.Site.Rule;

/** The site's rules that hold for one job. */
final class SiteRules {
    private final List<Rule> rules = new ArrayList<>();
    private final FabricRequest request;

    /** Takes all of the job's hosts, which a prolog knows more of than it can probe. */
    SiteRules(FabricRequest request, List<String> hosts) {
        this.request = request;
        for (Rule rule : request.site().rules()) {
            if (rule.suits(request.mpi()) && hosts.stream().anyMatch(rule::covers)) {
                rules.add(rule);
            }
        }
    }

    boolean isEmpty() {
        return rules.isEmpty();
    }

    /** The last rule that orders the fabrics. */
    Optional<Rule> preference() {
        return rules.reversed().stream()
                .filter(rule -> rule.fabrics().isPresent() && rule.isCertain(request.mpi()))
                .findFirst();
    }

    List<Fabric> fabrics() {
        return preference().flatMap(Rule::fabrics).orElse(List.of(Fabric.values()));
    }

    NodeFabrics judge(FabricRequest.Node node, Variables given) {
        List<String> use = List.of();
        List<String> avoid = List.of();
        for (Rule rule : rules) {
            if (rule.isCertain(request.mpi()) && rule.covers(node.host())) {
                use = rule.use().orElse(use);
                avoid = rule.avoid().orElse(avoid);
            }
        }
        return new NodeFabrics(node, use, avoid, request.memlockFix(), given);
    }

    /** The variables for the whole job. */
    Map<String, Setting> variables() {
        return variables(Optional.empty());
    }

    /** The variables for the whole job, and those for one host. */
    Map<String, Setting> variables(Optional<String> host) {
        Map<String, Setting> variables = new LinkedHashMap<>();
        for (Rule rule : rules) {
            add(rule, rule.env(), variables);
            if (host.isPresent() && !rule.nodeEnv().isEmpty() && rule.covers(host.get())) {
                add(rule, rule.nodeEnv(), variables);
            }
        }
        return variables;
    }

    private void add(Rule rule, Map<String, String> values, Map<String, Setting> variables) {
        values.forEach((name, value) -> {
            if (rule.isCertain(request.mpi()) || harmsNoOtherFamily(rule, name, request.mpi())) {
                variables.put(name, new Setting(name, value, "site file " + rule.origin()));
            }
        });
    }

    private static boolean harmsNoOtherFamily(Rule rule, String name, MpiLibrary mpi) {
        return rule.mpi().stream()
                .anyMatch(range -> range.family().equals(MpiFamilies.UNKNOWN)
                        ? mpi.family().equals(MpiFamilies.UNKNOWN)
                        : name.startsWith(range.family().prefix()));
    }
}
