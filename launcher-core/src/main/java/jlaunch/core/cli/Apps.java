package jlaunch.core.cli;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.control.protocol.App;
import jlaunch.control.protocol.Caller;
import jlaunch.core.cli.Options.Given;
import jlaunch.platform.linux.ProgramSearch;

/** Reads the options that give a program its variables and directory. */
public final class Apps {
    private Apps() {}

    /** The caller's variables without those of an outer launch. */
    public static Environment withoutStale(Environment environment) {
        return StaleVariables.without(environment);
    }

    /** The options over an environment that includes what they set, as {@code -genv I_MPI_PERHOST 4} needs. */
    static Options seeingOwnVariables(Options global, Environment environment) {
        Map<String, String> set = new LinkedHashMap<>();
        global.all().forEach(given -> setVariable(given, environment, set));
        return global.over(set.isEmpty() ? environment : environment.with(set));
    }

    static App of(Options global, CommandLine.Segment segment, Caller caller) {
        Environment inherited = caller.environment();
        Map<String, String> variables = new LinkedHashMap<>();
        List<Given> options = segment.options().over(global.withImplied()).all();
        for (Given given : options) {
            setVariable(given, inherited, variables);
        }
        Optional<String> directory = segment.options()
                .value(Option.DIRECTORY)
                .or(() -> global.value(Option.GLOBAL_DIRECTORY))
                .map(path -> ProgramSearch.resolve(caller.directory(), path));
        List<String> searchPath = new ArrayList<>();
        global.value(Option.PATH).ifPresent(path -> Splitter.on(':').split(path).forEach(searchPath::add));
        searchPath.addAll(ProgramSearch.pathOf(variables.containsKey("PATH") ? Environment.of(variables) : inherited));
        return new App(
                1,
                segment.command(),
                directory.orElse(caller.directory()),
                searchPath,
                variables,
                inheritOnly(options, inherited));
    }

    /** The caller's variables that the options for all programs keep from the nodes. */
    static List<String> withheld(Options global, Environment inherited) {
        List<String> withheld = new ArrayList<>();
        inheritOnly(global.withImplied(), inherited).ifPresent(passed -> {
            withheld.addAll(inherited.asMap().keySet());
            withheld.removeAll(new HashSet<>(passed));
        });
        return withheld;
    }

    private static Optional<List<String>> inheritOnly(List<Given> options, Environment inherited) {
        Optional<List<String>> inheritOnly = Optional.empty();
        for (Given given : options) {
            inheritOnly = switch (given.option()) {
                case GENV_ALL, ENV_ALL -> Optional.empty();
                case GENV_NONE, ENV_NONE -> Optional.of(List.of());
                case GENV_LIST, ENV_LIST -> Optional.of(names(given.value()));
                case GENV_EXCLUDE, ENV_EXCLUDE -> {
                    List<String> left = new ArrayList<>(
                            inheritOnly.orElse(List.copyOf(inherited.asMap().keySet())));
                    left.removeAll(names(given.value()));
                    yield Optional.of(left);
                }
                default -> inheritOnly;
            };
        }
        return inheritOnly;
    }

    private static void setVariable(Given given, Environment inherited, Map<String, String> variables) {
        switch (given.option()) {
            case GENV, ENV ->
                variables.put(name(given, given.value()), given.values().get(1));
            case MCA ->
                variables.put(
                        "OMPI_MCA_" + name(given, given.value()), given.values().get(1));
            case PMIX_MCA ->
                variables.put(
                        "PMIX_MCA_" + name(given, given.value()), given.values().get(1));
            case PRTE_MCA ->
                variables.put(
                        "PRTE_MCA_" + name(given, given.value()), given.values().get(1));
            case PREPEND_ENV -> {
                String name = name(given, given.value().replace("[:]", "")); // Open MPI's way to name the separator.
                String rest = variables.getOrDefault(name, inherited.get(name).orElse(""));
                variables.put(name, given.values().get(1) + (rest.isEmpty() ? "" : ":" + rest));
            }
            case EXPORT -> {
                List<String> pair = Splitter.on('=').limit(2).splitToList(given.value());
                String name = name(given, pair.getFirst());
                String value =
                        pair.size() == 2 ? pair.get(1) : inherited.asMap().get(name);
                if (value != null) {
                    variables.put(name, value);
                }
            }
            default -> {}
        }
    }

    private static String name(Given given, String name) {
        if (name.isEmpty() || name.startsWith("-") || name.contains("=") || name.contains("[")) {
            throw LaunchException.input(given.spelled() + ": " + Words.excerpt(name) + " is not a variable's name");
        }
        return name;
    }

    private static List<String> names(String list) {
        return list.isEmpty() ? List.of() : Splitter.on(',').trimResults().splitToList(list);
    }
}
