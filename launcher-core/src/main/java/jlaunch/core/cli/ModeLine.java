package jlaunch.core.cli;

import java.util.List;
import java.util.function.Supplier;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.control.Version;
import jlaunch.control.protocol.Caller;

/**
 * A command line of {@code jlaunch} itself, and the mode that it asks for. Options that do not go with that mode have been
 * refused.
 *
 * @param options the line's global ones, which also see the variables that it sets
 */
public record ModeLine(Kind kind, CommandLine line, Options options) {
    private static final List<String> OTHER_NAMES = List.of("mpiexec", "mpirun", "mpiexec.hydra");

    /** The modes. */
    public enum Kind {
        HELP,
        PROLOG,
        DOCTOR,
        INSPECT,
        TASKS,
        DRY_RUN,
        TIMELINE,
        KEEP,
        EXPLAIN,
        LAUNCH
    }

    public static ModeLine parse(List<String> words, Environment environment) {
        CommandLine line = KeptOptions.inherit(CommandLine.parse(words, environment));
        Options options = Apps.seeingOwnVariables(line.global(), environment);
        return new ModeLine(kindOf(options, !line.segments().isEmpty()), line, options);
    }

    /** Under another launcher's name or with {@code --drop-in}, a launch or a question for the version as the replaced launcher would read it. */
    ModeLine standingIn(String calledAs, Supplier<Caller> caller) {
        boolean concerned = kind == Kind.LAUNCH || kind == Kind.EXPLAIN || options.has(Option.VERSION);
        if (!concerned
                || !(options.has(Option.DROP_IN)
                        || OTHER_NAMES.contains(calledAs.substring(calledAs.lastIndexOf('/') + 1)))) {
            return this;
        }
        CommandLine theirs = StandIns.read(line, caller.get());
        return new ModeLine(
                kind,
                theirs,
                Apps.seeingOwnVariables(theirs.global(), theirs.global().environment()));
    }

    /** What {@code --help} or {@code --version} prints. */
    public String help() {
        String replaced = options.conventions()
                .replaced()
                .map(library -> "in place of " + library.family().launcherVersion(library) + "\n")
                .orElse("");
        return options.value(Option.HELP, Help::text).orElse("jlaunch " + Version.NUMBER + "\n" + replaced);
    }

    /** The first program and its arguments, if there is one. */
    public List<String> command() {
        return line.segments().isEmpty()
                ? List.of()
                : line.segments().getFirst().command();
    }

    /** The options of {@code --keep}, which may also stand between it and its command. */
    public Options keepOptions() {
        return line.segments()
                .getFirst()
                .options()
                .over(line.global().all())
                .over(line.global().environment());
    }

    private static Kind kindOf(Options options, boolean hasProgram) {
        if (options.has(Option.HELP) || options.has(Option.VERSION)) {
            return Kind.HELP;
        }
        if (options.has(Option.PROLOG)) {
            return Kind.PROLOG;
        }
        if (options.has(Option.STRICT) || (options.has(Option.COMPARE_SSH) && !options.has(Option.DOCTOR))) {
            throw LaunchException.input("--strict goes with --prolog, and --compare-ssh with --doctor");
        }
        if (options.has(Option.INSPECT)) {
            for (Options.Given given : options.all()) {
                if (given.option() != Option.INSPECT && given.option() != Option.DROP_IN) {
                    throw LaunchException.input(given.spelled() + " does not go with --inspect");
                }
            }
            return Kind.INSPECT;
        }
        if (options.has(Option.TIMELINE)) {
            if (hasProgram || options.all().stream().anyMatch(given -> given.option().section == Option.Section.MANY)) {
                throw LaunchException.input("--timeline takes a task log and nothing else, and runs nothing");
            }
            return Kind.TIMELINE;
        }
        if (options.has(Option.DOCTOR)) {
            return Kind.DOCTOR;
        }
        if (options.has(Option.TASKS) || options.has(Option.KEEP)) {
            return kindOfMany(options, hasProgram);
        }
        for (Options.Given given : options.all()) {
            if (given.option().section == Option.Section.MANY) {
                throw LaunchException.input(given.spelled() + " goes with --tasks");
            }
        }
        return options.has(Option.EXPLAIN) ? Kind.EXPLAIN : Kind.LAUNCH;
    }

    private static Kind kindOfMany(Options options, boolean hasProgram) {
        boolean tasks = options.has(Option.TASKS);
        boolean explain = options.has(Option.EXPLAIN);
        if (options.has(Option.KEEP) ? tasks || explain : hasProgram) {
            throw LaunchException.input("--keep goes with neither --tasks nor --explain, and --tasks takes no program");
        }
        if (!tasks && !hasProgram) {
            throw LaunchException.input("--keep needs a command, such as a script or a shell");
        }
        return !tasks ? Kind.KEEP : explain ? Kind.DRY_RUN : Kind.TASKS;
    }
}
