package jlaunch.api;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An immutable set of environment variables, in order. Names and values are {@link ByteText}. One that is made
 * {@linkplain #with with} a few more shares the rest, and their encoding, so its cost does not grow with theirs.
 */
public final class Environment {
    private static final int MOST_LAYERS = 8;

    private final @Nullable Environment under;
    private final int layers;
    private final Map<String, String> own;
    private volatile @Nullable List<byte[]> entries;
    private volatile @Nullable Map<String, Integer> positions;

    private Environment(Map<String, String> variables) {
        this(null, variables);
    }

    private Environment(@Nullable Environment under, Map<String, String> own) {
        this.under = under;
        this.own = own;
        layers = under == null ? 1 : under.layers + 1;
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
        String value = find(name);
        return value == null || value.isEmpty() ? Optional.empty() : Optional.of(value);
    }

    /** Whether the variable is set, be it to nothing. */
    public boolean has(String name) {
        return find(name) != null;
    }

    private @Nullable String find(String name) {
        String value = null;
        for (Environment layer = this; value == null && layer != null; layer = layer.under) {
            value = layer.own.get(name);
        }
        return value;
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
        Environment base = layers < MOST_LAYERS ? this : new Environment(merged());
        return new Environment(base, new LinkedHashMap<>(others));
    }

    /** Only the variables whose names pass the test. */
    public Environment keep(Predicate<String> names) {
        Map<String, String> kept = merged();
        kept.keySet().removeIf(name -> !names.test(name));
        return new Environment(kept);
    }

    public Map<String, String> asMap() {
        return Collections.unmodifiableMap(under == null ? own : merged());
    }

    /** The {@code NAME=value} entries as a process gets them. The arrays must not be changed. */
    public List<byte[]> entries() {
        return new ArrayList<>(encoded());
    }

    private List<byte[]> encoded() {
        List<byte[]> known = entries;
        if (known == null) {
            List<byte[]> inherited = under == null ? List.of() : under.encoded();
            known = new ArrayList<>(inherited.size() + own.size());
            known.addAll(inherited);
            for (Map.Entry<String, String> variable : own.entrySet()) {
                byte[] entry = ByteText.encode(variable.getKey().concat("=").concat(variable.getValue()));
                if (under != null && under.has(variable.getKey())) {
                    known.set(under.position(variable.getKey()), entry);
                } else {
                    known.add(entry);
                }
            }
            entries = known;
        }
        return known;
    }

    /** Where a variable that is set stands among the entries. */
    private int position(String name) {
        if (under != null && under.has(name)) {
            return under.position(name);
        }
        Map<String, Integer> known = positions;
        if (known == null) {
            known = new HashMap<>();
            int next = under == null ? 0 : under.encoded().size();
            for (String added : own.keySet()) {
                if (under == null || !under.has(added)) {
                    known.put(added, next++);
                }
            }
            positions = known;
        }
        return Objects.requireNonNull(known.get(name));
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

    private Map<String, String> merged() {
        Map<String, String> all = under == null ? new LinkedHashMap<>() : under.merged();
        all.putAll(own);
        return all;
    }
}
