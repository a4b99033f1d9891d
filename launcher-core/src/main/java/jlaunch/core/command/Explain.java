package jlaunch.core.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.api.StartCommand;
import jlaunch.api.Words;
import jlaunch.control.fleet.Fleet;
import jlaunch.control.fleet.RealOutreach;
import jlaunch.control.protocol.App;
import jlaunch.core.cli.Json;
import jlaunch.core.cli.Option;
import jlaunch.core.cli.Options;
import jlaunch.core.cluster.Grant;
import jlaunch.core.cluster.OwnCluster;
import jlaunch.core.cluster.Resources;
import jlaunch.core.cluster.Scheduler;
import jlaunch.core.map.ProcessMap;
import jlaunch.core.mode.Frontend;
import jlaunch.core.mode.Mode;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.plan.LaunchPlan;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.plan.Look;
import jlaunch.core.plan.PlanText;
import jlaunch.core.plan.Planner;

/**
 * {@code --explain}: the plan of a launch, without its ranks. The variables depend on what the nodes report, so their
 * proxies are started, as in a run; everything else is shown even if they cannot be.
 */
final class Explain implements Mode {
    /** Starting more proxies than this only to look would be a launch in itself. */
    private static final int MOST_PROBED = 256;

    /** Whoever asks is waiting for the map, which needs no node. */
    private static final int PATIENCE_SECONDS = 10;

    private final Frontend frontend;
    private final LaunchRequest request;
    private final Resources resources;
    private final MpiLibrary mpi;
    private final boolean json;
    private final List<StartCommand> commands;
    private ProcessMap map;
    private Optional<LaunchPlan> plan = Optional.empty();
    private String problem = "";

    Explain(Frontend frontend, LaunchRequest request, Resources resources, Options options) {
        this.frontend = frontend;
        this.request = request;
        this.resources = resources;
        map = resources.pool().map(request.map());
        mpi = Planner.detect(request);
        json = Json.isWanted("--explain", options.value(Option.EXPLAIN).orElse(""));
        commands = commands();
    }

    @Override
    public void start() {
        if (map.hosts().size() > MOST_PROBED) {
            showWithoutNodes("more than " + MOST_PROBED + " hosts; --doctor asks them all", 0);
            return;
        }
        OwnCluster cluster = frontend.open(resources, Scheduler.alone(resources.pool()), false);
        cluster.preview(request.map(), this::plan, error -> showWithoutNodes(error.reason(), 0));
        frontend.loop().after(PATIENCE_SECONDS * 1000L, () -> {
            String missing = Hostlist.fold(cluster.roster().missing());
            showWithoutNodes(missing + " did not call back within " + PATIENCE_SECONDS + " s", 0);
        });
    }

    private List<StartCommand> commands() {
        List<String> remote = map.hosts().stream()
                .filter(host -> !resources.hasProxyInside(host))
                .toList();
        return remote.isEmpty()
                ? List.of()
                : new Fleet(
                                frontend.loop(),
                                new RealOutreach(frontend.loop(), frontend.children()),
                                resources.subtree(0, remote),
                                resources.launcher(),
                                (_, _) -> {})
                        .commands();
    }

    private void plan(Grant grant) {
        try {
            map = grant.map();
            Planner.Wiring wiring = new Planner.Wiring(false, false, false);
            plan = Optional.of(new Planner().plan(request, new Look(mpi), grant, 0, Optional.empty(), wiring));
            show(0);
        } catch (LaunchException e) {
            showWithoutNodes(e.reason(), e.category().exitStatus());
        }
    }

    private void showWithoutNodes(String why, int status) {
        problem = why;
        show(status);
    }

    private void show(int status) {
        if (!frontend.hasEnded()) {
            frontend.console().print((json ? Json.text(json(commands)) : String.join("\n", text(commands))) + "\n");
            frontend.end(status);
        }
    }

    private List<PlanText.Variable> variables() {
        List<PlanText.Variable> variables = new ArrayList<>(
                PlanText.userVariables(request.apps(), request.caller().environment()));
        plan.ifPresent(known -> variables.addAll(PlanText.settings(known)));
        return variables;
    }

