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

/** Options as they were given, in order, over the variables that stand in for them. Of a repeated one the last counts. */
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
    }

    private final List<Given> given;
    private final Environment environment;

    Options(List<Given> given, Environment environment) {
        this.given = given;
        this.environment = environment;
    }

    List<Given> all() {
        return given;
    }

    Environment environment() {
        return environment;
    }

    Options over(Environment variables) {
        return new Options(given, variables);
    }

    /** These options on top of others. */
    Options over(List<Given> defaults) {
        List<Given> both = new ArrayList<>(defaults);
        both.addAll(given);
        return new Options(both, environment);
    }

    /** Whether it was given on the command line. */
    public boolean has(Option option) {
        return last(option).isPresent();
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
        Optional<Given> found = last(option).or(() -> fromVariable(option));
        try {
            return found.map(use -> parser.apply(use.value()));
        } catch (LaunchException e) {
            throw e.at(found.orElseThrow().spelled());
        }
    }

    public OptionalInt number(Option option, int min, int max) {
        return value(option, text -> OptionalInt.of(Words.number("the value", text.strip(), min, max)))
                .orElse(OptionalInt.empty());
    }

    private Optional<Given> last(Option option) {
        for (int i = given.size() - 1; i >= 0; i--) {
            if (given.get(i).option() == option) {
                return Optional.of(given.get(i));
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
