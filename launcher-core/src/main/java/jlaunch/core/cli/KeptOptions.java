package jlaunch.core.cli;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.core.cli.Options.Given;

/**
 * The options of a {@code jlaunch --keep}, which say where its proxies are. A mode inside it that starts proxies of its
 * own, such as {@code --explain}, inherits them, so that it sees the same hosts as a launch does.
 */
public final class KeptOptions {
    private static final String VARIABLE = "JLAUNCH_KEPT_OPTIONS";

    private KeptOptions() {}

    /** The environment for the kept command. Options for a launch are refused: they belong to each launch inside. */
    public static Environment passOn(Options keep, Environment environment) {
        List<String> words = new ArrayList<>();
        for (Given given : keep.all()) {
            Option option = given.option();
            if (option == Option.HOST_FILE) {
                words.addAll(List.of(given.spelled(), new File(given.value()).getAbsolutePath()));
            } else if (option.namesHosts() || option.isAboutProxies()) {
                words.addAll(given.words());
            } else if (option != Option.KEEP
                    && option != Option.VERBOSE
                    && option != Option.OVERSUBSCRIBE
                    && option != Option.DROP_IN) {
                throw LaunchException.input(
                        given.spelled() + " does not go with --keep; give it to the launches inside");
            }
        }
        return environment.with(VARIABLE, Words.forShell(words));
    }

    static CommandLine inherit(CommandLine line) {
        Options own = line.global();
        String kept = own.environment().get(VARIABLE).orElse("");
        if (kept.isEmpty()
                || !(own.has(Option.EXPLAIN)
                        || own.has(Option.DOCTOR)
                        || own.has(Option.TASKS)
                        || own.has(Option.KEEP))) {
            return line;
        }
        boolean hasHosts = own.all().stream().anyMatch(given -> given.option().namesHosts());
        List<Given> inherited = CommandLine.parse(ShellWords.split(kept), own.environment()).global().all().stream()
                .filter(given -> !hasHosts || !given.option().namesHosts())
                .toList();
        return new CommandLine(own.over(inherited), line.segments());
    }
}
