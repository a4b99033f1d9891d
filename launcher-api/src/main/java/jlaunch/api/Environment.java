package jlaunch.api;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An immutable set of environment variables, in order. Names and values are {@link ByteText}. One that is made
 * {@linkplain #with with} a few more shares the rest, so its cost does not grow with theirs.
 */
public final class Environment {
    private final Shared shared;
    private final Map<String, String> overrides;

    private static final class Shared {
        final Map<String, String> variables;
        volatile @Nullable List<byte[]> entries;

        Shared(Map<String, String> variables) {
            this.variables = variables;
        }

        List<byte[]> entries() {
            List<byte[]> known = entries;
            if (known == null) {
                known = new ArrayList<>(variables.size());
                for (Map.Entry<String, String> variable : variables.entrySet()) {
                    known.add(entry(variable.getKey(), variable.getValue()));
                }
                entries = known;
            }
            return known;
        }
    }

    private Environment(Map<String, String> variables) {
        this(new Shared(variables), Map.of());
    }

    private Environment(Shared shared, Map<String, String> overrides) {
        this.shared = shared;
        this.overrides = overrides;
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
        String value = overrides.get(name);
        value = value == null ? shared.variables.get(name) : value;
        return value == null || value.isEmpty() ? Optional.empty() : Optional.of(value);
    }

    /** Whether the variable is set, be it to nothing. */
    public boolean has(String name) {
        return overrides.containsKey(name) || shared.variables.containsKey(name);
    }

    /** Whether any variable's name starts so. */
    public boolean hasAnyOf(String prefix) {
        for (String name : asMap().keySet()) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    public Environment with(String name, String value) {
        return with(Map.of(name, value));
    }

    public Environment with(Map<String, String> others) {
        return new Environment(shared, merged(overrides, others));
    }

    /** Only the variables whose names pass the test. */
    public Environment keep(Predicate<String> names) {
        Map<String, String> kept = merged(shared.variables, overrides);
        kept.keySet().removeIf(name -> !names.test(name));
        return new Environment(kept);
    }

    public Map<String, String> asMap() {
        return Collections.unmodifiableMap(
                overrides.isEmpty() ? shared.variables : merged(shared.variables, overrides));
    }

    /** The {@code NAME=value} entries as a process gets them. The arrays must not be changed. */
    public List<byte[]> entries() {
        List<byte[]> entries = new ArrayList<>(shared.entries());
        int replaced = 0;
        for (Map.Entry<String, String> variable : overrides.entrySet()) {
            if (shared.variables.containsKey(variable.getKey())) {
                replaced++;
            } else {
                entries.add(entry(variable.getKey(), variable.getValue()));
            }
        }
        int index = 0;
        for (var names = shared.variables.keySet().iterator(); replaced > 0; index++) {
            String name = names.next();
            String value = overrides.get(name);
            if (value != null) {
                entries.set(index, entry(name, value));
                replaced--;
            }
        }
        return entries;
    }

    /** In whatever order. */
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Environment that && asMap().equals(that.asMap()));
    }

    @Override
    public int hashCode() {
        return asMap().hashCode();
    }

    private static Map<String, String> merged(Map<String, String> under, Map<String, String> over) {
        Map<String, String> both = LinkedHashMap.newLinkedHashMap(under.size() + over.size());
        both.putAll(under);
        both.putAll(over);
        return both;
    }

    private static byte[] entry(String name, String value) {
        return ByteText.encode(name + "=" + value);
    }
}
