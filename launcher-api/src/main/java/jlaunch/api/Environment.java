package jlaunch.api;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** An immutable set of environment variables, in order. Names and values are {@link ByteText}. */
public final class Environment {
    private final Map<String, String> variables;

    private Environment(Map<String, String> variables) {
        this.variables = variables;
    }

    public static Environment of(Map<String, String> variables) {
        return new Environment(new LinkedHashMap<>(variables));
    }

    /** Reads {@code NAME=value} entries. As with {@code getenv}, the first of a repeated name counts. */
    public static Environment fromEntries(Iterable<String> entries) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String entry : entries) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                variables.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
            }
        }
        return new Environment(variables);
    }

    /** The value of a variable that is set and not empty. */
    public Optional<String> get(String name) {
        String value = variables.get(name);
        return value == null || value.isEmpty() ? Optional.empty() : Optional.of(value);
    }

    /** Whether the variable is set, be it to nothing. */
    public boolean has(String name) {
        return variables.containsKey(name);
    }

    public Environment with(String name, String value) {
        return with(Map.of(name, value));
    }

    public Environment with(Map<String, String> overrides) {
        Map<String, String> changed = new LinkedHashMap<>(variables);
        changed.putAll(overrides);
        return new Environment(changed);
    }

    /** Only the variables whose names pass the test. */
    public Environment keep(Predicate<String> names) {
        Map<String, String> kept = new LinkedHashMap<>(variables);
        kept.keySet().removeIf(name -> !names.test(name));
        return new Environment(kept);
    }

    public Map<String, String> asMap() {
        return Collections.unmodifiableMap(variables);
    }
}
