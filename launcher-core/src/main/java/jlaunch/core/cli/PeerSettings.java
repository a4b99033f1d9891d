package jlaunch.core.cli;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import jlaunch.control.protocol.RankEnvironment;
import jlaunch.core.cli.Options.Given;

/** Turns other launchers' options and variables into jlaunch's own, or refuses them, as the {@link PeerTable} says. */
final class PeerSettings {
    /** What jlaunch does about a setting. */
    enum Kind {
        /** It is read under that very name, by {@link Option} or the code that the note tells of. */
        READ,
        /** It stands for the options in the note, where {@code %} is its value. */
        AS,
        NONE,
        REFUSED
    }

    /** Settings that are treated alike. {@code values} says what follows an option. */
    record Row(List<String> launchers, List<String> names, String values, Kind kind, String note) {
        int arity() {
            return Words.of(values).size();
        }
    }

    /** One name of a row, which may hold for some values only. */
    private record Case(List<String> values, Row row) {
        boolean holdsFor(String value) {
            String plain = Ascii.toLowerCase(value);
            if (values.isEmpty()) { // Turning off what is not there asks for nothing.
                return row.kind != Kind.REFUSED || Options.isYes(value);
            }
            return RankEnvironment.matches(values, plain) || values.contains(Options.isYes(value) ? "on" : "off");
        }
    }

    private static final List<String> PARAMETERS = List.of("OMPI_MCA_*", "PRTE_MCA_*");
    private static final List<String> VARIABLES = List.of("HYDRA_*", "I_MPI_*", "MPIEXEC_*");
    private static final String EXPORTS = "OMPI_MCA_mca_base_env_list";

    private PeerSettings() {}

    static List<Row> rows() {
        return Index.ROWS;
    }

    /** The row of an option that is not jlaunch's own, given without its dashes. */
    static Optional<Row> option(String name) {
        return Index.cases("-" + name).stream().map(Case::row).findFirst();
    }

    /** What such an option stands for. One whose value is a list of keywords stands for those of each. */
    static List<Given> ofOption(String spelled, String name, String value) {
        List<Case> cases = Index.cases("-" + name);
        if (cases.getFirst().values.isEmpty()) {
            return apply(cases.getFirst().row, spelled, value);
        }
        List<Given> options = new ArrayList<>();
        for (String item : Splitter.on(',').omitEmptyStrings().split(value)) {
            Case found = cases.stream()
                    .filter(each -> each.holdsFor(item))
                    .findFirst()
                    .orElseThrow(
                            () -> LaunchException.input(spelled + " " + Words.excerpt(item) + " is not supported"));
            options.addAll(apply(found.row, spelled + " " + item, item.substring(item.indexOf('=') + 1)));
        }
        return options;
    }

    /** What the variables stand for, in their order. */
    static List<Given> ofVariables(Environment environment) {
        List<Given> options = new ArrayList<>();
        environment
                .asMap()
                .forEach((name, value) -> rowOf(name, value)
                        .filter(row -> row.kind == Kind.AS)
                        .ifPresent(row -> apply(row, name, value)
                                .forEach(given -> options.add(new Given(given.option(), name, given.values())))));
        String exports = environment.get(EXPORTS).orElse("");
        String delimiter = environment.get(EXPORTS + "_delimiter").orElse(";");
        for (String item : Splitter.on(delimiter).omitEmptyStrings().split(exports)) {
            options.add(new Given(Option.EXPORT, EXPORTS, List.of(item)));
        }
        return options;
    }

    /** Stops a launch that a refused variable would have changed. */
    static void check(String variable, String value) {
        rowOf(variable, value).filter(row -> row.kind == Kind.REFUSED).ifPresent(row -> apply(row, variable, value));
    }

    private static Optional<Row> rowOf(String variable, String value) {
        if (!value.isEmpty()
                && (RankEnvironment.matches(PARAMETERS, variable) || RankEnvironment.matches(VARIABLES, variable))) {
            for (Case each : Index.cases(keyOf(variable))) {
                if (each.holdsFor(value)) {
                    return Optional.of(each.row);
                }
            }
        }
        return Optional.empty();
    }

    /** Open MPI 5 takes version 4's names for the parameters that it has renamed, and the table has only those. */
    private static String keyOf(String variable) {
        if (!RankEnvironment.matches(PARAMETERS, variable)) {
            return variable;
        }
        String parameter = variable.substring("OMPI_MCA_".length()).replace("_ssh", "_rsh");
        return parameter.startsWith("prte_") ? "orte_" + parameter.substring("prte_".length()) : parameter;
    }

    private static List<Given> apply(Row row, String spelled, String value) {
        if (row.kind == Kind.REFUSED) {
            throw LaunchException.input(spelled + " is not supported: " + row.note);
        }
        List<String> words = row.kind == Kind.AS ? Words.of(row.note) : List.of();
        try {
            return CommandLine.options(
                    words.stream().map(word -> word.replace("%", value)).toList(), false);
        } catch (LaunchException e) {
            throw e.at(spelled);
        }
    }

    /** The table, read when it is first needed. */
    private static final class Index {
        static final List<Row> ROWS = new ArrayList<>();
        private static final Map<String, List<Case>> BY_NAME = new HashMap<>();
        private static final List<String> PATTERNS = new ArrayList<>();

        static {
            for (String line : Splitter.on('\n').omitEmptyStrings().split(PeerTable.TEXT)) {
                List<String> cells = Splitter.on('|').trimResults().splitToList(line);
                Row row = new Row(
                        Words.of(cells.get(0)), Words.of(cells.get(1)), cells.get(2), kind(cells.get(3)), cells.get(4));
                ROWS.add(row);
                row.names.forEach(name -> add(name.startsWith("--") ? name.substring(1) : name, row));
            }
        }

        private static Kind kind(String word) {
            return switch (word) {
                case "read" -> Kind.READ;
                case "as" -> Kind.AS;
                case "none" -> Kind.NONE;
                case "refused" -> Kind.REFUSED;
                default -> throw new IllegalArgumentException(word);
            };
        }

        private static void add(String name, Row row) {
            int equals = name.indexOf('=');
            String key = equals < 0 ? name : name.substring(0, equals);
            List<String> values = equals < 0 ? List.of() : Splitter.on(',').splitToList(name.substring(equals + 1));
            BY_NAME.computeIfAbsent(key, _ -> new ArrayList<>()).add(new Case(values, row));
            if (key.endsWith("*")) {
                PATTERNS.add(key);
            }
        }

        /** Those of the name itself, or else of the first pattern that it matches. */
        static List<Case> cases(String name) {
            List<Case> exact = BY_NAME.get(name);
            for (int i = 0; exact == null && i < PATTERNS.size(); i++) {
                if (RankEnvironment.matches(PATTERNS.subList(i, i + 1), name)) {
                    exact = BY_NAME.get(PATTERNS.get(i));
                }
            }
            return exact == null ? List.of() : exact;
        }
    }
}
