package jlaunch.core.cli;

import java.util.ArrayList;
import java.util.List;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.control.protocol.Caller;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.core.cli.Options.Given;
import jlaunch.core.map.MapRequest;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.site.Site;

/** Reads the arguments of launches that share an allocation. The options of the whole run are their defaults. */
public final class TaskLines {
    private final List<String> defaults = new ArrayList<>();
    private final Environment standIns;
    private final Caller caller;
    private final Site site;

    public TaskLines(Options run, Caller caller, Site site) {
        this.caller = caller;
        this.site = site;
        // The run's host file is the pool already.
        standIns =
                caller.environment().keep(name -> !Option.HOST_FILE.variables().contains(name));
        for (Given given : run.all()) {
            if (!isForTheRun(given.option()) && !given.option().namesHosts()) {
                defaults.addAll(given.words());
            }
        }
    }

    /** A task has one rank unless it says otherwise, and no stdin. */
    public LaunchRequest read(List<String> words) {
        List<String> all = new ArrayList<>(List.of("-stdin", "none"));
        all.addAll(defaults);
        all.addAll(words);
        CommandLine line = CommandLine.parse(all, standIns);
        for (Given given : line.global().all()) {
            if (isForTheRun(given.option())) {
                throw LaunchException.input(given.spelled() + " is for the whole run, not for one task");
            }
        }
        LaunchRequest request = Requests.launch(line, caller, site);
        if (request.stdinRank() != WorldSpec.Streams.NO_RANK) {
            throw LaunchException.input("tasks have no stdin; use sh -c 'PROGRAM <FILE'");
        }
        MapRequest map = request.map();
        List<MapRequest.Program> programs = new ArrayList<>();
        for (MapRequest.Program program : map.programs()) {
            boolean sized = program.ranks() > 0
                    || map.perNode() > 0
                    || !program.hosts().isEmpty()
                    || !map.hosts().isEmpty();
            programs.add(sized ? program : new MapRequest.Program(1, List.of()));
        }
        return request.withApps(request.apps(), map.withPrograms(programs, 0));
    }

    private static boolean isForTheRun(Option option) {
        return option.isAboutProxies()
                || option.section == Option.Section.MANY
                || (option.section == Option.Section.MODES && option != Option.VERBOSE && option != Option.TIMING);
    }
}
