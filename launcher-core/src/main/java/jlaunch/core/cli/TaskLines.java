package jlaunch.core.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.Caller;
import jlaunch.control.protocol.WorldSpec;
import jlaunch.core.cli.Options.Given;
import jlaunch.core.map.MapRequest;
import jlaunch.core.plan.LaunchRequest;
import jlaunch.core.site.Site;
import jlaunch.platform.io.Recent;

/**
 * Reads the arguments of launches that share an allocation. The options of the whole run are their defaults. Lines that
 * differ only in their program's arguments have their options read once. One thread may use it at a time.
 */
public final class TaskLines {
    private static final int MOST_KNOWN = 16;

    /** What was made of a line that began with these words, which end in its program. */
    private record Known(List<String> start, boolean hasInput, LaunchRequest request) {
        boolean begins(List<String> words, boolean withInput) {
            return hasInput == withInput
                    && start.size() <= words.size()
                    && start.equals(words.subList(0, start.size()));
        }

        LaunchRequest withArgumentsOf(List<String> words) {
            List<String> arguments = List.copyOf(words.subList(start.size() - 1, words.size()));
            return request.withApps(List.of(request.apps().getFirst().withArguments(arguments)), request.map());
        }
    }

    private final Recent<Known> known = new Recent<>(MOST_KNOWN);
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
            if (!given.option().isForTheRun() && !given.option().namesHosts()) {
                defaults.addAll(given.words());
            }
        }
    }

    /** A task has one rank unless it says otherwise, and no stdin. */
    public LaunchRequest read(List<String> words) {
        return read(words, false);
    }

    /** A line of a task file, whose variables are for all of its programs. */
    public LaunchRequest read(ShellWords.Command command) {
        List<String> words = new ArrayList<>();
        command.variables().forEach(variable -> words.addAll(List.of(Option.GENV.spelling(), variable)));
        words.addAll(command.words());
        return read(words, command.input().isPresent());
    }

    private LaunchRequest read(List<String> words, boolean hasInput) {
        boolean oneProgram = !words.contains(":");
        Optional<Known> alike = oneProgram ? known.find(it -> it.begins(words, hasInput)) : Optional.empty();
        if (alike.isPresent()) {
            return alike.get().withArgumentsOf(words);
        }
        List<String> all = new ArrayList<>(hasInput ? List.of() : List.of("-stdin", "none"));
        all.addAll(defaults);
        all.addAll(words);
        CommandLine line = CommandLine.parse(all, standIns);
        LaunchRequest request = request(line, hasInput);
        // Files may have changed by the next line.
        if (oneProgram
                && !line.global().has(Option.CONFIG_FILE)
                && !line.global().has(Option.HOST_FILE)) {
            int length = words.size() - line.segments().getFirst().command().size() + 1;
            known.add(new Known(List.copyOf(words.subList(0, length)), hasInput, request));
        }
        return request;
    }

    private LaunchRequest request(CommandLine line, boolean hasInput) {
        for (Given given : line.global().all()) {
            if (given.option().isForTheRun()) {
                throw LaunchException.input(given.spelled() + " is for the whole run, not for one task");
            }
        }
        LaunchRequest request = Requests.launch(line, caller, site);
        if (!hasInput && request.stdinRank() != WorldSpec.Streams.NO_RANK) {
            throw LaunchException.input("a task has no stdin, unless its line in a task file ends in <FILE");
        }
        for (App app : request.apps()) {
            String program = app.arguments().getFirst();
            if (ShellWords.isAssignment(program, 0) && !program.contains("/")) {
                throw LaunchException.input(
                        Words.excerpt(program) + " stands where the program should; a variable must start the line");
            }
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
}
