package jlaunch.core.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.Hostlist;
import jlaunch.api.LaunchException;
import jlaunch.api.StartCommand;
import jlaunch.api.Words;
import jlaunch.control.fleet.Fleet;
import jlaunch.control.protocol.App;
import jlaunch.core.cluster.OwnCluster;
import jlaunch.core.cluster.Resources;
import jlaunch.core.cluster.Scheduler;
import jlaunch.core.map.ProcessMap;
import jlaunch.core.mpi.MpiLibrary;
import jlaunch.core.plan.LaunchPlan;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.plan.PlanText;
import jlaunch.core.plan.Planner;

/**
 * {@code --explain}: the plan of a launch, without its ranks. The variables depend on what the nodes report, so their
 * proxies are started, as in a run; everything else is shown even if they cannot be.
 */
final class Explain {
    /** Starting more proxies than this only to look would be a launch in itself. */
    private static final int MOST_PROBED = 256;

    /** Whoever asks is waiting for the map, which needs no node. */
    private static final int PATIENCE_SECONDS = 10;

    private final Shell shell;
    private final LaunchRequest request;
    private final Resources resources;
    private final MpiLibrary mpi;
    private ProcessMap map;
    private Optional<LaunchPlan> plan = Optional.empty();
    private String problem = "";
    private int status;

    Explain(Shell shell, LaunchRequest request, Resources resources) {
        this.shell = shell;
        this.request = request;
        this.resources = resources;
        map = resources.pool().map(request.map());
        mpi = Planner.detect(request);
    }

    int run(String format) {
        boolean json = Json.isWanted("--explain", format);
        List<StartCommand> commands = commands();
        if (map.hosts().size() > MOST_PROBED) {
            problem = "more than " + MOST_PROBED + " hosts; --doctor asks them all";
        } else {
            askNodes();
        }
        shell.console().print(json ? Json.text(json(commands)) + "\n" : String.join("\n", text(commands)) + "\n");
        return shell.finish(status);
    }

    private List<StartCommand> commands() {
        List<String> remote = map.hosts().stream()
                .filter(host -> !resources.pool().isLocal(host))
                .toList();
        return remote.isEmpty()
                ? List.of()
                : new Fleet(
                                shell.loop(),
                                shell.children(),
                                resources.subtree(0, remote),
                                resources.launcher(),
                                (_, _) -> {})
                        .commands();
    }

    private void askNodes() {
        OwnCluster cluster = shell.open(resources, Scheduler.alone(resources.pool()), false);
        cluster.preview(
                request.map(),
                grant -> {
                    try {
                        map = grant.map();
                        Planner.Wiring wiring = new Planner.Wiring(false, false, false);
                        plan = Optional.of(new Planner().plan(request, mpi, grant, 0, Optional.empty(), wiring));
                    } catch (LaunchException e) {
                        problem = e.reason();
                        status = e.category().exitStatus();
                    }
                    cluster.close(shell.loop()::stop);
                },
                error -> {
                    problem = error.reason();
                    cluster.close(shell.loop()::stop);
                });
        shell.loop().after(PATIENCE_SECONDS * 1000L, () -> {
            if (!cluster.roster().missing().isEmpty() && problem.isEmpty()) {
                problem = Hostlist.fold(cluster.roster().missing()) + " did not call back within " + PATIENCE_SECONDS
                        + " s";
                cluster.close(shell.loop()::stop);
            }
        });
        shell.loop().run();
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
                    + (resources.pool().isLocal(host) ? " (proxy inside jlaunch)" : ""));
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
                    resources.pool().isLocal(host)));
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
