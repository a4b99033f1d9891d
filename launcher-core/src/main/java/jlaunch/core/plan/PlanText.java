package jlaunch.core.plan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jlaunch.api.Environment;
import jlaunch.api.Hostlist;
import jlaunch.api.Words;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.core.map.ProcessMap;
import jlaunch.core.mpi.Setting;

/** A plan in words, for {@code --explain}, {@code -verbose} and {@code -print-rank-map}. */
public final class PlanText {
    /**
     * A variable that ranks get on top of the caller's.
     *
     * @param hosts in short; empty for all
     */
    public record Variable(String name, String value, String origin, String reason, String hosts) {
        public String line() {
            return name + "=" + Words.forShell(List.of(value)) + "  (" + origin
                    + (hosts.isEmpty() ? "" : ", on " + hosts) + ": " + reason + ")";
        }
    }

    private PlanText() {}

    public static List<String> map(ProcessMap map) {
        List<String> lines = new ArrayList<>();
        for (String ranks : map.rankLists()) {
            lines.add(map.hosts().get(lines.size()) + ": ranks " + ranks);
        }
        return lines;
    }

    /** The variables from the command line, each beside the inherited value that it replaces. */
    public static List<Variable> userVariables(List<App> apps, Environment inherited) {
        List<Variable> variables = new ArrayList<>();
        for (int i = 0; i < apps.size(); i++) {
            String origin = apps.size() == 1 ? "user" : "user, program " + i;
            apps.get(i).variables().forEach((name, value) -> {
                String reason = inherited
                        .get(name)
                        .map(old -> "the command line, over the inherited " + Words.forShell(List.of(old)))
                        .orElse("the command line");
                variables.add(new Variable(name, value, origin, reason, ""));
            });
        }
        return variables;
    }

    /** jlaunch's own settings, with like nodes folded together. */
    public static List<Variable> settings(LaunchPlan plan) {
        List<String> hosts = plan.world().hosts();
        Map<List<String>, List<String>> where = new LinkedHashMap<>();
        for (int node = 0; node < hosts.size(); node++) {
            for (Setting setting : plan.settingsOn(node)) {
                where.computeIfAbsent(
                                List.of(setting.name(), setting.value(), setting.reason()), _ -> new ArrayList<>())
                        .add(hosts.get(node));
            }
        }
        List<Variable> variables = new ArrayList<>();
        where.forEach((setting, on) -> variables.add(new Variable(
                setting.get(0),
                setting.get(1),
                "jlaunch",
                setting.get(2),
                on.size() == hosts.size() ? "" : Hostlist.fold(on))));
        return variables;
    }

    public static List<String> trace(LaunchPlan plan) {
        WorldSpec world = plan.world();
        List<String> lines = new ArrayList<>();
        lines.add("key-value space " + world.name() + ", " + world.map().size() + " ranks, mapping "
                + world.preset().getOrDefault("PMI_process_mapping", "left to the library"));
        List<String> ranks = plan.grant().map().rankLists();
        int[] counts = world.map().counts(ranks.size());
        for (int node = 0; node < ranks.size(); node++) {
            lines.add("proxy " + world.nodes().get(node) + " on "
                    + world.hosts().get(node) + ": process count " + counts[node] + ", ranks " + ranks.get(node));
        }
        world.apps()
                .forEach(app ->
                        lines.add(app.ranks() + " x " + Words.forShell(app.arguments()) + " in " + app.directory()));
        lines.add("MPI: " + plan.mpi().label() + " (" + plan.mpi().origin() + ")");
        lines.addAll(plan.settings().notes());
        // Names alone: a trace gets pasted into bug reports, and values may be passwords.
        lines.add("inherited: "
                + String.join(" ", world.caller().environment().asMap().keySet()));
        userVariables(world.apps(), world.caller().environment()).forEach(variable -> lines.add(variable.line()));
        settings(plan).forEach(variable -> lines.add(variable.line()));
        return lines;
    }
}