    private String mapping() {
        return plan.map(known -> Optional.ofNullable(known.world().preset().get("PMI_process_mapping")))
                .orElseGet(() -> map.ranks().pmiMapping(false))
                .orElse("");
    }

    private int slots(int node) {
        String host = map.hosts().get(node);
        return resources.pool().listedSlots(host);
    }

    private List<String> text(List<StartCommand> commands) {
        List<String> lines = new ArrayList<>();
        lines.add("Resource manager: " + resources.manager() + " (" + resources.reason() + ")");
        lines.add("Launcher: "
                + (commands.isEmpty() ? "none needed" : resources.launcher().name()));
        request.tuning().site().files().forEach(file -> lines.add("Site file: " + file));
        lines.add("MPI library: " + mpi.label() + " (" + mpi.origin() + ")");
        plan.ifPresent(known -> lines.addAll(known.settings().notes()));
        lines.add("Ranks: " + map.ranks().size() + " on " + map.hosts().size()
                + (map.hosts().size() == 1 ? " host" : " hosts"));
        List<String> ranks = map.rankLists();
        for (int node = 0; node < ranks.size(); node++) {
            String host = map.hosts().get(node);
            lines.add("  " + host + ": slots " + slots(node) + ", ranks " + ranks.get(node)
                    + (resources.hasProxyInside(host) ? " (proxy inside jlaunch)" : ""));
        }
        lines.add("PMI_process_mapping: " + (mapping().isEmpty() ? "too long; ranks compare host names" : mapping()));
        lines.add("Programs:");
        for (int i = 0; i < request.apps().size(); i++) {
            App app = request.apps().get(i);
            lines.add("  " + map.programSizes().get(i) + " x " + Words.forShell(app.arguments()) + " in "
                    + app.directory());
        }
        if (!commands.isEmpty()) {
            lines.add("Proxy commands:");
            commands.forEach(command -> lines.add("  " + Words.forShell(command.arguments())));
        }
        lines.add("Variables, besides the inherited ones and each rank's identity:");
        variables().forEach(variable -> lines.add("  " + variable.line()));
        plan.ifPresent(known -> known.settings().warnings().forEach(warning -> lines.add("Warning: " + warning)));
        if (!problem.isEmpty()) {
            lines.add("jlaunch's own variables are not known: " + problem);
        }
        return lines;
    }

    private Object json(List<StartCommand> commands) {
        List<String> ranks = map.rankLists();
        int[] counts = map.ranks().counts(ranks.size());
        List<Object> hosts = new ArrayList<>();
        for (String host : map.hosts()) {
            int node = hosts.size();
            hosts.add(Json.object(
                    "name",
                    host,
                    "slots",
                    slots(node),
                    "count",
                    counts[node],
                    "ranks",
                    ranks.get(node),
                    "local",
                    resources.hasProxyInside(host)));
        }
        List<Object> programs = new ArrayList<>();
        for (App app : request.apps()) {
            int size = map.programSizes().get(programs.size());
            programs.add(Json.object("ranks", size, "arguments", app.arguments(), "directory", app.directory()));
        }
        List<Object> variables = new ArrayList<>();
        for (PlanText.Variable it : variables()) {
            variables.add(Json.object(
                    "name",
                    it.name(),
                    "value",
                    it.value(),
                    "origin",
                    it.origin(),
                    "reason",
                    it.reason(),
                    "hosts",
                    it.hosts()));
        }
        return Json.object(
                "manager", resources.manager(),
                "reason", resources.reason(),
                "launcher", resources.launcher().name(),
                "mpi", Json.object("family", mpi.family().key(), "version", mpi.major(), "origin", mpi.origin()),
                "size", map.ranks().size(),
                "hosts", hosts,
                "mapping", mapping(),
                "programs", programs,
                "commands", commands.stream().map(StartCommand::arguments).toList(),
                "variables", variables,
                "notes", plan.map(known -> known.settings().notes()).orElse(List.of()),
                "warnings", plan.map(known -> known.settings().warnings()).orElse(List.of()),
                "problem", problem.isEmpty() ? null : problem);
    }
}
