package jlaunch.core.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import jlaunch.api.Environment;
import jlaunch.api.LaunchException;
import jlaunch.api.Words;
import org.jspecify.annotations.Nullable;

/**
 * Options as they were given, in order; over the variables that stand in for them; over the defaults from files. Of a
 * repeated one the last counts.
 */
public final class Options {
    /** One use of an option, or of a variable in its place; {@code spelled} is what the user wrote. */
    public record Given(Option option, String spelled, List<String> values) {
        /** As it could be typed again. */
        List<String> words() {
            List<String> words = new ArrayList<>(List.of(spelled));
            words.addAll(values);
            return option.arity() == 0 ? List.of(String.join("=", words)) : words;
        }

        String value() {
            return values.isEmpty() ? "" : values.getFirst();
        }

        /** The value as the parser reads it. An error gets the option's or variable's name in front. */
        <T> T read(Function<String, T> parser) {
            try {
                return parser.apply(value());
            } catch (LaunchException e) {
                throw e.at(spelled);
            }
        }
    }

    private final List<Given> given;
    private final Environment environment;
    private final List<Given> defaults;
    private final Conventions conventions;
    private @Nullable List<Given> implied;

    Options(List<Given> given, Environment environment) {
        this(given, environment, List.of(), Conventions.OWN);
    }

    private Options(List<Given> given, Environment environment, List<Given> defaults, Conventions conventions) {
        this.given = given;
        this.environment = environment;
        this.defaults = defaults;
        this.conventions = conventions;
    }

    /** Those on the command line. */
    List<Given> all() {
        return given;
    }

    /** Also the defaults and what other launchers' variables stand for; the weakest first. */
    List<Given> withImplied() {
        List<Given> layers = new ArrayList<>(defaults);
        layers.addAll(implied());
        layers.addAll(given);
        return layers;
    }

    Environment environment() {
        return environment;
    }

    Conventions conventions() {
        return conventions;
    }

    Options over(Environment variables) {
        return new Options(given, variables, defaults, conventions);
    }

    /** These options on top of others. */
    Options over(List<Given> others) {
        return replacing(joined(others, given));
    }

    Options replacing(List<Given> others) {
        return new Options(others, environment, defaults, conventions);
    }

    /** With more defaults, below those that it has. */
    Options withDefaults(List<Given> weaker) {
        return weaker.isEmpty() ? this : new Options(given, environment, joined(weaker, defaults), conventions);
    }

    /** As another launcher reads them, with the variables that it goes by. */
    Options readBy(Conventions other) {
        return new Options(given, other.variables(environment), defaults, other);
    }

    private static List<Given> joined(List<Given> first, List<Given> second) {
        List<Given> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }

    /** Whether it was given on the command line. */
    public boolean has(Option option) {
        return last(given, option).isPresent();
    }

    /** Whether a flag was given, or one of its variables is set to something other than "no". */
    public boolean isOn(Option flag) {
        return has(flag) || value(flag).filter(Options::isYes).isPresent();
    }

    static boolean isYes(String value) {
        return !List.of("0", "no", "off", "false", "disable").contains(value.toLowerCase(Locale.ROOT));
    }

    public Optional<String> value(Option option) {
        return value(option, value -> value);
    }

    /** The value as the parser reads it. An error gets the option's or variable's name in front. */
    public <T> Optional<T> value(Option option, Function<String, T> parser) {
        return find(option).map(use -> use.read(parser));
    }

    public OptionalInt number(Option option, int min, int max) {
        return value(option, text -> OptionalInt.of(Words.number("the value", text.strip(), min, max)))
                .orElse(OptionalInt.empty());
    }

    /** A length of time, as {@link Durations} reads it. */
    public OptionalInt seconds(Option option, int min, int max) {
        return value(option, text -> OptionalInt.of(Durations.seconds(text, min, max)))
                .orElse(OptionalInt.empty());
    }

    /** The use that counts. */
    Optional<Given> find(Option option) {
        return last(given, option)
                .or(() -> fromVariable(option))
                .or(() -> last(implied(), option))
                .or(() -> last(defaults, option));
    }

    /** Each use on the command line. */
    List<Given> every(Option option) {
        return given.stream().filter(use -> use.option() == option).toList();
    }

    private List<Given> implied() {
        if (implied == null) {
            implied = PeerSettings.ofVariables(environment);
        }
        return implied;
    }

    private static Optional<Given> last(List<Given> uses, Option option) {
        for (int i = uses.size() - 1; i >= 0; i--) {
            if (uses.get(i).option() == option) {
                return Optional.of(uses.get(i));
            }
        }
        return Optional.empty();
    }

    private Optional<Given> fromVariable(Option option) {
        for (String name : option.variables()) {
            Optional<String> value = environment.get(name);
            if (value.isPresent()) {
                return Optional.of(new Given(option, name, List.of(value.get())));
            }
        }
        return Optional.empty();
    }
}
